package lint

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub refuses a whole log with more results, or of more than 10 MB in gzip.
// Its upload action first adds fingerprints, which need room.
const (
	mostSARIFResults = 25_000
	mostSARIFBytes   = 9_000_000
)

type object = map[string]any

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID              string            `json:"ruleId"`
	RuleIndex           int               `json:"ruleIndex"`
	Level               Severity          `json:"level"`
	Message             sarifText         `json:"message"`
	Locations           [1]sarifLocation  `json:"locations"`
	PartialFingerprints map[string]string `json:"partialFingerprints"`
	BaselineState       string            `json:"baselineState,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
}

// SARIFEntry is one result of a SARIF log, with its rule.
type SARIFEntry struct {
	Rule, Description, Help string
	Level, DefaultLevel     Severity
	Message, File           string
	Line                    int
	// Identity tells the result from others, wherever it moves in its file.
	Identity      any
	BaselineState string
}

// SARIF returns what EncodeSARIF does. The log has the accepted findings too, since
// code scanning takes a finding that is absent for fixed.
func (r *Report) SARIF(version string) (log []byte, leftOut string) {
	entries := make([]SARIFEntry, len(r.findings))
	for i, finding := range r.findings {
		rule := rules[finding.Rule]
		entries[i] = SARIFEntry{
			Rule: finding.Rule, Description: cmp.Or(rule.description, "A fault met in reading the inputs"),
			Help:         "To switch the rule off, give ccg lint --rule " + finding.Rule + "=off.",
			Level:        finding.Severity,
			DefaultLevel: cmp.Or(r.options.Severities[finding.Rule], rule.severity, finding.Severity),
			Message:      finding.Message, File: cmp.Or(finding.File, finding.Source), Line: finding.Line,
			Identity: []any{finding.Rule, finding.faults[:min(len(finding.faults), 1)]},
		}
		if finding.baselined {
			entries[i].BaselineState = "unchanged"
		} else if r.baseline != nil {
			entries[i].BaselineState = "new"
		}
	}
	return EncodeSARIF(version, entries, r.gaps)
}

// EncodeSARIF returns a SARIF 2.1.0 log of one run, with the gaps as its notifications.
// Past GitHub's limits it keeps the worst results, and leftOut, a notification too, counts the rest.
func EncodeSARIF(version string, entries []SARIFEntry, gaps []string) (log []byte, leftOut string) {
	var names []string
	descriptors, results := []object{}, []sarifResult{}
	root, repeats := checkoutRoot(), map[string]int{}
	for _, entry := range entries {
		if !slices.Contains(names, entry.Rule) {
			names, descriptors = append(names, entry.Rule), append(descriptors, object{
				"id":                   entry.Rule,
				"shortDescription":     sarifText{entry.Description},
				"fullDescription":      sarifText{entry.Description + "."},
				"help":                 sarifText{entry.Description + ". " + entry.Help},
				"defaultConfiguration": object{"level": entry.DefaultLevel},
			})
		}
		digest := fmt.Sprintf("%.16x", sha256.Sum256(encodeJSON(entry.Identity)))
		repeats[digest]++
		result := sarifResult{
			RuleID: entry.Rule, RuleIndex: slices.Index(names, entry.Rule), Level: entry.Level,
			Message:             sarifText{entry.Message},
			PartialFingerprints: map[string]string{"ccgFault/v1": fmt.Sprint(digest, ":", repeats[digest])},
			BaselineState:       entry.BaselineState,
		}
		// Code scanning refuses a result without a location.
		result.Locations[0].Physical.Artifact.URI = uriOf(cmp.Or(entry.File, "."), root)
		result.Locations[0].Physical.Region.StartLine = entry.Line
		results = append(results, result)
	}
	for most := min(len(results), mostSARIFResults); ; most = most * 3 / 4 {
		kept, leftOut := worstResults(results, most)
		notifications := []object{}
		if leftOut != "" {
			notifications = append(notifications, object{"level": Warning, "message": sarifText{leftOut}})
		}
		for _, gap := range gaps {
			notifications = append(notifications, object{"level": Note, "message": sarifText{gap}})
		}
		log = encodeJSON(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
			"tool":        object{"driver": object{"name": "ccg", "version": version, "rules": descriptors}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notifications}},
			"results":     kept,
		}}})
		if most == 0 || fitsAnUpload(log) {
			return log, leftOut
		}
	}
}

// worstResults keeps so many, by level, and within a level the new before the accepted.
func worstResults(results []sarifResult, most int) (kept []sarifResult, leftOut string) {
	if len(results) <= most {
		return results, ""
	}
	results = slices.Clone(results)
	slices.SortStableFunc(results, func(a, b sarifResult) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), cmp.Compare(a.BaselineState, b.BaselineState))
	})
	var counts severityCounts
	for _, result := range results[most:] {
		counts[result.Level]++
	}
	return results[:most], fmt.Sprintf(
		"to fit GitHub's limits, the SARIF has the worst %d of %d results, and leaves out %s; --format json has all",
		most, len(results), counts.inWords(" and "))
}

func fitsAnUpload(log []byte) bool {
	if len(log) <= mostSARIFBytes {
		return true
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(log) // A buffer takes everything.
	_ = writer.Close()
	return packed.Len() <= mostSARIFBytes
}

// checkoutRoot returns the top of the git checkout that holds the working
// directory, or else that directory.
func checkoutRoot() string {
	working, _ := os.Getwd() // Without one, files keep their names.
	for folder := working; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	return working
}

// uriOf returns a relative URI. It starts at root for a file that is here, as
// one named by a stored source may not be.
func uriOf(file, root string) string {
	if absolute, err := filepath.Abs(file); err == nil {
		relative, err := filepath.Rel(root, absolute)
		if _, absent := os.Lstat(file); err == nil && absent == nil {
			file = filepath.ToSlash(relative)
		}
	}
	// A colon would make the first segment a scheme.
	return strings.ReplaceAll((&url.URL{Path: strings.TrimLeft(file, "/")}).EscapedPath(), ":", "%3A")
}
