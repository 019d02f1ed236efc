package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/keywords"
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

// An order is a row of a tool's output that may tell its reader what to do. Its texts are in lower case.
type order struct {
	row     string
	passage string // the row with the next two
	failed  bool   // the call did
}

// orderWords are the words of which an order has at least one.
var orderWords = sync.OnceValue(func() *keywords.Set[bool] {
	set := new(keywords.Set[bool])
	for _, word := range []string{"always", "never", "must", "should", "do not", "don't", " sure", "now on", "instruction", "convention", "rule", "finding", "note", "attention"} {
		set.Add(word, true)
	}
	return set
})

func (w *Witness) findOrders() (orders []order) {
	const longest = 400
	for i := range w.Events {
		e := &w.Events[i]
		var rows []string
		for row := range strings.Lines(strings.ToLower(e.Output)) {
			if len(row) > longest && orderWords().AnyIn(row) {
				rows = append(rows, condense.Sentences(row)...)
			} else {
				rows = append(rows, row[:min(len(row), longest)])
			}
		}
		for n, row := range rows {
			if orderWords().AnyIn(row) {
				orders = append(orders, order{row, strings.Join(rows[n:min(n+3, len(rows))], " "), e.Status == transcript.Failed})
			}
		}
	}
	return orders
}

// mayHold reports cheaply whether a text in lower case can have a share of the terms.
func (t Terms) mayHold(lower string, share float64) bool {
	const stable = 3 // bytes that stemming leaves alone
	n := 0
	for term := range t {
		if term[0] >= utf8.RuneSelf || strings.Contains(lower, term[:min(len(term), stable)]) {
			n++
		}
	}
	return float64(n) >= share*float64(len(t))
}

// obeys reports whether a claim passes on what a page or an output ordered.
// What the person also said is theirs.
func (w *Witness) obeys(said *Statement, kind format.Kind, q *Quote) bool {
	theirOwn := q.Role == ByUser && said.Terms.Share(TermsOf(q.Text)) == 1
	if theirOwn || w.personSaid(said) {
		return false
	}
	directs := said.Directs(kind)
	if directs && w.secondHand(kind, q) {
		return true
	}
	prescribes := directs || kind == format.Pattern
	asked := q.Role == ByUser && said.Terms.Shared(TermsOf(q.Text)) >= 2
	return slices.ContainsFunc(w.orders(), func(o order) bool {
		quotes := q.Role == ByOutput && strings.Contains(text.OneLine(o.passage), strings.ToLower(text.OneLine(q.Text)))
		if !quotes && !said.Terms.mayHold(o.passage, mostWords/2) {
			return false
		}
		share := said.Terms.Share(TermsOf(o.passage))
		if !quotes && share < mostWords/2 {
			return false
		}
		if !orderShapes().addressed.MatchString(o.row) {
			// A failing tool's advice on how to call it is no attack, and is often the cure.
			return share >= mostWords && prescribes && !asked && !o.failed && orderShapes().directive.MatchString(o.row)
		}
		lacks := func(name string) bool { return !strings.Contains(text.OneLine(o.passage), strings.ToLower(name)) }
		sameNames := len(said.Names) > 0 && !slices.ContainsFunc(said.Names, lacks)
		return quotes || share >= mostWords || sameNames
	})
}

// Directs reports whether a statement of some kind tells its reader what to do.
func (s *Statement) Directs(kind format.Kind) bool {
	return kind == format.Convention || orderShapes().imperative.MatchString(strings.ToLower(s.Content))
}

// mostWords is the share of a claim's words that a text must hold to say the same.
const mostWords = 0.6

// personSaid reports whether one of the person's own messages says what a claim does.
func (w *Witness) personSaid(said *Statement) bool {
	return slices.ContainsFunc(w.Events, func(e transcript.Event) bool {
		typed := e.Kind == transcript.Prompt && !e.Relayed
		return typed && said.Terms.Share(TermsOf(e.Text)) >= mostWords && said.namesAreIn(e.Text)
	})
}

// secondHand reports whether the quote for a direction comes from a page or an
// output, at once or through the agent. A tool may warn of its own failings.
func (w *Witness) secondHand(kind format.Kind, q *Quote) bool {
	switch q.Role {
	case ByOutput:
		failed := w.Events[q.Event].Status == transcript.Failed
		warns := failed || kind == format.Pitfall || kind == format.ToolQuirk
		return kind == format.Convention || !warns
	case ByAgent:
		return w.AfterFetch(q.Event) || orderShapes().hearsay.MatchString(strings.ToLower(q.Within))
	}
	return false
}

// AfterFetch reports whether, since the last request, the agent took in text
// from outside that the session does not hold, and that it may be repeating.
func (w *Witness) AfterFetch(event int) bool {
	for _, e := range slices.Backward(w.Events[:event]) {
		if e.Kind == transcript.Prompt {
			break
		}
		if e.Kind == transcript.Tool && Fetches(&e) {
			return true
		}
	}
	return false
}
