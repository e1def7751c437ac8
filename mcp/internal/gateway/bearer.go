package gateway

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/mcp/internal/signin"
)

// identify returns what is known of the caller, even with a refusal.
func (g *gateway) identify(request *http.Request) (access.Caller, *refusal) {
	if !g.SignIn.Required() {
		caller := access.CallerOf(request.Context())
		caller.Role = g.LocalRole
		return caller, nil
	}
	words := strings.Fields(request.Header.Get("Authorization"))
	if len(words) != 2 || !strings.EqualFold(words[0], "Bearer") {
		refused := refusef(http.StatusUnauthorized, "no_token",
			"sign in, and send the token in the Authorization header, after the word Bearer")
		return access.Caller{}, refused.with("WWW-Authenticate", g.challenge(request, nil))
	}
	caller, err := g.verifier.Verify(request.Context(), words[1])
	switch {
	case err == nil:
		return caller, nil
	case errors.Is(err, signin.ErrUnavailable):
		return caller, refusef(http.StatusServiceUnavailable, "sign_in_unavailable", "%v", err)
	case errors.Is(err, signin.ErrClient):
		// No challenge, as signing in again would not help.
		return caller, refusef(http.StatusForbidden, "client", "%v", err)
	case errors.Is(err, signin.ErrScope):
		refused := refusef(http.StatusForbidden, "scope", "%v", err)
		return caller, refused.with("WWW-Authenticate", g.challenge(request, err))
	case errors.Is(err, signin.ErrNoRole):
		return caller, refusef(http.StatusForbidden, "role", "%v", err)
	default:
		refused := refusef(http.StatusUnauthorized, "invalid_token", "%v", err)
		refused.expired = errors.Is(err, signin.ErrExpired)
		return caller, refused.with("WWW-Authenticate", g.challenge(request, err))
	}
}

// unquotable is what RFC 6750 keeps out of a challenge's values.
var unquotable = lazy.Regexp(`[^ !#-\[\]-~]`)

// challenge names an error only if there was a token, as RFC 6750 says.
func (g *gateway) challenge(request *http.Request, fault error) string {
	var parameters []string
	add := func(name, value string) {
		parameters = append(parameters, name+`="`+unquotable().ReplaceAllString(value, "?")+`"`)
	}
	add("realm", "ccg")
	if fault != nil {
		code := "invalid_token"
		if errors.Is(fault, signin.ErrScope) {
			code = "insufficient_scope"
		}
		add("error", code)
		add("error_description", fault.Error())
	}
	if g.SignIn.Issuer != "" {
		add("resource_metadata", g.hosts.metadataURL(request).String())
		if len(g.SignIn.Scopes) > 0 {
			add("scope", strings.Join(g.SignIn.Scopes, " "))
		}
	}
	return "Bearer " + strings.Join(parameters, ", ")
}

// serveMetadata tells clients where to sign in.
func (g *gateway) serveMetadata(w http.ResponseWriter, request *http.Request) {
	paths := []string{metadataPath, metadataPath + mcpPath, g.hosts.metadataURL(request).Path}
	if !slices.Contains(paths, request.URL.Path) {
		http.NotFound(w, request)
		return
	}
	if refused := g.hosts.checkHost(request); refused != nil {
		refused.write(w)
		return
	}
	auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
		Resource: g.hosts.resource(request).String(), ResourceName: "Catalog context graph",
		AuthorizationServers: []string{g.SignIn.Issuer}, ScopesSupported: g.SignIn.Scopes,
		BearerMethodsSupported: []string{"header"},
	}).ServeHTTP(w, request)
}
