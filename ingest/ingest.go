// Package ingest reads catalogs, service graphs and incident lists into claims.
package ingest

import (
	"context"
	"errors"

	"github.com/catalog-context-graph/ccg/graph"
)

// Inputs names the files and folders to read.
type Inputs struct {
	Catalogs, ServiceGraphs, Incidents []string
	Keys                               Keys
}

// Keys holds the annotation keys to read. An empty key means the default.
type Keys struct {
	Tier, Runbook, PagerDuty, ServiceName string
}

// Result is what one Read found.
type Result struct {
	Claims graph.Claims
}

// Read reads all inputs. The Result is never nil, even with an error.
func Read(_ context.Context, _ Inputs) (*Result, error) {
	return &Result{}, errors.New("no reader is available")
}

// Changed reports whether any file or folder that Read looked at has changed.
func (r *Result) Changed() bool {
	return false
}
