package main

import (
	"fmt"
	"strings"
)

// table prints rows under their headings, if it has any. Each column is set to the right
// unless its heading starts with "<". The last is text, which wraps and may have several lines.
func (p *printer) table(headings []string, rows [][]string) {
	last := len(headings) - 1
	widths, titles := make([]int, last), make([]string, len(headings))
	for i, heading := range headings {
		titles[i] = p.paint(faint, strings.TrimPrefix(heading, "<"))
	}
	if len(rows) > 0 {
		rows = append([][]string{titles}, rows...)
	}
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], cells(row[i]))
		}
	}
	for _, row := range rows {
		start := ""
		for i, width := range widths {
			gap := strings.Repeat(" ", width-cells(row[i]))
			if strings.HasPrefix(headings[i], "<") {
				start += "  " + row[i] + gap
			} else {
				start += "  " + gap + row[i]
			}
		}
		for line := range strings.SplitSeq(row[last], "\n") {
			p.line("%s", strings.TrimRight(start+"  "+p.wrap(line, cells(start)+2), " "))
			start = fmt.Sprintf("%*s", cells(start), "")
		}
	}
}

// bar draws a value as a share of the greatest, in eighths of a cell. Only a terminal gets one.
func (p *printer) bar(value, greatest, indent int) string {
	const longest = 30
	room := min(longest, p.width-indent)
	if value <= 0 || room <= 0 {
		return ""
	}
	eighths := max(1, 8*room*value/greatest)
	return p.paint(yellow, strings.Repeat("█", eighths/8)+[]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8])
}
