package mine

import (
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// particulars is what differs between warnings of one kind, once their paths are gone.
var particulars = text.Pattern(`\d+|s\b`)

// SumUp returns a few lines for any number of warnings. Where many files have the
// same problem, the first stands for all.
func SumUp(warnings []string) (lines []string) {
	const fewAlike, mostLines = 3, 10
	var kinds []string
	alike := map[string][]string{}
	for _, warning := range warnings {
		problem := warning[max(0, strings.LastIndex(warning, ": ")):]
		kind := particulars().ReplaceAllString(problem, "")
		if alike[kind] == nil {
			kinds = append(kinds, kind)
		}
		alike[kind] = append(alike[kind], warning)
	}
	for _, kind := range kinds {
		if group := alike[kind]; len(group) > fewAlike {
			lines = append(lines, fmt.Sprintf("%s (and %d more like it; `mine --json` lists all)", group[0], len(group)-1))
		} else {
			lines = append(lines, group...)
		}
	}
	if len(lines) > mostLines {
		return append(lines[:mostLines-1], "there are more warnings; `mine --json` lists all")
	}
	return lines
}
