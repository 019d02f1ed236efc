package exchange

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Heading returns the title of a list of findings of one kind.
func Heading(kind format.Kind) string {
	return map[format.Kind]string{
		format.Fact: "Facts", format.Convention: "Conventions", format.AntiPattern: "Anti-patterns", format.Pitfall: "Pitfalls",
		format.Pattern: "Patterns", format.ToolQuirk: "Tool quirks", format.Question: "Open questions",
	}[kind]
}

// byKind writes a list under a heading for each kind.
func byKind(findings []*index.Finding, level string, item func(*index.Finding) string) string {
	var b strings.Builder
	for _, kind := range format.Kinds() {
		heading := fmt.Sprintf("\n%s %s\n\n", level, Heading(kind))
		for _, f := range findings {
			if f.Kind == kind {
				b.WriteString(heading + item(f))
				heading = ""
			}
		}
	}
	return b.String()
}

// Markdown returns a page of findings for people to read.
func Markdown(findings []*index.Finding) string {
	page := "# Knowledge\n" + byKind(findings, "##", func(f *index.Finding) string {
		remarks := []string{fmt.Sprintf("`%.8s`", f.ID)}
		if len(f.Sources) > 0 {
			remarks = append(remarks, text.Count(len(f.Sources), "session"))
		}
		remarks = append(remarks, f.Trust.Label())
		if f.Stale {
			remarks = append(remarks, "stale")
		}
		if len(f.ContradictedBy) > 0 {
			remarks = append(remarks, "contradicted")
		}
		item := fmt.Sprintf("- %s (%s)\n", markdown.Text(f.Content), strings.Join(remarks, ", "))
		if more := markdown.Text(strings.TrimPrefix(f.Advice(), f.Content)); more != "" {
			item += "\n  " + more + "\n\n"
		}
		return item
	})
	return strings.TrimRight(strings.ReplaceAll(page, "\n\n\n", "\n\n"), "\n") + "\n"
}

// JSONL returns a line for each finding, with every field.
func JSONL(findings []*index.Finding) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	for _, f := range findings {
		if err := encoder.Encode(f); err != nil {
			return "", err
		}
	}
	return text.InertJSON(b.String()), nil
}

const workspaceFact = "workspace_fact"

// CampaignFile is the shape in which the findings of several sessions are exchanged.
type CampaignFile struct {
	Findings []campaignFinding `json:"findings"`
	Summary  string            `json:"summary"`
}

type campaignFinding struct {
	Type          string   `json:"type"`
	Content       string   `json:"content"`
	Tags          []string `json:"tags"`
	Confidence    float64  `json:"confidence"`
	SourceTaskIDs []string `json:"sourceTaskIds"`
}

// Campaign leaves out questions, and stale or contradicted findings, which its shape cannot mark.
func Campaign(findings []*index.Finding) CampaignFile {
	c := CampaignFile{Findings: []campaignFinding{}}
	tasks := map[string]bool{}
	for _, f := range findings {
		if f.Kind == format.Question || f.Stale || len(f.ContradictedBy) > 0 {
			continue
		}
		row := campaignFinding{workspaceFact, f.Content, f.Tags, f.Confidence, append([]string{}, f.Sources...)}
		if f.Kind == format.Convention || f.Kind == format.AntiPattern {
			row.Type = strings.ReplaceAll(string(f.Kind), "-", "_")
		}
		for _, e := range f.Evidence {
			if len(f.Sources) == 0 && e.Session != "" && !slices.Contains(row.SourceTaskIDs, e.Session) {
				row.SourceTaskIDs = append(row.SourceTaskIDs, e.Session)
			}
		}
		for _, task := range row.SourceTaskIDs {
			tasks[task] = true
		}
		c.Findings = append(c.Findings, row)
	}
	c.Summary = fmt.Sprintf("%s from %s.", text.Count(len(c.Findings), "finding"), text.Count(len(tasks), "session"))
	return c
}
