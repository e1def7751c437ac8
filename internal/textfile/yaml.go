package textfile

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"
)

// YAML writes a value as ccg's own files and examples are written, with an indent of two.
func YAML(value any) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return text.String(), err
}
