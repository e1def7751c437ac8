package signin

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/internal/sets"
	"github.com/catalog-context-graph/ccg/internal/words"
)

const (
	guid = `[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`

	notForAccess = "this is an ID token, or another that gives no access; send the access token"
	oktaOrg      = "the tokens of Okta's org server are for Okta alone; " +
		"use a custom authorization server, at /oauth2/ID"
)

var (
	isGUID    = regexp.MustCompile(`^` + guid + `$`).MatchString
	isEntraV2 = regexp.MustCompile(`/` + guid + `/v2\.0$`).MatchString
	isOktaOrg = regexp.MustCompile(`^https://[^/]+\.okta(preview|-emea)?\.com/?$`).MatchString
)

// Warnings names the settings that the provider is known not to work with. It would
// turn people away itself, where ccg cannot say why. The resource is the public URL, if known.
func (o Options) Warnings(resource *url.URL) (warnings []string) {
	if isOktaOrg(o.Issuer) {
		return []string{"--oidc-issuer: " + oktaOrg}
	}
	if !isEntraV2(o.Issuer) {
		return nil
	}
	if !isGUID(o.Audience) {
		warnings = append(warnings, "no token of Entra ID will pass: "+
			"--oidc-audience must be the API's client ID, not its URL")
	}
	prefix := "https://"
	if resource != nil {
		prefix = resource.String() + "/"
	}
	if !slices.ContainsFunc(o.Scopes, func(scope string) bool { return strings.HasPrefix(scope, prefix) }) {
		warnings = append(warnings, "Entra ID may refuse MCP clients with AADSTS9010010: make this server's URL, "+
			"with /mcp, the API's Application ID URI, and give --oidc-scope URL/SCOPE")
	}
	return warnings
}

func whyNotDiscovered(err error) error {
	mismatch, isMismatch := errors.AsType[*oidc.IssuerMismatchError](err)
	switch {
	case !isMismatch:
		return fmt.Errorf("%.400s", err.Error()) // It may quote a whole page.
	case strings.Contains(mismatch.Discovered, "{tenantid}"):
		return errors.New("it stands for many tenants; put your tenant's ID in --oidc-issuer")
	default:
		return fmt.Errorf("it calls itself %.200q, and --oidc-issuer must be exactly that", mismatch.Discovered)
	}
}

// whyInvalid replaces go-oidc's errors. It quotes only an issuer or an audience that the provider has signed.
func (p *provider) whyInvalid(token string, err error) error {
	header, said := decode(token)
	_, expired := errors.AsType[*oidc.TokenExpiredError](err)
	switch text := err.Error(); {
	case expired:
		return fmt.Errorf("%w, or has no expiry", ErrExpired)
	case strings.HasPrefix(text, "oidc: expected audience"):
		audience := cmp.Or(words.Some(valuesOf(said, "aud")), "absent")
		return fmt.Errorf("the token's audience is not %s but %.100s: %s",
			p.Audience, audience, p.audienceAdvice(header, said))
	case strings.HasPrefix(text, "oidc: id token issued by a different provider"):
		return fmt.Errorf("the token's issuer is not %s but %.100s: %s",
			p.Issuer, said.text("iss"), p.issuerAdvice(said))
	case strings.HasPrefix(text, "oidc: current time"):
		return errors.New("the token is not valid yet; compare the clocks of the server and the provider")
	default:
		return fmt.Errorf("the token is not a JWT signed by %s: %s", p.Issuer, p.signatureAdvice(header, said))
	}
}

func (p *provider) audienceAdvice(header, said claims) string {
	switch {
	case !said.isAccessToken(header):
		return notForAccess
	case said.isEntra() && said.text("ver") == "2.0" && !isGUID(p.Audience):
		return "with Entra ID, --oidc-audience is the API's client ID, not its URL"
	case said.text("typ") == "Bearer":
		return "Keycloak needs an audience mapper, in a client scope that --oidc-scope names"
	default:
		return "it is for another API, or --oidc-audience is wrong"
	}
}

func (p *provider) issuerAdvice(said claims) string {
	switch version, wantsV2 := said.text("ver"), strings.HasSuffix(p.Issuer, "/v2.0"); {
	case said.isEntra() && version == "1.0" && wantsV2:
		return "it is a v1 token of Entra ID; set requestedAccessTokenVersion to 2 in the API's manifest"
	case said.isEntra() && version == "2.0" && !wantsV2:
		return "it is a v2 token of Entra ID, so --oidc-issuer must end in /v2.0"
	case said.isEntra():
		return "it is from another tenant"
	default:
		return "clients and ccg must know the provider by the same URL"
	}
}

// signatureAdvice reads claims that anyone could have written, so they only choose the words.
func (p *provider) signatureAdvice(header, said claims) string {
	issuer := said.text("iss")
	switch {
	case header == nil || said == nil:
		return "it is no readable JWT at all; have the provider issue signed, unencrypted JWTs for ccg's audience"
	case header.hasAny("nonce") && said.isEntra():
		return "it is for Microsoft Graph; name a scope of ccg's own API with --oidc-scope"
	case said.hasAny("cid") && strings.HasPrefix(p.Issuer, issuer+"/oauth2/"),
		said.hasAny("cid") && slices.Contains(valuesOf(said, "aud"), issuer):
		return oktaOrg
	case issuer != p.Issuer:
		return "it names another issuer, such as another realm, tenant or authorization server"
	case !said.isAccessToken(header):
		return notForAccess
	case !slices.Contains(algorithms, header.text("alg")):
		return "it needs an asymmetric signature, such as RS256"
	default:
		return "it is malformed, or none of the provider's published keys fits it"
	}
}

// usualRoleClaims are where providers put roles and groups.
var usualRoleClaims = []string{"groups", "roles", "realm_access.roles"}

// whyNoRole explains a token whose claim gives no role, and says whether that looks like
// a fault in the set-up. It quotes nothing of the token.
func (p *provider) whyNoRole(said claims) (cause string, isFault bool) {
	name, values := p.RoleClaim, valuesOf(said, p.RoleClaim)
	if claimAt(said, "_claim_names."+name) != nil || name == "groups" && said.hasAny("hasgroups") {
		return fmt.Sprintf("the provider left the %s claim out, as Entra ID does past 200 groups (overage); "+
			"use app roles, or send only the groups assigned to the application", name), true
	}
	if claimAt(said, name) == nil {
		for _, other := range usualRoleClaims {
			if grantedRole(said, other, p.roles) != access.NoRole {
				return fmt.Sprintf("the token has no %s claim; --oidc-role-claim may have to be %s", name, other), true
			}
		}
		return fmt.Sprintf("the token has no %s claim: the account has none, "+
			"or the provider does not put it in access tokens", name), len(p.Roles) > 0 || name != standardRoleClaim
	}
	hasIDs := len(values) > 0 && sets.All(values, isGUID)
	listsIDs := false
	for listed := range p.roles {
		listsIDs = listsIDs || isGUID(listed)
		if slices.ContainsFunc(values, func(value string) bool {
			return strings.EqualFold(strings.TrimPrefix(value, "/"), strings.TrimPrefix(listed, "/"))
		}) {
			return fmt.Sprintf("a value of the %s claim differs from an --oidc-role "+
				"only in case or a leading slash", name), true
		}
	}
	if hasIDs && !listsIDs {
		return fmt.Sprintf("the %s claim holds object IDs, so --oidc-role needs those and not names", name), true
	}
	return fmt.Sprintf("no value of the %s claim is given a role by --oidc-role", name), false
}
