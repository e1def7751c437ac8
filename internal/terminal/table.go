package terminal

import (
	"slices"
	"strings"
)

// leastWrapWidth is the least width into which a sentence is wrapped.
const leastWrapWidth = 28

// leadingColumns are the columns that come first, and the last to leave the table.
var leadingColumns = []string{"action", "ref", "impact"}

type column struct {
	name string
	// least is the width that it can be wrapped to, and width the one that it wants or gets.
	least, width int
}

// table lays out rows. Sentences wrap, and the columns for which there is still no room go below each row.
func table(rows []object, width int) []string {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i] = merged(rows[i])
	}
	rows = asTree(rows, width*2/3)
	columns := fitted(columnsOf(rows), width)
	var heads [][]string
	for _, c := range columns {
		heads = append(heads, []string{paint(faint, headOf(c.name))})
	}
	lines := sideBySide(heads, columns)
	for at, row := range rows {
		cells := make([][]string, len(columns))
		for i, c := range columns {
			if row.has(c.name) {
				cells[i] = wrap(highlighted(c.name, inline(row.take(c.name))), c.width)
			}
		}
		lines = append(lines, sideBySide(cells, columns)...)
		guide := ""
		if at+1 < len(rows) {
			guide = treeLinesTo(rows[at+1])
		}
		room := width - widthOf(guide)
		for _, line := range indented(fields(labelled(row), room-len(gutter)), room) {
			lines = append(lines, when(widthOf(line) <= room, guide)+line)
		}
	}
	return lines
}

// fits is true if each row takes one line.
func fits(rows []object, width int) bool {
	used := -len(gutter)
	for _, c := range columnsOf(asTree(rows, width*2/3)) {
		used += c.width + len(gutter)
	}
	return used <= width
}

func headOf(name string) string {
	return strings.ToUpper(label(strings.TrimSuffix(name, "_total")))
}

func sideBySide(cells [][]string, columns []column) (lines []string) {
	start := 0
	for i, cell := range cells {
		for at, text := range cell {
			if at == len(lines) {
				lines = append(lines, "")
			}
			lines[at] = padded(lines[at], start) + text
		}
		start += columns[i].width + len(gutter)
	}
	return lines
}

// columnsOf measures the members that can be cells.
func columnsOf(rows []object) (columns []column) {
	var nested []string
	for _, row := range rows {
		next := 0
		for _, cell := range row {
			at := slices.IndexFunc(columns, func(c column) bool { return c.name == cell.name })
			if at < 0 {
				// A column that earlier rows lack goes where this row has it.
				size := widthOf(headOf(cell.name))
				at, columns = next, slices.Insert(columns, next, column{cell.name, size, size})
			}
			if next = at + 1; isNested(cell) {
				nested = append(nested, cell.name)
			}
			c, text := &columns[at], inline(cell.value)
			c.width = max(c.width, widthOf(text))
			c.least = max(c.least, min(widthOf(text), leastWrapWidth),
				widest(slices.DeleteFunc(unbreakablePieces(text), isUnspaced)))
		}
	}
	columns = sortedBy(columns, func(c column) int { return rankAmong(leadingColumns, c.name) })
	return slices.DeleteFunc(columns, func(c column) bool { return slices.Contains(nested, c.name) })
}

// fitted drops the widest columns until the others fit, and shares out the room that is left.
func fitted(columns []column, width int) []column {
	spare := width + len(gutter)
	for _, c := range columns {
		spare -= c.least + len(gutter)
	}
	// A sentence that would take more than three lines reads better below its row.
	cramped := func(c column) bool { return c.width > 3*(c.least+spare) }
	for len(columns) > 1 && (spare < 0 || slices.ContainsFunc(columns[1:], cramped)) {
		at := len(columns) - 1
		for i := at; i > 0; i-- {
			if columns[i].width > columns[at].width && !slices.Contains(leadingColumns, columns[i].name) {
				at = i
			}
		}
		spare += columns[at].least + len(gutter)
		columns = slices.Delete(columns, at, at+1)
	}
	for grew := true; grew; {
		grew = false
		for i := range columns {
			if c := &columns[i]; spare > 0 && c.least < c.width {
				c.least, spare, grew = c.least+1, spare-1, true
			}
		}
	}
	for i := range columns {
		columns[i].width = min(columns[i].least, width)
	}
	return columns
}
