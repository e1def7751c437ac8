// Package lazy puts off work that most commands never need, so that the program starts quickly.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp compiles a constant expression on first use. In a test it does so at once, so that a faulty one is found.
func Regexp(expression string) func() *regexp.Regexp {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	if testing.Testing() {
		compiled()
	}
	return compiled
}
