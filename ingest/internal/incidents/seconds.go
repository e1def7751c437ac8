package incidents

import (
	"errors"
	"time"

	"github.com/catalog-context-graph/ccg/internal/lazy"
)

var (
	// eitherMark is 3.600 or 3,600, whose mark means thousands in some countries and decimals in others.
	eitherMark    = lazy.Regexp(`^[1-9]\d{0,2}[.,]\d{3}$`)
	plainNumber   = lazy.Regexp(`^(\d+)(?:[.,](\d+))?$`)
	groupedNumber = lazy.Regexp(
		`^([1-9]\d{0,2}(?:(?:\.\d{3})+|(?:,\d{3})+|(?:[\p{Zs}'’]\d{3})+))(?:[.,](\d+))?$`)
	notDigit = lazy.Regexp(`\D`)

	errNotSeconds = errors.New("is not a number of seconds")
)

// parseSeconds reads a number as spreadsheets of any country write it.
func parseSeconds(text string) (time.Duration, error) {
	if eitherMark().MatchString(text) {
		return 0, errors.New("has a mark that could stand for thousands or for decimals: " +
			"write the seconds with digits alone")
	}
	parts := plainNumber().FindStringSubmatch(text)
	if parts == nil {
		parts = groupedNumber().FindStringSubmatch(text)
	}
	if parts == nil {
		return 0, errNotSeconds
	}
	// ParseDuration takes a point without decimals.
	lasted, err := time.ParseDuration(notDigit().ReplaceAllString(parts[1], "") + "." + parts[2] + "s")
	if err != nil {
		return 0, errNotSeconds
	}
	return lasted, nil
}
