package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/internal/config"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// furtherCatalogs returns the words after "--catalog first" that are paths too, and no tool or argument of one.
// The words before it are the command and its arguments so far.
func furtherCatalogs(before []string, first string, after []string) []string {
	after = takeUntil(after, func(word string) bool { return strings.HasPrefix(word, "-") })
	switch {
	case len(before) == 0, before[0] == "map":
		return nil
	case before[0] != "query":
		return after
	case len(before) == 1 && slices.ContainsFunc(after, isTool):
		return takeUntil(after, isTool)
	case len(before) == 1:
		return takeUntil(after, isMissing)
	}
	tool, _ := tools.Named(before[1]) // An unknown tool is reported later.
	given, required, optional := len(before)-2, 0, 0
	for _, param := range tool.Params {
		switch {
		case param.Name == "refs":
			return nil
		case param.Required:
			required++
		case param.Positional:
			optional++
		}
	}
	if given < required {
		return nil
	}
	return takeUntil(after, func(word string) bool {
		// A folder that the first path covers is more likely to be named as an entity is.
		return isMissing(word) || isNumber(word) || given < required+optional && covers(first, word)
	})
}

func takeUntil(words []string, ends func(string) bool) []string {
	if end := slices.IndexFunc(words, ends); end >= 0 {
		return words[:end]
	}
	return words
}

func isTool(name string) bool {
	_, err := tools.Named(name)
	return err == nil
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

func covers(folder, path string) bool {
	absolute, _ := filepath.Abs(path) // Without a working folder, no relative path exists.
	_, err := config.Inside(folder, absolute)
	return err == nil
}
