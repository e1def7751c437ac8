package terminal

import (
	"slices"
	"strings"
)

// asTree puts each row of a walk under its via, unless that is wider than width. A via that is no row becomes a root.
func asTree(rows []object, width int) (ordered []object) {
	children, listed := map[string][]object{}, map[string]bool{}
	for _, row := range rows {
		ref, via := row.text("ref"), row.text("via")
		if via == "" || !row.has("impact") || listed[ref] {
			return rows
		}
		children[via], listed[ref] = append(children[via], row), true
	}
	var grow func(row object, branch, below string)
	grow = func(row object, branch, below string) {
		row.drop("via")
		ref := inline(row.take("ref"))
		ordered = append(ordered, append(object{{"ref", unbreakable(branch) + ref}}, row...))
		for i, child := range children[ref] {
			if i < len(children[ref])-1 {
				grow(child, below+"├─ ", below+"│  ")
			} else {
				grow(child, below+"└─ ", below+"   ")
			}
		}
	}
	roots := 0
	for _, row := range rows {
		if via := row.text("via"); !listed[via] {
			listed[via], roots = true, roots+1
			grow(object{{"ref", via}}, "", "")
		}
	}
	isTooWide := func(row object) bool { return widthOf(row.text("ref")) > width }
	if len(ordered) != len(rows)+roots || slices.ContainsFunc(ordered, isTooWide) {
		return rows
	}
	return ordered
}

// treeLinesTo continues the lines of a tree down to a row.
func treeLinesTo(row object) string {
	ref := row.text("ref")
	if end := strings.Index(ref, "─"+noBreak); end >= 0 {
		return strings.NewReplacer("├", "│", "└", "│").Replace(ref[:end])
	}
	return ""
}
