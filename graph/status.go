package graph

import (
	"strings"
	"time"
)

// Status describes a state of a store. Callers do not modify it.
type Status struct {
	// Store is "memory" or "neo4j".
	Store string
	// Revision depends only on the claims that the store holds.
	Revision string
	// Stamp changes with every write. Reads made between two equal stamps,
	// with Writing zero, all saw one state.
	Stamp int64
	// Commits holds the latest writes, oldest first, where the store knows them.
	Commits []Commit
	// Renewals counts the unchanged pushes, which alter only their source's time, commit and checkout.
	Renewals int
	// Writing is how long a write has been becoming visible, or zero.
	Writing time.Duration
	// HistoryFrom is the time from which History knows every update. It may have forgotten
	// changes of observed calls up to CallHistoryFrom.
	HistoryFrom, CallHistoryFrom time.Time
	// Outdated, unless empty, says why the inputs could not be read again.
	Outdated string
	// Damage, unless empty, is a sentence on why the stored graph is not what its claims resolve to.
	Damage string
	Counts Counts
	// Sources is sorted by name.
	Sources []Source
}

// Commit lists what one write touched, so that a caller can tell which of its reads are stale.
type Commit struct {
	// From and To are the stamps before and after it.
	From int64 `json:"-"`
	To   int64 `json:"to"`
	// Listed is false when it may have touched anything.
	Listed bool `json:"listed,omitempty"`
	// Linked holds the entities whose edges or whose Step changed, and Edited those that changed otherwise.
	Linked []Ref `json:"linked,omitempty"`
	Edited []Ref `json:"edited,omitempty"`
	// Spreads is true when further entities may have changed, though not in their edges or their Step.
	Spreads bool `json:"spreads,omitempty"`
}

// Counts sizes a graph.
type Counts struct {
	// Entities counts the defined entities by kind.
	Entities  map[string]int   `json:"entities"`
	Undefined int              `json:"undefined"`
	Relations map[Relation]int `json:"relations"`
	// Drafts and Unreviewed count the messages that are drafts, and that need review.
	Drafts     int `json:"drafts,omitempty"`
	Unreviewed int `json:"unreviewed,omitempty"`
	// APIDefinitions counts the APIs whose definitions are kept.
	APIDefinitions int `json:"api_definitions,omitempty"`
	// Environments counts the edges by each of their Edge.Environments.
	Environments map[string]int `json:"environments,omitempty"`
	// Open counts the loose ends by the Sort that they are open to.
	Open map[Sort]int `json:"open,omitempty"`
	// Deploys counts the entities' deploys by environment, with "" for none.
	Deploys map[string]int `json:"deploys,omitempty"`
	// Conflicts counts the entities that sources define differently.
	Conflicts int `json:"conflicts,omitempty"`
	// Fleet is not shown as it is, since it leaves out what services have through others.
	Fleet FleetCounts `json:"fleet,omitzero"`
}

// Source describes the latest input of one source.
type Source struct {
	Name string `json:"name" share:"metadata"`
	// Time is when the input was pushed or, in memory, read.
	Time time.Time `json:"time,omitzero"`
	// Commit and Dirty describe the git checkout that held the input, if any.
	Commit string `json:"commit,omitempty" share:"metadata"`
	Dirty  bool   `json:"dirty,omitempty"`
	// Checkout and Inputs are what the next push of the source is compared with.
	// Checkout is nil outside git. Inputs holds flags with their paths, as in "catalog :/services".
	Checkout *Checkout `json:"checkout,omitempty"`
	Inputs   []string  `json:"inputs,omitempty"`
	// Entities, Relations, Calls, Workloads and Deploys count what the source claims.
	Entities  int `json:"entities"`
	Relations int `json:"relations"`
	Calls     int `json:"calls"`
	Workloads int `json:"workloads,omitempty"`
	Deploys   int `json:"deploys,omitempty"`
	// Provisioned counts the Entities that come from Terraform.
	Provisioned int `json:"provisioned,omitempty"`
	// ContainerDependencies counts the Relations that are dependencies on a system or a domain.
	ContainerDependencies int `json:"needs_of_wholes,omitempty"`
	// Lost, Ignored and Noted count the findings of reading it, by effect.
	Lost    int `json:"lost,omitempty"`
	Ignored int `json:"ignored,omitempty"`
	Noted   int `json:"noted,omitempty"`
	// Doubted counts those of the Ignored that became loose ends, and so show in the answers that they affect.
	Doubted int `json:"doubted,omitempty"`
	// Unfinished is true while a push in several transactions runs, or after it died.
	Unfinished bool `json:"unfinished,omitempty"`
	// Reach, unless empty, has the name of every entity that could change if nothing were Lost or Unfinished.
	Reach Reach `json:"reach,omitempty"`
	// Restored is true when the claims came from an export. They may be older than
	// Time, unless AgeKept says that the export held the time of their push.
	Restored bool `json:"restored,omitempty"`
	AgeKept  bool `json:"age_kept,omitempty"`
	// Withheld is true when the claims came from a site that shares only metadata.
	Withheld bool `json:"withheld,omitempty"`
}

// Incomplete reports whether a file or a document was lost, or a push is unfinished.
func (s Source) Incomplete() bool {
	return s.Lost > 0 || s.Unfinished
}

// Checkout says which repository, branch and part of its history a source's commit belongs to.
type Checkout struct {
	// Repository is the remote's host and path, and Root the first commit. Either may be unknown.
	Repository string `json:"repository,omitempty"`
	Root       string `json:"root,omitempty"`
	// Branch is empty when nothing names it.
	Branch string `json:"branch,omitempty"`
	// SideBranch is true when the commit is known not to be the default branch's.
	// DefaultBranch is true when the CI service says that it is.
	SideBranch    bool `json:"side_branch,omitempty"`
	DefaultBranch bool `json:"-"`
	// Pipeline is true in CI, and in a shallow or detached checkout.
	Pipeline bool `json:"pipeline,omitempty"`
	// Edited is true when the catalog differs from the commit. Unlike Source.Dirty, it
	// leaves out other files, such as the traces that a pipeline has downloaded.
	Edited bool `json:"edited,omitempty"`
	// Committed is the commit's time, and Ancestors the starts of the nearest commits before it.
	Committed time.Time `json:"committed,omitzero"`
	Ancestors []string  `json:"ancestors,omitempty"`
}

// DefaultSource is the source of inputs for which none is named.
const DefaultSource = "default"

// IsWritersSource reports whether a source belongs to a caller of the apply tool,
// and not to a pipeline. Its name begins with "~", so it sorts last and loses conflicts.
func IsWritersSource(name string) bool {
	return strings.HasPrefix(name, "~")
}

// Update is what one push or reload changed.
type Update struct {
	Time    time.Time `json:"time"`
	Source  string    `json:"source"`
	Commit  string    `json:"commit,omitempty"`
	Changes []Change  `json:"changes"`
	// Dropped counts the changes that the bounded log did not keep.
	Dropped int `json:"dropped,omitempty"`
	// DroppedCalls counts those of them that are about observed calls.
	DroppedCalls int `json:"dropped_calls,omitempty"`
}

// Change is one entry of the history.
type Change struct {
	// What is owner_changed, tier_changed, dependency_removed,
	// dependency_added, entity_removed or entity_added.
	What string `json:"change" share:"metadata"`
	Ref  Ref    `json:"ref"`
	// Needs and Relation describe a dependency of Ref.
	Needs    Ref      `json:"needs,omitempty"`
	Relation Relation `json:"relation,omitempty"`
	// Before and After hold an owner or a tier, and are empty for none.
	Before string `json:"before,omitempty" share:"metadata"`
	After  string `json:"after,omitempty" share:"metadata"`
}
