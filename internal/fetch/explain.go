package fetch

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"github.com/catalog-context-graph/ccg/internal/redact"
	"github.com/catalog-context-graph/ccg/internal/textfile"
)

// explain puts a failure in plain words, without credentials.
func (c *Client) explain(err error) string {
	if failure, is := errors.AsType[*url.Error](err); is {
		err = failure.Err // The wrapper quotes the URL.
	}
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	operation, isOperation := errors.AsType[*net.OpError](err)
	certificate, isCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errTooLarge):
		return fmt.Sprintf("the answer is larger than the limit of %d MiB", c.maxBody>>20)
	case isLookup:
		return "the host's name cannot be looked up: " + lookup.Err
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused: check the host and the port, and that the server is running"
	case isTimeout(err) && isOperation && operation.Op == "dial":
		return fmt.Sprintf("no connection was made within %v: check the host and the port", connectTimeout)
	case isTimeout(err):
		return "the server did not answer in time"
	case isCertificate:
		return fmt.Sprintf("the server's certificate is not trusted (%v): SSL_CERT_FILE can name your own authority's",
			certificate.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return `the server does not speak HTTPS: write "http://"`
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		return "the connection closed before the answer was whole"
	default:
		return c.withoutCredentials(err.Error())
	}
}

// refusal describes an answer whose status is not 200.
func (c *Client) refusal(response *http.Response) error {
	const enough = 64 << 10
	body, _ := io.ReadAll(io.LimitReader(response.Body, enough)) // The status alone will do.
	status := response.StatusCode
	text := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", status, http.StatusText(status)))
	if message := serverMessage(body); message != "" {
		text += ", " + c.Quote(message)
	}
	if hint := c.hint(response); hint != "" {
		text += ": " + hint
	}
	return errors.New(text)
}

func (c *Client) hint(response *http.Response) string {
	status, asked := response.StatusCode, response.Request.URL
	refused := status == http.StatusUnauthorized || status == http.StatusForbidden
	switch {
	case askedWait(response) > longestWait:
		return fmt.Sprintf("it asks for a wait of %v, so try again then", askedWait(response).Round(time.Second))
	case refused && !sameServer(c.base, asked):
		return "the request was redirected to " + asked.Scheme + "://" + asked.Host +
			", where credentials are not sent on"
	case refused && c.token != "":
		return "check that the token is right, has not expired, and may read this"
	case refused && c.base.User != nil:
		return "check the user and password in the URL, or set a token"
	case refused:
		return "no token was set, and it seems to need one"
	case status == http.StatusNotFound:
		return "check the URL"
	default:
		return ""
	}
}

func (c *Client) webPage(response *http.Response) error {
	where := ""
	if asked := response.Request.URL; !sameServer(c.base, asked) {
		where = " from " + asked.Scheme + "://" + asked.Host
	}
	return fmt.Errorf("the answer is a web page%s, perhaps for signing in: give the URL of the API itself, "+
		"and a token that it accepts", where)
}

func isWebPage(body []byte) bool {
	const opening = 512
	return strings.HasPrefix(strings.TrimLeft(string(textfile.Decode(body[:min(len(body), opening)])), "\t\r\n"), "<")
}

// serverMessage returns a plain text, or the message in the JSON of Backstage
// (error.message), Prometheus (error) or a gateway (message).
func serverMessage(body []byte) string {
	var answer struct{ Error, Message any }
	if json.Unmarshal(body, &answer) != nil {
		if isWebPage(body) {
			return ""
		}
		return strings.TrimSpace(string(body))
	}
	if inner, is := answer.Error.(map[string]any); is {
		answer.Error = inner["message"]
	}
	cause, _ := answer.Error.(string)
	message, _ := answer.Message.(string)
	return cmp.Or(message, cause)
}

// Quote returns a server's words as a message may show them: quoted, on one
// short line, and without the credentials, which a server may echo.
func (c *Client) Quote(text string) string {
	const longest = 200
	return redact.QuoteStart(strings.Join(strings.Fields(redact.Text(c.withoutCredentials(text))), " "), longest)
}

func (c *Client) withoutCredentials(text string) string {
	secrets := []string{c.token}
	for _, values := range c.headers {
		for _, value := range values {
			// A server may echo the last word alone, as of "Basic …".
			secrets = append(secrets, value, value[strings.LastIndex(value, " ")+1:])
		}
	}
	if user := c.base.User; user != nil {
		password, _ := user.Password()
		basic := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		// A user without a password is a token.
		secrets = append(secrets, basic, cmp.Or(password, user.Username()))
	}
	for _, secret := range secrets {
		// Replacing a dummy such as "x" would only spoil the words around it.
		const shortest = 4
		if len(secret) >= shortest {
			text = strings.NewReplacer(secret, redact.Mark, url.QueryEscape(secret), redact.Mark).Replace(text)
		}
	}
	return text
}
