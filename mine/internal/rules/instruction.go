package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type instructionPatterns struct{ split, opener, imperative, lasting, passing *regexp.Regexp }

var instructionShapes = sync.OnceValue(func() instructionPatterns {
	return instructionPatterns{
		split:      regexp.MustCompile(`[.!]+(?:\s+|$)|\n| [-–—] `),
		opener:     regexp.MustCompile(`(?i)^(?:(?:ok|okay|no|also|and|but|btw|please|remember|note|important|rule|let's|make sure)\b[,:]? +)+| please$`),
		imperative: regexp.MustCompile(`(?i)^(?:we |you should |you must )?(?:never|always) [a-z]+ \S`),
		lasting: regexp.MustCompile(`(?i)\b(?:from now on|going forward|as a rule|for future reference|our convention is|` +
			`in this (?:repo|repository|project|codebase),? (?:we|always|never|use)\b|^(?:we're |we )?us(?:e|ing) .* everywhere$)`),
		// Words that point at the task in hand, or at something we cannot see.
		passing: regexp.MustCompile(`(?i)\?|\b(?:never mind|for now|today|this time|here|it|its|them|he|she|these|those|above|below|fails?|seems?|get|see|` +
			`this (?:one|task|pr|branch|change|file|session|case|fix))\b|\b(?:this|that)$|\bdo (?:this|that)\b`),
	}
})

// instructions keeps what a person lays down for good. "Don't", "always" and
// "never" in a prompt are nearly always about one task, so a sentence counts at
// once only if it says that it lasts, or is a bare rule that opens the prompt.
// Any other rule must be given in two sessions.
func instructions(o *observer) {
	const longestPrompt, shortest, longest = 1000, 15, 200
	for i := range o.Events {
		e := &o.Events[i]
		if e.Kind != transcript.Prompt || e.Relayed || len(e.Text) > longestPrompt || strings.Contains(e.Text, "```") {
			continue
		}
		lower := strings.ToLower(e.Text)
		if !text.ContainsAny(lower, "never", "always", "now on", "forward", "a rule", "future", "convention", "in this", "everywhere") {
			continue
		}
		shapes := instructionShapes()
		for n, sentence := range shapes.split.Split(o.Clean(e.Text), -1) {
			rule := shapes.opener.ReplaceAllString(strings.TrimSpace(sentence), "")
			lasts := shapes.lasting.MatchString(rule)
			if !lasts && !shapes.imperative.MatchString(rule) || shapes.passing.MatchString(rule) || len(rule) < shortest || len(rule) > longest {
				continue
			}
			c := Candidate{Need: 2, Finding: format.Finding{Kind: format.Convention, Confidence: implied, Content: text.Sentence(rule), Tags: []string{"instruction"}}}
			if lasts || n == 0 {
				c.Need = 1
			}
			o.report(c, e, sentence)
		}
	}
}
