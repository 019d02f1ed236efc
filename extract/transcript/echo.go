package transcript

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// dropEchoes removes what git-knowledge itself told the agent: injected blocks,
// the results of its MCP tools and the output of its commands. A finding that
// was only handed back must not count as seen again. What the agent replied to
// our request to reflect goes too, as it is no answer to the person.
func (s *Session) dropEchoes() {
	kept := s.Events[:0]
	for _, e := range s.Events {
		said := e.Text != ""
		for _, field := range []*string{&e.Text, &e.Output, &e.Old, &e.New} {
			*field = withoutBlocks(*field)
		}
		switch {
		case (said || e.Kind == Prompt) && e.Text == "", e.Afterword && e.Kind == Reply:
			continue
		case e.CallsUs():
			e.Output = ""
		case e.Kind == Shell && e.ShowsKnowledge():
			// The other commands of the line cannot be told apart, except for a commit.
			e.Output = strings.Join(commitLine().FindAllString(e.Output, -1), "\n")
			if e.Status == Failed {
				e.Status, e.Exit = Unknown, 0
			}
		}
		kept = append(kept, e)
	}
	s.Events = kept
}

// ShowsKnowledge reports whether a Shell call runs git-knowledge or reads its
// stored files, so that errors in its output may be quotations.
func (e *Event) ShowsKnowledge() bool {
	return strings.Contains(e.Command, "knowledge") && slices.ContainsFunc(shell.Parse(e.Command), func(c shell.Command) bool {
		tool := c.Tool()
		runsUs := strings.TrimSuffix(tool.Name, ".exe") == "git-knowledge" || tool.Head() == "git knowledge"
		readsRef := tool.Name == "git" && slices.ContainsFunc(c.Args, func(arg string) bool {
			return strings.Contains(arg, ":.knowledge/") || strings.HasPrefix(arg, ".knowledge/")
		})
		return runsUs || readsRef
	})
}

// withoutBlocks removes injected blocks. The opening tag ends its line and the
// closing tag starts one, unlike a tag that a person mentions. In a text that
// was shortened, a block may have lost either to the cut.
func withoutBlocks(s string) string {
	if !strings.Contains(s, block.Open) && !strings.Contains(s, block.Close) {
		return s
	}
	var kept []string
	inside := false
	sinceCut := -1
	for line := range strings.Lines(s) {
		tag := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(tag, block.Close) && (inside || sinceCut >= 0):
			if !inside {
				kept = kept[:sinceCut]
			}
			kept = append(kept, strings.TrimLeft(strings.TrimLeft(line, " \t")[len(block.Close):], " \n"))
			inside = false
			sinceCut = -1
		case tag == "…":
			kept = append(kept, line)
			inside = false
			sinceCut = len(kept)
		case inside:
		case strings.HasSuffix(tag, block.Open):
			kept = append(kept, line[:strings.LastIndex(line, block.Open)])
			inside = true
		default:
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, ""))
}
