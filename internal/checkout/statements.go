package checkout

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/markdown"
)

// Statements returns what the instructions at the root say, in order. It leaves
// out one person's own file, the README's samples and tables, and the block that export keeps.
func (c *Checker) Statements() (statements []string) {
	if c.repo.Top == "" {
		return nil
	}
	for _, it := range c.instructionsIn(".").items {
		switch {
		case strings.HasSuffix(it.file, ".local.md"), it.item.Leads:
		case it.item.Role == markdown.Verbatim && strings.HasPrefix(strings.ToLower(it.file), "readme"):
		case it.item.Role == markdown.Verbatim:
			statements = append(statements, it.item.Text)
		default:
			statements = append(statements, it.item.Statement())
		}
	}
	return statements
}
