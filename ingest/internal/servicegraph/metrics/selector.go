package metrics

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/redact"
)

// matcher matches a label, an operator and a value. A shell often takes the value's quotes away.
var matcher = lazy.Regexp(`^\s*([a-zA-Z_][\w.]*)\s*(=~|!~|!=|=)\s*` +
	`(?:("(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `)|'([^']*)'|([^\s,"'{}=~]+))\s*(?:,\s*|$)`)

// parseSelector returns the matchers of a label selector, each after a comma.
// They are written anew, so that nothing else in the text can reach a query.
func parseSelector(text string) (string, error) {
	rest := strings.TrimSpace(text)
	if strings.HasPrefix(rest, "{") && strings.HasSuffix(rest, "}") {
		rest = strings.TrimSpace(rest[1 : len(rest)-1])
	}
	var written strings.Builder
	for rest != "" {
		parts := matcher().FindStringSubmatch(rest)
		if parts == nil || parts[1] == model.MetricNameLabel {
			return "", fmt.Errorf(`%s is not a label selector: `+
				`write labels other than the metric's name, as in cluster="eu",env!~"dev|qa"`, redact.Quote(text))
		}
		label, operator, value := parts[1], parts[2], parts[4]+parts[5]
		var err error
		if parts[3] != "" {
			value, err = strconv.Unquote(parts[3])
		}
		if err == nil && strings.HasSuffix(operator, "~") {
			_, err = regexp.Compile(value)
		}
		if err != nil {
			return "", fmt.Errorf("the selector's value for %s is not valid: %w", label, err)
		}
		written.WriteString("," + quoteIfDotted(label) + operator + strconv.Quote(value))
		rest = rest[len(parts[0]):]
	}
	return written.String(), nil
}
