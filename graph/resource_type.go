package graph

import (
	"slices"

	"github.com/catalog-context-graph/ccg/internal/sets"
)

// otherSorts are known only from a type, and never from a name.
var otherSorts = []struct {
	sort  Sort
	words map[string]bool
}{
	{"identity", sets.OfWords("iam role policy identity")},
	{AnyBucket, sets.OfWords("bucket s3 gcs blob")},
	{"function", sets.OfWords("lambda function cloudfunctions cloudfunctions2")},
	{"network", sets.OfWords("vpc subnet subnetwork firewall security network")},
	{"monitoring", sets.OfWords("alarm alert dashboard log")},
	{"secret", sets.OfWords("secret secretsmanager kms")},
	{"registry", sets.OfWords("ecr repository")},
}

// SortOfType returns the sort of a resource's type, in a catalog or in Terraform, or "" if its words do not say.
func SortOfType(resourceType string) Sort {
	if sort := SortOf(resourceType); sort != "" {
		return sort
	}
	words := wordsOf(resourceType)
	for _, other := range otherSorts {
		if slices.ContainsFunc(words, func(word string) bool { return other.words[word] }) {
			return other.sort
		}
	}
	return ""
}

// Excludes reports whether a resource of the given type plainly is not of this sort.
func (s Sort) Excludes(resourceType string) bool {
	// Catalogs often give a cache the type database.
	stores := []Sort{AnyDatabase, AnyCache}
	other := SortOfType(resourceType)
	return s != "" && other != "" && s != other && (!slices.Contains(stores, s) || !slices.Contains(stores, other))
}
