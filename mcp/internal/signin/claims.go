package signin

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
)

// claims are what a verified token says. Few providers follow RFC 9068, so each
// has its own signs of what kind of token it is.
type claims map[string]any

func (c claims) text(names ...string) string {
	for _, name := range names {
		if text, _ := c[name].(string); text != "" {
			return text
		}
	}
	return ""
}

func (c claims) hasAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return c[name] != nil })
}

func (c claims) client() string {
	return c.text("client_id", "azp", "cid", "appid")
}

func (c claims) scopes() (scopes []string) {
	for _, name := range []string{"scope", "scp"} {
		for _, value := range valuesOf(c, name) {
			scopes = append(scopes, strings.Fields(value)...)
		}
	}
	return scopes
}

// decode returns the header and the claims of a JWT, without verifying it. What cannot be read is nil.
func decode(token string) (header, payload claims) {
	if parts := strings.Split(token, "."); len(parts) == 3 {
		for i, into := range []*claims{&header, &payload} {
			decoded, _ := base64.RawURLEncoding.DecodeString(parts[i])
			_ = json.Unmarshal(decoded, into)
		}
	}
	return header, payload
}

func (c claims) isEntra() bool {
	return c.hasAny("tid")
}

// isAccessToken is false for an ID token, and for the refresh and logout tokens that the same key may sign.
func (c claims) isAccessToken(header claims) bool {
	headerType := strings.TrimPrefix(strings.ToLower(header.text("typ")), "application/")
	// Keycloak has typ, and Cognito token_use.
	declared := strings.ToLower(c.text("typ", "token_use"))
	switch {
	case slices.Contains([]string{"id", "refresh", "offline", "logout"}, declared),
		slices.Contains([]string{"id_token+jwt", "id+jwt", "logout+jwt"}, headerType),
		c.hasAny("at_hash", "c_hash", "s_hash", "events"):
		return false
	case headerType == "at+jwt" || declared == "bearer" || declared == "access":
		return true
	}
	// An ID token is addressed to the client that asked for it.
	toItsClient := c.client() == "" || slices.Contains(valuesOf(c, "aud"), c.client())
	hasScopes := len(c.scopes()) > 0
	switch {
	case c.hasAny("nonce"):
		return hasScopes && !toItsClient
	case hasScopes || !toItsClient || c.isAppOnly():
		return true
	}
	// What is left is an ID token if it tells of a sign-in, or has just the claims that OpenID requires of one.
	ofSignIn := c.hasAny("auth_time", "amr", "acr", "sid", "name", "email", "preferred_username")
	return !ofSignIn && (c.hasAny("jti") || !c.hasAny("iat"))
}

// isAppOnly reports whether an application got the token for itself, with no person signed in.
func (c claims) isAppOnly() bool {
	subject, client := c.text("sub"), c.client()
	standard := subject == client
	// Entra ID gives every token of a person scopes.
	entra := c.text("idtyp") == "app" || subject == c.text("oid") && !c.hasAny("scp") ||
		client != "" && c.hasAny("tid", "azpacr", "appidacr") && len(c.scopes()) == 0
	grant := strings.ReplaceAll(c.text("gty", "grant_type"), "-", "_")
	auth0 := grant == "client_credentials" || subject == client+"@clients"
	keycloak := c.hasAny("clientHost", "clientAddress") ||
		strings.HasPrefix(c.text("preferred_username"), "service-account-")
	return standard || entra || auth0 || keycloak
}
