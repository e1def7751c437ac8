package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// siteSteps is about the work of comparing one value.
const siteSteps = 100

const unresolvedRef = "a $ref that is not in the schema, and is never fetched, "

// differ walks two schemas side by side and names what changed.
type differ struct {
	*solver
	*report
	equalityWithNotes *equality
	queue             []*site
}

// site is one value of a payload, as each schema describes it.
type site struct {
	before, after *node
	path          string
	depth         int
	parent        *step
	// embed turns a schema of this value into one of its parent that holds such a value.
	embed func(*node) *node
}

// step is a site with one branch of each side's unions chosen.
type step struct {
	*site
	was, is shape
	// isUnion is true when a side has other branches.
	isUnion bool
	// holders identifies the subschemas that declare fields and items.
	holders string
}

func diff(s *solver, before, after *node, options Options) *differ {
	withNotes := &equality{s.budget, true, map[pair]bool{}}
	d := &differ{s, newReport(options, s.budget), withNotes, []*site{{before: before, after: after}}}
	// Breadth first, so that a limit cuts the deepest changes.
	for ; len(d.queue) > 0 && d.spend(siteSteps); d.queue = d.queue[1:] {
		d.visit(d.queue[0])
	}
	if len(d.queue) > 0 || d.isSpent() {
		d.cut()
	}
	return d
}

func (d *differ) descend(from *step, path string, before, after *node, embed func(*node) *node) {
	before, after = cmp.Or(before, anything), cmp.Or(after, anything)
	switch {
	case d.equalityWithNotes.same(before, after):
	case from.depth == maxPathDepth || len(path) > maxPathBytes:
		d.cut()
	default:
		d.queue = append(d.queue, &site{before, after, path, from.depth + 1, from, embed})
	}
}

// focus turns a demand, a schema that the value at a site must pass, into a schema of the whole payload.
func (d *differ) focus(at *site, demand *node) *node {
	for ; demand != nil && at.parent != nil; at = at.parent.site {
		demand = d.within(at.parent, at.embed(demand))
	}
	return demand
}

// within keeps a demand to the sender's branch.
func (d *differ) within(at *step, demand *node) *node {
	if demand == nil || !at.isUnion {
		return demand
	}
	sender, _ := Sides(d.Direction, at.was, at.is)
	return &node{all: []*node{demand, sender.node}}
}

// note records a change. Gained and lost describe the values that only the new and only the old schema allows.
func (d *differ) note(at *site, e Effect, rule, message string, gained, lost *node) {
	demand, _ := Sides(d.Direction, lost, gained)
	d.add(d.finding(e, rule, at.path, message), d.focus(at, demand))
}

func (d *differ) visit(at *site) {
	olds, news := d.shapes(at.before, at.after), d.shapes(at.after, at.before)
	if was, is := references(olds...), references(news...); !slices.Equal(was, is) {
		d.addPlain(Doubtful, "unresolved-ref", at.path,
			unresolvedRef+howChanged(strings.Join(was, ""), strings.Join(is, "")))
		if len(olds)+len(news) == 2 && (olds[0].hasExternalPart() || news[0].hasExternalPart()) {
			return
		}
	}
	was, is := declaredTypes(olds...), declaredTypes(news...)
	d.compareTypes(at, was, is)
	olds, news = withoutNull(olds), withoutNull(news)
	isUnion := len(olds)+len(news) > 2
	partners, taken := d.pairShapes(olds, news)
	for i, old := range olds {
		if j, ok := partners[i]; ok {
			d.compareShapes(&step{site: at, was: old, is: news[j], isUnion: isUnion})
		} else if lost := d.beyond(old, at.after, is); lost != nil {
			d.note(at, d.narrowing(), "branch-removed", "a branch"+old.title()+" was removed", nil, lost)
		}
	}
	for j, added := range news {
		if taken[j] {
			continue
		}
		if gained := d.beyond(added, at.before, was); gained != nil {
			d.note(at, d.widening(Breaks), "branch-added", "a branch"+added.title()+" was added", gained, nil)
		}
	}
}

// beyond describes the values of a branch that the other side refuses though it has their type, or is nil.
func (d *differ) beyond(branch shape, other *node, types typeSet) *node {
	return d.ifSatisfiable(&node{refused: only(types), all: []*node{branch.node, d.not(other)}})
}

// ifSatisfiable returns a schema, or nil if it is proved that no value passes it.
func (d *differ) ifSatisfiable(values *node) *node {
	if d.solve(values).exists == No {
		return nil
	}
	return values
}

func (d *differ) compareTypes(at *site, was, is typeSet) {
	message := fmt.Sprintf("the type changed from %s to %s", was.words(), is.words())
	gained, lost := &node{refused: only(is &^ was)}, &node{refused: only(was &^ is)}
	switch {
	case was == is:
	case was&^is == 0:
		d.note(at, d.widening(Breaks), "type-widened", message, gained, nil)
	case is&^was == 0:
		d.note(at, d.narrowing(), "type-narrowed", message, nil, lost)
	default:
		d.note(at, Breaks, "type-changed", message, gained, lost)
	}
}

func (t typeSet) words() string {
	if t == anyType {
		return "any"
	}
	return cmp.Or(strings.Join(t.names(), " or "), "none")
}

func (d *differ) compareShapes(at *step) {
	d.compareNotes(at.path, at.was.notes(), at.is.notes())
	shared := at.was.types & at.is.types
	if shared == 0 {
		return
	}
	d.compareValues(at)
	d.compareLimits(at)
	d.compareLogic(at)
	at.holders = d.key(at.was.holders()) + "/" + d.key(at.is.holders())
	for above := at.parent; above != nil; above = above.parent {
		if above.holders == at.holders {
			return
		}
	}
	if shared&objectType != 0 {
		d.compareFields(at)
		d.compareOtherFields(at)
	}
	if shared&arrayType != 0 {
		d.compareItems(at)
	}
}

func (d *differ) compareItems(at *step) {
	tail := 0
	for _, n := range slices.Concat(at.was.members, at.is.members) {
		tail = max(tail, len(n.prefix))
	}
	for index := 0; index <= tail && d.spend(len(at.was.members)+len(at.is.members)); index++ {
		item := func(n *node) *node { return n.forItem(index) }
		embed := func(demand *node) *node { return holdingAt(index, demand) }
		d.descend(at, at.path+"[]", at.was.gather(item), at.is.gather(item), embed)
	}
}
