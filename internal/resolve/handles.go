package resolve

import (
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/graph"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// A handle is a text by which names and the nodes that they may match find each
// other: a name or an alias in lower case, or one of these before a value.
const (
	PagerDutyHandle = "PAGERDUTY "
	KeyedHandle     = "KEY "
)

// Handles returns the node's distinct handles.
func (n *Node) Handles() []string {
	if !n.exists() {
		return nil
	}
	handles := append(n.KeyedHandles(), n.Ref.Name())
	for _, workload := range n.Workloads {
		handles = append(handles, strings.ToLower(workload.TracedName()))
	}
	if n.Claimed != nil {
		for _, alias := range n.Claimed.Aliases {
			handles = append(handles, strings.ToLower(alias))
		}
		for _, id := range n.Claimed.PagerDutyIDs() {
			handles = append(handles, PagerDutyHandle+strings.ToLower(id))
		}
	}
	return sets.Sorted(handles)
}

// KeyedHandles returns the handles that are no name, such as those of the entity's APIs, addresses and labels.
func (n *Node) KeyedHandles() []string {
	handles := append(selectionOf(n.Claimed).handles(), n.likenessHandles()...)
	handles = append(handles, n.deployHandles()...)
	for _, address := range n.addresses() {
		handles = append(handles, handleOfAddress(address))
	}
	if name := cloudNameOf(n.Claimed); name != "" {
		handles = append(handles, handleOfCloudName(name))
	}
	if n.Claimed != nil && n.Claimed.Email != "" {
		handles = append(handles, handleOfEmail(string(n.Claimed.Email)))
	}
	if n.Claimed != nil && n.Ref.IsMessage() {
		handles = append(handles, handleIgnoringStyle(n.Ref.Name()))
	}
	for _, address := range channelsOf(n.Claimed) {
		handles = append(handles, handleOfChannel(address))
	}
	for _, api := range n.Provides {
		handles = append(handles, handleOfAPI(graph.ProvidesAPI, api))
	}
	for _, api := range n.Consumes {
		handles = append(handles, handleOfAPI(graph.ConsumesAPI, api))
	}
	return sets.Sorted(handles)
}

// ranksTheSame reports whether every name ranks two states of a node alike.
func ranksTheSame(before, after *Node) bool {
	if before.firstStage() != after.firstStage() {
		return false
	}
	if !before.exists() {
		return true
	}
	if !slices.Equal(before.Workloads, after.Workloads) || !slices.Equal(before.addresses(), after.addresses()) ||
		before.definedByApply() != after.definedByApply() ||
		!slices.Equal(before.Provides, after.Provides) || !slices.Equal(before.Consumes, after.Consumes) {
		return false
	}
	a, b := before.Claimed, after.Claimed
	if a == b {
		return true
	}
	return slices.Equal(a.Aliases, b.Aliases) && a.PagerDuty == b.PagerDuty && a.Email == b.Email && a.Type == b.Type &&
		cloudNameOf(a) == cloudNameOf(b) && (a.Owner == "") == (b.Owner == "") && selectionOf(a) == selectionOf(b) &&
		sameRoutes(a.Message, b.Message) && slices.Equal(annotatedTargets(a), annotatedTargets(b))
}
