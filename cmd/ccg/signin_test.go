package main

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"github.com/oauth2-proxy/mockoidc"
)

// provider is an OpenID provider whose published keys can change.
type provider struct {
	*mockoidc.MockOIDC
	t       *testing.T
	keys    atomic.Pointer[mockoidc.Keypair]
	fetches atomic.Int64
}

func startProvider(t *testing.T) *provider {
	server, err := mockoidc.NewServer(nil)
	noError(t, err)
	p := &provider{MockOIDC: server, t: t}
	p.publish(server.Keypair)
	noError(t, server.AddMiddleware(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if request.URL.Path != mockoidc.JWKSEndpoint {
				next.ServeHTTP(w, request)
				return
			}
			p.fetches.Add(1)
			(&mockoidc.MockOIDC{Keypair: p.keys.Load()}).JWKS(w, request)
		})
	}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	noError(t, server.Start(listener, nil))
	t.Cleanup(func() { _ = server.Server.Close() })
	return p
}

func (p *provider) publish(keys *mockoidc.Keypair) {
	_, err := keys.KeyID() // It keeps the ID that it works out, which would race later.
	noError(p.t, err)
	p.keys.Store(keys)
}

func (p *provider) serve(flags ...string) *httpServer {
	return serveHTTP(p.t, append(flags, "--oidc-issuer", p.Issuer(), "--oidc-audience", p.ClientID)...)
}

// claims returns valid ones, with some changed.
func (p *provider) claims(changed jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"iss": p.Issuer(), "aud": p.ClientID, "sub": "42", "azp": "editor", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, changed)
	return claims
}

func (p *provider) sign(keys *mockoidc.Keypair, changed jwt.MapClaims) string {
	token, err := keys.SignJWT(p.claims(changed))
	noError(p.t, err)
	return token
}

// The client is told only the server's URL, and finds the rest as any client does.
func TestAuthorizationCodeSignIn(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	server := provider.serve()
	provider.QueueUser(&mockoidc.MockUser{Subject: "engineer-7"})
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		PreregisteredClient: &oauthex.ClientCredentials{ClientID: provider.ClientID, ClientSecretAuth: &oauthex.ClientSecretAuth{ClientSecret: provider.ClientSecret}},
		RedirectURL:         "http://127.0.0.1/never-fetched",
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			browser := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
			response, err := browser.Get(args.URL)
			if err != nil {
				return nil, err
			}
			defer response.Body.Close()
			back, err := response.Location()
			if err != nil {
				return nil, err
			}
			return &auth.AuthorizationResult{Code: back.Query().Get("code"), State: back.Query().Get("state")}, nil
		},
	})
	noError(t, err)
	session := connectOver(t, &sdk.StreamableClientTransport{Endpoint: server.url, OAuthHandler: handler}, "")
	if got, _ := call(t, session, "whoami", `{}`); !strings.Contains(got, `"caller":"oidc:engineer-7"`) || !strings.Contains(got, `"role":"reader"`) {
		t.Error(got)
	}
	if log := server.log(); server.refusals() != "no_token" || !strings.Contains(log, `"agent":"test 1"`) || strings.Contains(log, "eyJ") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestTokensOfTheProvider(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	server := provider.serve("--public-url", "https://example.com/ccg/", "--oidc-client", "editor", "--oidc-role-claim", "realm.groups", "--oidc-role", "platform=admin")
	const metadata = "/.well-known/oauth-protected-resource"
	const pointer = `resource_metadata="https://example.com` + metadata + `/ccg/mcp", scope="openid"`
	server.post(whoami).is(t, 401, `Bearer realm="ccg", `+pointer)
	for _, path := range []string{metadata, metadata + "/mcp", metadata + "/ccg/mcp"} {
		server.get(path).is(t, 200, `"resource":"https://example.com/ccg/mcp"`, `"authorization_servers":["`+provider.Issuer()+`"]`)
	}

	signed := func(changed jwt.MapClaims) string { return provider.sign(provider.Keypair, changed) }
	server.post(whoami, bearer(signed(jwt.MapClaims{"realm": map[string]any{"groups": []string{"platform"}}}))).is(t, 200, `"role":"admin"`, `"client":"editor"`)
	server.post(whoami, bearer(signed(jwt.MapClaims{"roles": "admin", "aud": []string{"other", provider.ClientID}}))).is(t, 200, `"role":"reader"`)
	server.post(whoami, bearer(signed(jwt.MapClaims{"azp": "stranger"}))).is(t, 403, "stranger")
	server.post(whoami, bearer(signed(jwt.MapClaims{"azp": nil}))).is(t, 403, "names none")

	unsigned, err := jwt.NewWithClaims(jwt.SigningMethodNone, provider.claims(nil)).SignedString(jwt.UnsafeAllowNoneSignatureType)
	noError(t, err)
	symmetric, err := jwt.NewWithClaims(jwt.SigningMethodHS256, provider.claims(nil)).SignedString([]byte(provider.ClientSecret))
	noError(t, err)
	for token, want := range map[string]string{
		signed(jwt.MapClaims{"exp": time.Now().Unix() - 5}):    "has expired",
		signed(jwt.MapClaims{"exp": nil}):                      "",
		signed(jwt.MapClaims{"nbf": time.Now().Unix() + 3000}): "not valid yet",
		signed(jwt.MapClaims{"aud": "other"}):                  "audience is not",
		signed(jwt.MapClaims{"iss": "https://other.example"}):  "issuer is not",
		signed(jwt.MapClaims{"sub": ""}):                       "no subject",
		unsigned:                                               "not a JWT signed by",
		symmetric:                                              "not a JWT signed by",
		"opaque-words":                                         "not a JWT signed by",
	} {
		server.post(whoami, bearer(token)).is(t, 401, `error="invalid_token"`, pointer, want)
	}
	if log := server.log(); strings.Count(server.refusals(), "invalid_token") != 9 || strings.Contains(log, "eyJ") || strings.Contains(log, "opaque") {
		t.Errorf("the log is:\n%s", log)
	}
}

func TestNamingTheReadersShutsOthersOut(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	server := provider.serve("--oidc-role", "engineering=reader")
	server.post(whoami, bearer(provider.sign(provider.Keypair, jwt.MapClaims{"roles": "engineering"}))).is(t, 200, `"role":"reader"`)
	server.post(whoami, bearer(provider.sign(provider.Keypair, jwt.MapClaims{"roles": "sales"}))).is(t, 403, "no role")
	if got := server.refusals(); got != "role" {
		t.Errorf("audited %s", got)
	}
}

func TestKeyRotation(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	server := provider.serve()
	next, err := mockoidc.RandomKeypair(2048)
	noError(t, err)
	old := provider.sign(provider.Keypair, nil)
	server.post(whoami, bearer(old)).is(t, 200)
	provider.publish(next)
	// go-oidc answers the request that fetched the keys a moment before it stores them.
	eventually(t, func() bool { return server.post(whoami, bearer(provider.sign(next, nil))).status == 200 })
	eventually(t, func() bool { return server.post(whoami, bearer(old)).status == 401 })

	before := provider.fetches.Load()
	for i := range 40 {
		unknown := *provider.Keypair
		unknown.Kid = fmt.Sprint(i)
		server.post(whoami, bearer(provider.sign(&unknown, nil))).is(t, 401)
	}
	if fetches := provider.fetches.Load() - before; fetches > 10 {
		t.Errorf("40 unknown keys made %d fetches", fetches)
	}
	server.post(whoami, bearer(provider.sign(next, nil))).is(t, 200)
}

func TestOnlyAccessTokensMeantForCcgCount(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	plain, listing := provider.serve(), provider.serve("--oidc-client", "editor")
	scoped := provider.serve("--oidc-scope", "openid", "--oidc-scope", "api://ccg/read")
	type claims = jwt.MapClaims
	const idToken, appOnly, noScope = "an ID token", "no person signed in", `error="insufficient_scope"`
	for _, test := range []struct {
		server *httpServer
		claims claims
		status int
		want   string
	}{
		{plain, claims{"nonce": "n"}, 401, idToken},
		{plain, claims{"at_hash": "h", "scope": "openid"}, 401, idToken},
		{plain, claims{"typ": "ID"}, 401, idToken},
		{plain, claims{"typ": "Refresh", "scope": "openid"}, 401, idToken},
		{plain, claims{"token_use": "id"}, 401, idToken},
		{plain, claims{"azp": nil, "iat": 1}, 401, idToken},
		{plain, claims{"azp": nil, "tid": "t", "oid": "7", "name": "A", "roles": "admin"}, 401, idToken},
		{plain, claims{"azp": provider.ClientID, "jti": "j", "auth_time": 1}, 401, idToken},
		{plain, claims{"typ": "Bearer", "nonce": "n", "scope": "profile"}, 200, "reader"},
		{plain, claims{"tid": "t", "oid": "7", "scp": "read"}, 200, "reader"},

		{plain, claims{"idtyp": "app"}, 403, appOnly},
		{plain, claims{"oid": "42", "roles": "unrelated"}, 403, appOnly},
		{plain, claims{"sub": "editor", "scope": "read"}, 403, appOnly},
		{plain, claims{"gty": "client-credentials"}, 403, appOnly},
		{plain, claims{"typ": "Bearer", "preferred_username": "service-account-editor"}, 403, appOnly},
		{plain, claims{"oid": "42", "roles": "reader"}, 200, "reader"},
		{listing, claims{"oid": "42"}, 200, "reader"},

		{scoped, nil, 403, noScope},
		{scoped, claims{"scope": "openid reader", "roles": "admin"}, 403, noScope},
		{scoped, claims{"sub": "editor", "scope": "other", "roles": "writer"}, 403, noScope},
		{scoped, claims{"sub": "editor", "scope": "read"}, 403, appOnly},
		{scoped, claims{"scp": "other read"}, 200, "reader"},
		{scoped, claims{"scp": []string{"api://ccg/read"}}, 200, "reader"},
		{scoped, claims{"oid": "42", "roles": "writer"}, 200, "writer"},
	} {
		t.Run(fmt.Sprint(test.claims), func(t *testing.T) {
			test.server.post(whoami, bearer(provider.sign(provider.Keypair, test.claims))).is(t, test.status, test.want)
		})
	}
}

func TestStrangersFillNoLogAndStarveNoCaller(t *testing.T) {
	t.Parallel()
	provider := startProvider(t)
	server := provider.serve("--rate-limit", "10")
	const requests = 300
	for i := range requests / 2 {
		server.post(whoami, fmt.Sprintf("X-Forwarded-For: 192.0.2.%d", i))
		server.post(whoami, bearer(fmt.Sprint(i)))
	}
	server.post(whoami).is(t, 429, "Retry-After", "resource_metadata")
	server.post(whoami, bearer(provider.sign(provider.Keypair, jwt.MapClaims{"exp": 1}))).is(t, 401, "expired")
	if got, _ := call(t, server.connect(provider.sign(provider.Keypair, nil)), "whoami", `{}`); !strings.Contains(got, "oidc:42") {
		t.Error(got)
	}
	noError(t, server.process.Process.Signal(syscall.SIGTERM))
	noError(t, server.process.Wait())

	entries, refused := server.entries("audit"), 0
	for _, entry := range entries {
		event := entry["event"].(map[string]any)
		if count, _ := event["count"].(float64); event["outcome"] == "refused" {
			refused += max(1, int(count))
		}
	}
	if len(entries) > 50 || refused != requests+2 {
		t.Errorf("%d lines tell of %d refusals", len(entries), refused)
	}
}
