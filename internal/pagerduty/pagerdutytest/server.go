// Package pagerdutytest is a mock of PagerDuty's REST API, whose replies follow the published schema.
package pagerdutytest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
)

// Token is the only key that the mock accepts.
const Token = "planted-pagerduty-key"

// ShiftEnd is when every shift on a schedule ends.
const ShiftEnd = "2040-01-01T09:00:00Z"

// pageSize is low, so that clients must page.
const pageSize = 2

// Shift puts someone on call for a service. One without a name only makes the service exist.
type Shift struct {
	Service, Name string
	Level         int
	// Permanent marks a user who is the level's target, without a schedule.
	Permanent bool
}

type object = map[string]any

// Handler serves the services of the shifts, each with an escalation policy of its own.
func Handler(shifts ...Shift) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /services/{id}", func(w http.ResponseWriter, r *http.Request) {
		id := r.PathValue("id")
		if !slices.ContainsFunc(shifts, func(shift Shift) bool { return shift.Service == id }) {
			reply(w, http.StatusNotFound, object{"error": object{"message": "Not Found", "code": 2100}})
			return
		}
		reply(w, http.StatusOK, object{"service": object{
			"id": id, "type": "service", "name": id, "status": "active", "escalation_policy": policyOf(id),
		}})
	})
	mux.HandleFunc("GET /oncalls", func(w http.ResponseWriter, r *http.Request) {
		rows := []object{}
		for i, shift := range shifts {
			if shift.Name != "" && slices.Contains(r.URL.Query()["escalation_policy_ids[]"], "E"+shift.Service) {
				rows = append(rows, shift.row(i))
			}
		}
		offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
		rows = rows[min(offset, len(rows)):]
		reply(w, http.StatusOK, object{
			"oncalls": rows[:min(pageSize, len(rows))], "limit": pageSize, "offset": offset,
			"more": len(rows) > pageSize, "total": nil,
		})
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Token token="+Token ||
			r.Header.Get("Accept") != "application/vnd.pagerduty+json;version=2" {
			reply(w, http.StatusUnauthorized, object{"error": object{"message": "Unauthorized", "code": 2006}})
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func (s Shift) row(number int) object {
	row := object{
		"escalation_policy": policyOf(s.Service), "escalation_level": max(s.Level, 1),
		"user": reference("user", "PUSER"+strconv.Itoa(number), s.Name), "schedule": nil, "start": nil, "end": nil,
	}
	if !s.Permanent {
		row["schedule"] = reference("schedule", "PSCHED1", "Weekly")
		row["start"], row["end"] = "2026-01-01T09:00:00Z", ShiftEnd
	}
	return row
}

func policyOf(service string) object {
	return reference("escalation_policy", "E"+service, "Policy of "+service)
}

func reference(kind, id, summary string) object {
	return object{"id": id, "type": kind + "_reference", "summary": summary, "self": nil, "html_url": nil}
}

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have given up.
}
