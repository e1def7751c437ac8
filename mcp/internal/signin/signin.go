// Package signin finds the caller behind a bearer token: one from the company's OpenID
// provider, or one from a file.
package signin

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/lazy"
)

// standardRoleClaim is where RFC 9068 puts roles.
const standardRoleClaim = "roles"

// Options say who may sign in. With neither Issuer nor TokenFile, nobody has to.
type Options struct {
	Issuer, Audience string
	// Clients, unless empty, are the only client IDs whose tokens count.
	Clients []string
	// Scopes are what clients are told to ask the provider for, and what their tokens must hold.
	Scopes []string
	// RoleClaim names a claim, with dots between nested names.
	RoleClaim string
	// Roles, unless empty, gives the claim's values their roles, each as VALUE=ROLE.
	Roles     []string
	TokenFile string
}

// Required says whether callers need a token.
func (o Options) Required() bool {
	return o.Issuer != "" || o.TokenFile != ""
}

// scopeToken is the grammar of RFC 6749, section 3.3.
var scopeToken = lazy.Regexp(`^[!#-\[\]-~]+$`)

// Check refuses options that cannot work, or would not do what they seem to.
func (o Options) Check() error {
	if o.Issuer == "" {
		if o.Audience != "" || len(o.Clients)+len(o.Roles) > 0 {
			return errors.New("--oidc-audience, --oidc-client and --oidc-role need --oidc-issuer")
		}
		return nil
	}
	if !isSecureURL(o.Issuer) {
		return errors.New("--oidc-issuer is an https URL without credentials, such as https://login.example.com; " +
			"http is only for loopback")
	}
	if o.Audience == "" {
		return errors.New("--oidc-issuer needs --oidc-audience, or a token for any other application would do here")
	}
	for _, scope := range o.Scopes {
		if !scopeToken().MatchString(scope) {
			return fmt.Errorf("--oidc-scope %.60q is not one scope; repeat the flag for each", scope)
		}
	}
	_, err := rolesByValue(o.Roles)
	return err
}

// IsLoopback says whether a host, without its port, can only be this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func isSecureURL(text string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Host != "" && parsed.User == nil &&
		(parsed.Scheme == "https" || parsed.Scheme == "http" && IsLoopback(parsed.Hostname()))
}

// The reasons for which a token is not taken, besides that it is invalid.
var (
	ErrClient      = errors.New("this server does not take tokens of this client")
	ErrScope       = errors.New("the token lacks a scope that this server needs")
	ErrExpired     = errors.New("the token has expired")
	ErrNoRole      = errors.New("your account has no role on this server, which the identity provider grants")
	ErrUnavailable = errors.New("tokens cannot be checked just now; the server's log says why")
)

// Verifier is safe for concurrent use.
type Verifier struct {
	provider *provider
	file     *tokenFile
}

// New reaches the provider and reads the file, so that a fault shows at the start.
func New(ctx context.Context, options Options, log *slog.Logger) (verifier *Verifier, err error) {
	verifier = &Verifier{}
	if options.TokenFile != "" {
		if verifier.file, err = openTokenFile(options.TokenFile, log); err != nil {
			return nil, err
		}
	}
	if options.Issuer != "" {
		if verifier.provider, err = discover(ctx, options, log); err != nil {
			return nil, fmt.Errorf("the OpenID provider %s: %w", options.Issuer, err)
		}
	}
	return verifier, nil
}

// Verify returns the caller if it is known, even with an error. An error quotes no secret of the token.
func (v *Verifier) Verify(ctx context.Context, token string) (access.Caller, error) {
	if v.file != nil && (v.provider == nil || strings.HasPrefix(token, tokenPrefix)) {
		return v.file.verify(token)
	}
	return v.provider.verify(ctx, token)
}
