package gateway

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/access"
	"github.com/catalog-context-graph/ccg/mcp/internal/signin"
)

// Options are the settings of a server, which docs/operating/server.md describes by their flags.
type Options struct {
	Address                      string
	PublicURL                    string
	AllowedHosts, AllowedOrigins []string
	CertificateFile, KeyFile     string

	// The limits of each caller.
	RequestsPerMinute, MostConcurrent, MostBodyBytes int

	SignIn signin.Options
	// LocalRole is the role of every caller when there is no sign-in.
	LocalRole access.Role

	// LogLosses, unless nil, returns how many lines the log has lost, and whether it is losing them now.
	LogLosses func() (lines int, losing bool)
}

// Check refuses options that cannot work or are not safe. It opens nothing.
func (o Options) Check() error {
	host, port, err := net.SplitHostPort(o.Address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return fmt.Errorf("--http %.60q: write a host and a port, such as 127.0.0.1:8080", o.Address)
	}
	if err := o.SignIn.Check(); err != nil {
		return err
	}
	switch {
	case !o.SignIn.Required() && !signin.IsLoopback(host):
		return fmt.Errorf("--http %s: without sign-in ccg listens on loopback only; write 127.0.0.1:%s, "+
			"or add --oidc-issuer or --tokens", o.Address, port)
	case (o.CertificateFile == "") != (o.KeyFile == ""):
		return errors.New("--tls-cert and --tls-key need each other")
	case min(o.RequestsPerMinute, o.MostConcurrent, o.MostBodyBytes) < 1:
		return errors.New("--rate-limit, --concurrency-limit and --body-limit are at least 1")
	}
	_, err = hostPolicyOf(o)
	return err
}

// parseWebURL returns nil unless the text is an http or https URL with no more than a host and a path.
func parseWebURL(text string) *url.URL {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" ||
		parsed.User != nil || strings.ContainsAny(text, `?#*"`) {
		return nil
	}
	parsed.Path, parsed.RawPath = strings.TrimRight(parsed.Path, "/"), ""
	return parsed
}
