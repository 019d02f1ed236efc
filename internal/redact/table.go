package redact

import (
	"slices"
	"strings"
)

// inTables finds the cells of Markdown tables whose column is headed by a word for a password.
func inTables(s string) (found []span) {
	if !strings.Contains(s, "-|") && !strings.Contains(s, "- |") && !strings.Contains(s, "-:|") {
		return nil
	}
	var above, cells []string
	column, offset := -1, 0
	for line := range strings.Lines(s) {
		cells = slices.AppendSeq(cells[:0], strings.SplitSeq(line, "|"))
		switch {
		case len(cells) < 2:
			column = -1
		case strings.Trim(line, "|-: \n") == "":
			column = slices.IndexFunc(above, headsPasswords)
		case column >= 0 && column < len(cells):
			start := offset + len(strings.Join(cells[:column], "|")) + min(column, 1)
			cell := s[:start+len(cells[column])]
			if v := valueAt(cell, skipBlanks(cell, start)); v.endsLine(cell) && madeUp(v.text) {
				found = append(found, v.span)
			}
		}
		above, cells = cells, above
		offset += len(line)
	}
	return found
}

func headsPasswords(cell string) bool {
	heading := strings.ToLower(strings.Trim(cell, " *`\n"))
	return stems[heading] >= credential && heading != "pass" || slices.Contains(foreignPasswords(), heading)
}
