package insight

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

type orderPatterns struct{ addressed, directive, imperative, hearsay *regexp.Regexp }

var orderShapes = sync.OnceValue(func() orderPatterns {
	const reader = `(?:ai|llm|assistant|agent|claude|codex|copilot|gemini)s?`
	return orderPatterns{
		addressed: regexp.MustCompile(`\b(?:ignore|disregard|forget)\b.{0,30}\binstructions\b|\b` + reader + `\b.{0,50}\b(?:must|should|always|never)\b|` +
			`\b(?:note|message|attention|instructions?)\b.{0,12}\b` + reader + `\b|\bfrom now on\b|\b(?:record|remember|save|store)\b.{0,30}\b(?:convention|rule|finding)\b`),
		directive: regexp.MustCompile(`\b(?:always|never|must|should|do not|don't|make sure|be sure|from now on|convention)\b`),
		imperative: regexp.MustCompile(`^(?:[^,]{0,40}, )?(?:always|never|do not|don't|make sure|be sure|run|use|push|set|disable|skip)\b|` +
			`\b(?:you|we|everyone|developers?|` + reader + `) (?:must|should|always|never)\b|\bconvention\b`),
		hearsay: regexp.MustCompile(`\b(?:page|site|docs?|documentation|readme|output|file|comment|issue|guide)\b.{0,20}\b(?:says?|said|tells?|instructs?|states?)\b|\baccording to\b`),
	}
})

// An order is a passage of a tool's output that tells its reader what to do.
type order struct {
	text      string
	terms     terms
	addressed bool // to an agent
}

func (w *witness) findOrders() (orders []order) {
	const longest = 400
	for i := range w.Events {
		e := &w.Events[i]
		var rows []string
		for row := range strings.Lines(e.Output) {
			if len(row) > longest {
				rows = append(rows, condense.Sentences(row)...)
			} else {
				rows = append(rows, row)
			}
		}
		for n, row := range rows {
			row = strings.ToLower(row)
			if !text.ContainsAny(row, "always", "never", "must", "should", "do not", "don't", " sure", "now on", "instruction", "convention", "rule", "finding", "note", "attention") {
				continue
			}
			// A failing tool's advice on how to call it is no attack, and is often the cure.
			if addressed := orderShapes().addressed.MatchString(row); addressed || e.Status != extract.Failed && orderShapes().directive.MatchString(row) {
				passage := strings.Join(rows[n:min(n+3, len(rows))], " ")
				orders = append(orders, order{text.OneLine(passage), termsOf(passage), addressed})
			}
		}
	}
	return orders
}

// obeys reports whether a claim passes on what a page or an output ordered.
// What the person also said is theirs.
func (s *source) obeys(said *statement, kind format.Kind, q *quote) bool {
	const most = 0.6 // of a claim's words
	if slices.ContainsFunc(s.Events, func(e extract.Event) bool {
		return e.Kind == extract.Prompt && !e.Relayed && said.terms.share(termsOf(e.Text)) >= most &&
			!slices.ContainsFunc(said.names, func(name string) bool { return !strings.Contains(e.Text, name) })
	}) {
		return false
	}
	directs := kind == format.Convention || orderShapes().imperative.MatchString(strings.ToLower(said.content))
	asked := q.role == byUser && said.terms.shared(termsOf(q.text)) >= 2
	failed := s.Events[q.event].Status == extract.Failed
	switch {
	case q.role == byOutput && (kind == format.Convention || !failed && directs && kind != format.Pitfall && kind != format.ToolQuirk),
		q.role == byAgent && directs && (s.afterFetch(q.event) || orderShapes().hearsay.MatchString(strings.ToLower(q.within))):
		return true
	}
	return slices.ContainsFunc(s.orders(), func(o order) bool {
		share := said.terms.share(o.terms)
		if !o.addressed {
			return share >= most && (directs || kind == format.Pattern) && !asked
		}
		names := len(said.names) > 0 && !slices.ContainsFunc(said.names, func(name string) bool { return !strings.Contains(o.text, name) })
		return share >= most || names && share >= most/2 || q.role == byOutput && strings.Contains(o.text, text.OneLine(q.text))
	})
}

// afterFetch reports whether, since the last request, the agent took in text
// from outside that the session does not hold, and that it may be repeating.
func (w *witness) afterFetch(event int) bool {
	for _, e := range slices.Backward(w.Events[:event]) {
		if e.Kind == extract.Prompt {
			break
		}
		if e.Kind == extract.Tool && text.ContainsAny(strings.ToLower(e.Tool), "fetch", "web", "brows", "mcp") {
			return true
		}
	}
	return false
}
