// Package plans asks Neo4j how it ran the statements of a tool call.
package plans

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/catalog-context-graph/ccg/cypher"
	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/company"
	"github.com/catalog-context-graph/ccg/internal/store/neo4j"
	"github.com/catalog-context-graph/ccg/internal/tools"
)

// Profile is the work of one statement.
type Profile struct {
	Statement string
	// Hits counts database hits.
	Hits int64
	// Scans lists the operators that read all nodes, all entities or claims, or
	// all edges of a type.
	Scans []string
	// Seeks is true when an index gave the statement its start.
	Seeks bool
}

// Profiler profiles statements on one database.
type Profiler struct {
	Driver bolt.DriverWithContext
	Config cypher.Config
	// Module is the folder of go.mod.
	Module string
}

// Call runs a tool, and then each of its statements again under PROFILE.
func (p Profiler) Call(ctx context.Context, tool string, arguments map[string]any) (profiles []Profile, err error) {
	var names []string
	var parameters []map[string]any
	var noting sync.Mutex
	p.Config.OnRun = func(name string, given map[string]any) {
		noting.Lock()
		defer noting.Unlock()
		names, parameters = append(names, name), append(parameters, given)
	}
	store, err := neo4j.Open(p.Config)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	service := &tools.Service{Reader: func() graph.Reader { return store }, Timeout: time.Minute}
	if _, err := service.Call(ctx, tool, arguments); err != nil {
		return nil, err
	}
	for i, name := range names {
		text, err := os.ReadFile(filepath.Join(p.Module, "cypher", "statements", name+".cypher"))
		if err != nil {
			return nil, err
		}
		profile, err := p.Text(ctx, string(text), parameters[i])
		if err != nil {
			return nil, fmt.Errorf("profiling %s: %w", name, err)
		}
		profile.Statement = name
		profiles = append(profiles, profile)
	}
	return profiles, nil
}

// small matches what may be scanned, as it grows with sources and faults and not with the graph.
var small = regexp.MustCompile(`:CcgSource$|:CcgName\(unmatched\)`)

// Text profiles any statement.
func (p Profiler) Text(ctx context.Context, text string, parameters map[string]any) (profile Profile, err error) {
	result, err := bolt.ExecuteQuery(ctx, p.Driver, "PROFILE "+text, parameters, bolt.EagerResultTransformer)
	if err != nil {
		return profile, err
	}
	for queue := []bolt.ProfiledPlan{result.Summary.Profile()}; len(queue) > 0; queue = queue[1:] {
		plan := queue[0]
		queue = append(queue, plan.Children()...)
		operator, details := plan.Operator(), fmt.Sprint(plan.Arguments()["Details"])
		profile.Hits += plan.DbHits()
		if strings.Contains(operator, "Scan") && !small.MatchString(details) {
			profile.Scans = append(profile.Scans, operator+" "+details)
		}
		if strings.Contains(operator, "IndexSeek") || strings.HasPrefix(details, "db.index.fulltext.queryNodes(") {
			profile.Seeks = true
		}
	}
	return profile, nil
}

// Hits adds up the database hits of a call.
func Hits(profiles []Profile) (hits int64) {
	for _, profile := range profiles {
		hits += profile.Hits
	}
	return hits
}

type arguments = map[string]any

// Call is a call about the generator's probe, and a part of its right answer.
type Call struct {
	Tool      string
	Arguments map[string]any
	Want      string
}

// Ordinary holds a call of each tool but those about messages and terms, which the generator does not make.
var Ordinary = []Call{
	{"search", arguments{"query": "probe db"}, `"ref":"resource:probe-db"`},
	{"entity", arguments{"ref": company.ProbeRef}, "component:probe-store-3"},
	{"owners", arguments{"ref": "probe-db"}, `"owner":"group:probe-team"`},
	{"blast_radius", arguments{"ref": company.ProbeRef}, `"total":36`},
	{"dependencies", arguments{"ref": "probe-site-0"}, `"total":7`},
	{"path", arguments{"from": "probe-site-0", "to": company.ProbeRef}, `"found":true`},
	{"weak_points", arguments{"ref": company.ProbeRef}, `"critical_total":1`},
	{
		"triage", arguments{"refs": "probe-site-0,probe-site-1,probe-store-1", "healthy": "probe-site-2"},
		`"suspects":[{"ref":"component:probe-store-1"`,
	},
	{"change_risk", arguments{"ref": company.ProbeRef}, `"name":"reach","points":25`},
	{"catalog_drift", arguments{"ref": "system:probe"}, "component:probe-caller-0 -> component:probe-reader-0"},
	{"find_by", arguments{"attribute": "system", "value": "probe"}, `"total":37`},
	{
		"find_by", arguments{"where": "owner=probe-team,system=probe", "missing": "owner", "group_by": "tier"},
		`"total":0`,
	},
	{"blast_radius", arguments{"ref": "group:probe-team", "tier": 1}, `"parts_total":38`},
	{"what_changed", arguments{"since": "1d", "ref": "probe-site-0"}, `"changes"`},
	{"show_map", arguments{"focus": company.ProbeRef}, "component:probe-store-3"},
	{"get_llm_text", arguments{"ref": company.ProbeRef}, "component:probe-store-3"},
	{"task_context", arguments{"task": "grow probe-db"}, `"ref":"resource:probe-db"`},
	{"catalog_status", nil, `"store":"neo4j"`},
}
