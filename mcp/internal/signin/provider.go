package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"

	"github.com/catalog-context-graph/ccg/internal/access"
)

// keyLifetime bounds how long a key that the provider has withdrawn is still accepted.
const keyLifetime = 5 * time.Minute

// warnEvery is how often the log repeats one cause of a missing role.
const warnEvery = 10 * time.Minute

// algorithms are the asymmetric ones. The provider's own list is about ID tokens only.
var algorithms = []string{
	oidc.RS256, oidc.RS384, oidc.RS512, oidc.ES256, oidc.ES384, oidc.ES512,
	oidc.PS256, oidc.PS384, oidc.PS512, oidc.EdDSA,
}

// provider checks the access tokens of one OpenID provider.
type provider struct {
	Options
	roles map[string]access.Role
	keys  *keySource
	log   *slog.Logger
	// warned has a rate.Sometimes for each of the few causes that whyNoRole gives.
	warned sync.Map

	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
	renewAt  time.Time
}

func discover(ctx context.Context, options Options, log *slog.Logger) (*provider, error) {
	roles, err := rolesByValue(options.Roles)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Timeout: 10 * time.Second}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, client), options.Issuer)
	if err != nil {
		return nil, whyNotDiscovered(err)
	}
	var document struct {
		Keys string `json:"jwks_uri"`
	}
	if err := found.Claims(&document); err != nil || !isSecureURL(document.Keys) {
		return nil, fmt.Errorf("its jwks_uri %.200q is not an https URL", document.Keys)
	}
	keys, err := newKeySource(ctx, client, document.Keys, log)
	return &provider{Options: options, roles: roles, keys: keys, log: log}, err
}

// currentVerifier makes a new verifier every keyLifetime, as go-oidc drops a key only when it meets an unknown one.
func (p *provider) currentVerifier() *oidc.IDTokenVerifier {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now := time.Now(); now.After(p.renewAt) {
		ctx := oidc.ClientContext(context.Background(), &http.Client{Transport: p.keys})
		config := &oidc.Config{ClientID: p.Audience, SupportedSigningAlgs: algorithms}
		p.verifier = oidc.NewVerifier(p.Issuer, oidc.NewRemoteKeySet(ctx, p.keys.url), config)
		p.renewAt = now.Add(keyLifetime)
	}
	return p.verifier
}

func (p *provider) verify(ctx context.Context, token string) (access.Caller, error) {
	verified, err := p.currentVerifier().Verify(ctx, token)
	if err != nil {
		return access.Caller{}, p.whyInvalid(token, err)
	}
	header, claims := decode(token)
	if verified.Subject == "" {
		return access.Caller{}, errors.New("the token names no subject; " +
			"in Keycloak, the client scope needs a subject mapper")
	}
	if !claims.isAccessToken(header) {
		return access.Caller{}, errors.New(notForAccess)
	}
	caller := access.Caller{
		SignIn: "oidc", Subject: verified.Subject, Expires: verified.Expiry,
		Name:   claims.text("preferred_username", "email", "upn", "name"),
		Client: claims.client(),
		Role:   roleOf(claims, p.RoleClaim, p.roles),
	}
	return caller, p.authorize(caller, claims)
}

// authorize decides on the bearer of a valid access token.
func (p *provider) authorize(caller access.Caller, claims claims) error {
	listed := caller.Client != "" && slices.Contains(p.Clients, caller.Client)
	if len(p.Clients) > 0 && !listed {
		return fmt.Errorf("%w: %s", ErrClient, cmp.Or(caller.Client, "the token names none"))
	}
	scopes := claims.scopes()
	needsScopes := true
	if claims.isAppOnly() {
		// Any application of a tenant can get such a token, so someone must have chosen this one.
		hasRole := grantedRole(claims, p.RoleClaim, p.roles) != access.NoRole ||
			len(p.Roles) == 0 && slices.Contains(valuesOf(claims, p.RoleClaim), access.ReaderRole.String())
		if !hasRole && !listed && caller.Client != p.Audience {
			return fmt.Errorf("%w: an application with no person signed in needs a role, "+
				"or to be named by --oidc-client", ErrClient)
		}
		// Entra ID gives an application roles in place of scopes.
		needsScopes = !hasRole || len(scopes) > 0
	}
	if missing := p.missingScopes(scopes); needsScopes && len(missing) > 0 {
		return fmt.Errorf("%w: %s", ErrScope, strings.Join(missing, " "))
	}
	if grantedRole(claims, p.RoleClaim, p.roles) != access.NoRole {
		return nil
	}
	cause, isFault := p.whyNoRole(claims)
	if caller.Role == access.NoRole {
		return fmt.Errorf("%w: %s", ErrNoRole, cause)
	}
	if isFault && !claims.isAppOnly() {
		// Nothing is refused, so no audit event would tell of it.
		sometimes, _ := p.warned.LoadOrStore(cause, &rate.Sometimes{Interval: warnEvery})
		sometimes.(*rate.Sometimes).Do(func() {
			p.log.Warn("a caller is only a reader", "caller", access.ForLog(caller.ID()), "cause", cause)
		})
	}
	return nil
}

// openIDScopes ask for an ID token or a refresh token. Providers may leave them out of an access token.
var openIDScopes = []string{"openid", "profile", "email", "address", "phone", "offline_access"}

// missingScopes returns the configured scopes that a token needs and lacks.
func (p *provider) missingScopes(granted []string) (missing []string) {
	hasOne := false
	for _, scope := range p.Scopes {
		switch {
		case slices.Contains(openIDScopes, scope):
		case hasScope(granted, scope):
			hasOne = true
		default:
			missing = append(missing, scope)
		}
	}
	if hasOne && isScopeClaim(p.RoleClaim) {
		// A reader need not hold the scope that makes a writer.
		return slices.DeleteFunc(missing, func(scope string) bool {
			return max(p.roles[scope], p.roles[path.Base(scope)]) > access.ReaderRole
		})
	}
	return missing
}

// hasScope knows that Entra ID is asked for api://ccg/read and grants read, and that its .default means any.
func hasScope(granted []string, scope string) bool {
	if slices.Contains(granted, scope) {
		return true
	}
	if strings.HasSuffix(scope, "/.default") {
		return len(granted) > 0
	}
	return strings.Contains(scope, "://") && slices.Contains(granted, path.Base(scope))
}

func isScopeClaim(name string) bool {
	return name == "scope" || name == "scp"
}
