// Package fetch is the readers' only way to a server. Its errors hold neither
// the token, nor a URL's password, nor an added header's value.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

const (
	retries   = 3
	firstWait = 200 * time.Millisecond
	// longestWait is the most that a Retry-After may ask for.
	longestWait    = time.Minute
	connectTimeout = 5 * time.Second
	requestTimeout = time.Minute
	maxRedirects   = 10
	maxBodySize    = 256 << 20
)

var (
	errTooLarge  = errors.New("the answer is too large")
	errRedirects = errors.New("the server redirects in a loop")
)

// Client asks one server. It is safe for concurrent use.
type Client struct {
	base     *url.URL
	token    string
	headers  http.Header
	retrying *retryablehttp.Client
	maxBody  int64
}

// New returns a client for the paths below baseURL. The token, unless empty,
// is sent as a bearer token, in place of any user and password in the URL.
func New(baseURL, token string) (*Client, error) {
	// The parser's error is not passed on, as it quotes the URL.
	base, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" {
		return nil, errors.New(`the URL is not valid: write "https://host/path" or "http://host:port"`)
	}
	if strings.Contains(base.Path+base.RawQuery+base.Fragment, "@") && base.User == nil && base.Port() != "" {
		// "user:12/34@host" parses as a host, a port and a path.
		return nil, errors.New(`the URL is not valid: percent-encode "/", "?" and "#" in its password`)
	}
	token = strings.TrimPrefix(strings.TrimSpace(token), "Bearer ")
	if strings.ContainsFunc(token, unicode.IsControl) {
		return nil, errors.New("the token holds a line break or another control character")
	}
	client := &Client{base: base, token: token, retrying: newRetrying(), maxBody: maxBodySize}
	client.retrying.HTTPClient.CheckRedirect = client.checkRedirect
	return client, nil
}

// headerLine matches a name and a value as HTTP allows them.
var headerLine = lazy.Regexp(`^\s*([\w!#$%&'*+.^|~-]+)\s*[:=][ \t]*([^\pC\s][^\pC]*)$`)

// AddHeaders has the client send each "Name: value" to its server, and to no other. Call it before Get.
func (c *Client) AddHeaders(lines []string) error {
	c.headers = http.Header{}
	for i, line := range lines {
		parts := headerLine().FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			// The line is not quoted, as it may be a key.
			return fmt.Errorf(`header %d is not valid: write "Name: value" on one line, as in "X-Scope-OrgID: shop"`,
				i+1)
		}
		c.headers.Add(parts[1], parts[2])
	}
	return nil
}

// LimitBody has the client refuse larger answers. Call it before Get.
func (c *Client) LimitBody(bytes int64) {
	c.maxBody = bytes
}

func newRetrying() *retryablehttp.Client {
	client := retryablehttp.NewClient()
	client.Logger, client.ErrorHandler = nil, retryablehttp.PassthroughErrorHandler
	client.RetryMax, client.RetryWaitMin, client.CheckRetry = retries, firstWait, shouldRetry
	client.HTTPClient.Timeout = requestTimeout
	if transport, ok := client.HTTPClient.Transport.(*http.Transport); ok {
		transport.DialContext = (&net.Dialer{Timeout: connectTimeout}).DialContext
	}
	return client
}

// Name returns the URL without its user, password, query and final slash.
func (c *Client) Name() string {
	return nameOf(c.base)
}

func nameOf(address *url.URL) string {
	return address.Scheme + "://" + strings.ToValidUTF8(address.Host, "") +
		strings.TrimRight(address.EscapedPath(), "/")
}

// Get returns the body of a successful answer, which is no web page. The query
// adds to that of the base URL. An error begins with the URL that was asked.
func (c *Client) Get(ctx context.Context, path string, query url.Values) ([]byte, error) {
	address := c.base.JoinPath(path)
	address.Path = "/" + strings.TrimPrefix(address.Path, "/")
	merged := address.Query()
	maps.Copy(merged, query)
	address.RawQuery = merged.Encode()

	body, err := c.get(ctx, address)
	switch {
	case err == nil:
		return body, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", nameOf(address), ctx.Err())
	default:
		return nil, fmt.Errorf("%s: %s", nameOf(address), c.explain(err))
	}
}

func (c *Client) get(ctx context.Context, address *url.URL) (body []byte, err error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "ccg")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	maps.Copy(request.Header, c.headers)
	request.Host = cmp.Or(c.headers.Get("Host"), request.Host)
	// Reading in the handler has a body that breaks off asked for again.
	request.SetResponseHandler(func(response *http.Response) (err error) {
		if response.StatusCode == http.StatusOK {
			body, err = c.readBody(response)
		}
		return err
	})
	response, err := c.retrying.Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode != http.StatusOK:
		return nil, c.refusal(response)
	case isWebPage(body):
		return nil, c.webPage(response)
	}
	return body, nil
}

func (c *Client) readBody(response *http.Response) ([]byte, error) {
	if response.ContentLength > c.maxBody {
		return nil, errTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, c.maxBody+1))
	if int64(len(body)) > c.maxBody {
		return nil, errTooLarge
	}
	return body, err
}

// shouldRetry leaves out the failures that would only take as long again.
func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if isTimeout(err) || errors.Is(err, errTooLarge) || errors.Is(err, errRedirects) ||
		askedWait(response) > longestWait {
		return false, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// askedWait returns what Retry-After asks for, or zero.
func askedWait(response *http.Response) time.Duration {
	return retryablehttp.DefaultBackoff(0, 0, 0, response)
}

func isTimeout(err error) bool {
	failure, is := errors.AsType[net.Error](err)
	return is && failure.Timeout()
}

// checkRedirect is stricter than net/http, which passes credentials on to
// subdomains, to other ports and from HTTPS to HTTP.
func (c *Client) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return errRedirects
	}
	next.Header.Del("Referer")
	if !sameServer(earlier[0].URL, next.URL) {
		next.Header.Del("Authorization")
		maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return c.headers[name] != nil })
	}
	return nil
}

func sameServer(first, next *url.URL) bool {
	return strings.EqualFold(first.Host, next.Host) && (next.Scheme == first.Scheme || next.Scheme == "https")
}
