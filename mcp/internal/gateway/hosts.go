package gateway

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/mcp/internal/signin"
)

const (
	mcpPath      = "/mcp"
	metadataPath = "/.well-known/oauth-protected-resource"
)

// hostPolicy holds the Host and Origin headers that the server accepts. It
// trusts no X-Forwarded header, as any client can send those.
type hostPolicy struct {
	// public, unless nil, is the URL of /mcp as clients know it.
	public         *url.URL
	hosts, origins []string
	// anyAddress accepts a Host that is an IP address, which DNS cannot rebind.
	anyAddress bool
}

func hostPolicyOf(options Options) (hostPolicy, error) {
	policy := hostPolicy{anyAddress: options.SignIn.Required(), hosts: []string{hostnameOf(options.Address)}}
	if options.PublicURL != "" {
		if policy.public = parseWebURL(options.PublicURL); policy.public == nil {
			return policy, errors.New("--public-url is the URL that clients use, such as https://ccg.example.com/mcp")
		}
		policy.public.Path = strings.TrimSuffix(policy.public.Path, mcpPath) + mcpPath
		policy.hosts = append(policy.hosts, hostnameOf(policy.public.Host))
		policy.origins = []string{originOf(policy.public)}
	}
	for _, host := range options.AllowedHosts {
		if parsed := parseWebURL("http://" + host); parsed == nil || parsed.Path != "" || strings.Contains(host, ",") {
			return policy, fmt.Errorf("--allowed-host %.60q: write one name, such as ccg.example.com", host)
		}
		policy.hosts = append(policy.hosts, hostnameOf(host))
	}
	for _, origin := range options.AllowedOrigins {
		parsed := parseWebURL(origin)
		if parsed == nil || parsed.Path != "" {
			return policy, fmt.Errorf("--allowed-origin %.60q: write one scheme and host, "+
				"such as https://portal.example.com", origin)
		}
		policy.origins = append(policy.origins, originOf(parsed))
	}
	return policy, nil
}

func hostnameOf(hostAndPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostAndPort}).Hostname(), "."))
}

// originOf writes an origin as browsers do.
func originOf(address *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.ToLower(strings.TrimSuffix(address.Host, usualPort))
}

func (policy hostPolicy) checkHost(request *http.Request) *refusal {
	host := hostnameOf(request.Host)
	_, notAddress := netip.ParseAddr(host)
	if notAddress == nil && policy.anyAddress || signin.IsLoopback(host) ||
		host != "" && slices.Contains(policy.hosts, host) {
		return nil
	}
	return refusef(http.StatusForbidden, "host", "this server does not go by the name %.100q; "+
		"its operator can add that with --public-url or --allowed-host", host)
}

// checkOrigin relies on checkHost, without which a rebound page is of the same origin.
func (policy hostPolicy) checkOrigin(request *http.Request) *refusal {
	origin := request.Header.Get("Origin")
	if origin == "" || origin == originOf(requestedURL(request)) || slices.Contains(policy.origins, origin) {
		return nil
	}
	return refusef(http.StatusForbidden, "origin",
		"pages from %.100q may not call this server; its operator can add them with --allowed-origin", origin)
}

func requestedURL(request *http.Request) *url.URL {
	if request.TLS != nil {
		return &url.URL{Scheme: "https", Host: request.Host, Path: mcpPath}
	}
	return &url.URL{Scheme: "http", Host: request.Host, Path: mcpPath}
}

// resource is the server's name in OAuth, which must be the URL that the client used.
func (policy hostPolicy) resource(request *http.Request) *url.URL {
	if policy.public != nil {
		return policy.public
	}
	return requestedURL(request)
}

// metadataURL puts the well-known path before the resource's, as RFC 9728 says.
func (policy hostPolicy) metadataURL(request *http.Request) *url.URL {
	address := *policy.resource(request)
	address.Path = metadataPath + address.Path
	return &address
}
