package writer

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/catalog-context-graph/ccg/internal/resolve"
)

// confirmation is all that a code is tied to. No code is stored, so any replica can check one.
type confirmation struct {
	key              []byte
	caller, revision string
	// input is the source as the change leaves it.
	input resolve.Input
}

// code returns the expiry, and a signature over that and the change.
func (c confirmation) code(expires time.Time) string {
	signature := hmac.New(sha256.New, c.key)
	signature.Write(fmt.Appendf(nil, "%q %q %q %d\n", c.caller, c.revision, c.input.Source.Name, expires.Unix()))
	for _, record := range slices.SortedFunc(slices.Values(c.input.Records), (*resolve.Record).Compare) {
		signature.Write(record.Encode())
	}
	return fmt.Sprintf("%s-%x", strconv.FormatInt(expires.Unix(), 36), signature.Sum(nil)[:16])
}

func (c confirmation) check(code string, now time.Time) error {
	const again = "; call again without it for a new preview"
	written, _, _ := strings.Cut(code, "-")
	seconds, _ := strconv.ParseInt(written, 36, 64) // A wrong number fails the signature.
	switch expires := time.Unix(seconds, 0); {
	case !hmac.Equal([]byte(code), []byte(c.code(expires))):
		return refusal("the confirmation code does not fit: it is for another caller or change, " +
			"or the graph has changed since the preview" + again)
	case now.After(expires):
		return refusal("the confirmation code has expired" + again)
	default:
		return nil
	}
}
