package mcpserver

import (
	"fmt"

	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Clients cut a long answer, some at 10,000 tokens. A page is counted in bytes,
// which follow tokens across languages better than characters do.
const pageSize, longestLine = 20_000, 4000

// paged returns a block with a heading and one page of the lines, and says how
// to get the next. Page 0 is the first.
func paged(heading string, lines []string, page int) (string, error) {
	pages, used := [][]string{{heading}}, 0
	for _, line := range lines {
		if used > 0 && used+len(line) > pageSize {
			pages = append(pages, []string{heading + ", continued"})
			used = 0
		}
		pages[len(pages)-1] = append(pages[len(pages)-1], line)
		used += len(line)
	}
	page = max(page, 1)
	if page > len(pages) {
		return "", fmt.Errorf("there is no page %d: it has %s", page, text.Count(len(pages), "page"))
	}
	answer := block.Quoting(pages[page-1])
	if page < len(pages) {
		answer += fmt.Sprintf("This is page %d of %d. To read on, call show again with page %d.\n", page, len(pages), page+1)
	}
	return answer, nil
}
