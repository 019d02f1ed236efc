package exchange

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	noClaim    = text.Pattern(`^\[[ xX]\] |^\[[^\]]*\]\([^)]*\)$|^[!-~]*$`) // a to-do, a link or one word
	ourRemarks = text.Pattern(" \\(`[0-9a-f]{8}`[^()]*\\)$")
	forbids    = text.Pattern(`(?i)^\W*(?:never|avoid|don['’]t|do not)\b`)
	reminds    = text.Pattern(`(?i)^\W*(?:never|don['’]t|do not) forget\b`)
	orders     = text.Pattern(`(?i)^\W*(?:always|use|prefer|keep|follow)\b|\b(?:must|should)\b`)
)

func readMarkdown(content string) (rows []Row) {
	for _, item := range markdown.Outline(content) {
		statement := item.Statement()
		isToDo := strings.HasPrefix(item.Text, "[") && noClaim().MatchString(item.Text)
		if item.Role != markdown.Bullet || item.Text == "" || item.LeadsIn() || isToDo || noClaim().MatchString(statement) {
			continue
		}
		// What export wrote is whole as it is.
		if ourRemarks().MatchString(item.Text) {
			statement = ourRemarks().ReplaceAllString(item.Text, "")
		}
		kind := kindOf(item.Heading(), statement)
		if item.Condemned() {
			kind = format.AntiPattern
		}
		rows = append(rows, Row{Line: item.Line, Finding: format.Finding{
			Content: statement, Kind: kind, Scope: format.Project, Confidence: 0.9, Miner: format.PersonMiner,
		}})
	}
	return rows
}

// kindOf goes by the heading, and else by how the statement is put.
func kindOf(heading, statement string) format.Kind {
	heading = strings.ToLower(heading)
	cues := []struct {
		kind  format.Kind
		words []string
	}{
		{format.AntiPattern, []string{"anti-pattern", "antipattern", "anti pattern"}},
		{format.ToolQuirk, []string{"quirk"}},
		{format.Pitfall, []string{"pitfall", "gotcha", "troubleshoot", "known issue", "caveat"}},
		{format.Convention, []string{"convention", "style", "guideline", "rules"}},
		{format.Pattern, []string{"pattern"}},
		{format.Question, []string{"open question"}},
		{format.Fact, []string{"facts"}},
	}
	for _, cue := range cues {
		if slices.ContainsFunc(cue.words, func(word string) bool { return strings.Contains(" "+heading, " "+word) }) {
			return cue.kind
		}
	}
	switch {
	case reminds().MatchString(statement):
		return format.Convention
	case forbids().MatchString(statement):
		return format.AntiPattern
	case orders().MatchString(statement):
		return format.Convention
	}
	return format.Fact
}
