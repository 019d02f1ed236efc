// Package passage chooses the part of an exchange that answers a question. It
// selects sentences and never composes them. [Read] is the entry point.
package passage

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// Question says how a text bears on what is asked.
type Question interface {
	// Weights returns the share of the question that each of its words makes up.
	Weights() []float64
	// Credits returns how fully a text holds each word, from 0 to 1, or nil if it holds none.
	Credits(text string) []float64
}

// A sentence is a piece of a message.
type sentence struct {
	text    string
	size    int // in characters, on one line
	message int
	credits []float64
	match   float64 // the share of the question that it holds
	near    float64 // the same for what stands around it
	worth   float64 // how likely its sort of sentence is to answer anything
}

// Reading is an exchange as it bears on one question.
type Reading struct {
	q         Question
	whole     []float64
	weights   []float64
	messages  []archive.Message
	sentences []sentence

	Whole   float64 // the share of the question that the exchange holds anywhere
	Request float64 // the share that its request holds
}

// Read weighs each sentence of an exchange.
func Read(messages []archive.Message, q Question) *Reading { return read(messages, q, nil) }

func read(messages []archive.Message, q Question, inherited []float64) *Reading {
	r := &Reading{q: q, weights: q.Weights(), messages: messages}
	whole, request := make([]float64, len(r.weights)), make([]float64, len(r.weights))
	unite(request, inherited)
	for n, m := range messages {
		start, code := len(r.sentences), false
		for piece := range text.Sentences(m.Text) {
			line := strings.TrimSpace(piece)
			if strings.HasPrefix(line, "```") {
				code = !code
				continue
			}
			if !strings.ContainsFunc(line, words.IsLetter) {
				continue
			}
			s := sentence{text: line, size: utf8.RuneCountInString(line) + 1, message: n, credits: q.Credits(line)}
			s.match = r.share(s.credits)
			s.worth = worthOf(m, line, code)
			r.sentences = append(r.sentences, s)
			unite(whole, s.credits)
			if n == 0 {
				unite(request, s.credits)
			}
		}
		r.spread(r.sentences[start:], m, request)
	}
	r.whole = whole
	r.Whole, r.Request = r.share(whole), r.share(request)
	return r
}

func (r *Reading) share(credits []float64) (sum float64) {
	for i, credit := range credits {
		sum += credit * r.weights[i]
	}
	return sum
}

func unite(into, credits []float64) {
	for i, credit := range credits {
		into[i] = max(into[i], credit)
	}
}

// spread lets the sentences of a message share in the matches around them. An
// answer follows the words that name its subject more often than it leads them,
// and a reply begins where the request left off.
func (r *Reading) spread(message []sentence, m archive.Message, request []float64) {
	after, before := 500.0, 200.0
	reach := make([][]float64, len(message))
	held := make([]float64, len(r.weights))
	if m.Role != archive.Prompt {
		for i := range held {
			held[i] = request[i] * 0.7
		}
		if len(r.messages[0].Text) > 1000 {
			clear(held)
		}
	}
	for i, s := range message {
		unite(held, s.credits)
		reach[i] = slices.Clone(held)
		fade(held, float64(s.size)/after)
	}
	clear(held)
	for i, s := range slices.Backward(message) {
		fade(held, float64(s.size)/before)
		unite(held, s.credits)
		unite(reach[i], held)
		message[i].near = r.share(reach[i])
	}
}

func fade(credits []float64, by float64) {
	factor := math.Exp(-by)
	for i := range credits {
		credits[i] *= factor
	}
}

// Passage is some sentences of an exchange, in order.
type Passage struct {
	Text      string  // on one line, with "…" where sentences are left out
	Message   int     // the one that most of it is from
	Match     float64 // the share of the question that it holds
	sentences []string
	Focus     float64 // of its best sentence
}

// Choose returns the sentences that answer best, at most limit characters, of the messages that pass.
func (r *Reading) Choose(limit int, pass func(message int) bool) Passage {
	return r.choose(limit, -1, pass)
}

func (r *Reading) choose(limit, seed int, pass func(message int) bool) Passage {
	var p Passage
	chosen := make([]bool, len(r.sentences))
	covered := make([]float64, len(r.weights))
	own, fresh, join, same, floor := 0.3, 0.5, 0.15, 0.15, 0.2
	first := 0.0
	var taken []string
	for {
		best, most := -1, first*floor
		for i, s := range r.sentences {
			if chosen[i] || s.size+2 > limit || !pass(s.message) {
				continue
			}
			news := 0.0
			for w, credit := range s.credits {
				news += max(0, credit-covered[w]) * r.weights[w]
			}
			value := (s.near + own*s.match + fresh*news + 0.02) * s.worth
			if first > 0 {
				if i > 0 && chosen[i-1] || i+1 < len(chosen) && chosen[i+1] {
					value *= 1 + join
				}
				if s.message == p.Message {
					value *= 1 + same
				}
			}
			if first == 0 && seed >= 0 && i != seed {
				continue
			}
			if value > most && !slices.Contains(taken, s.text) {
				best, most = i, value
			}
		}
		if best < 0 {
			break
		}
		s := r.sentences[best]
		if first == 0 {
			first, p.Message, p.Focus = most, s.message, s.near*s.worth
		}
		chosen[best], limit = true, limit-s.size-2
		taken = append(taken, s.text)
		unite(covered, s.credits)
	}
	var b strings.Builder
	for i, s := range r.sentences {
		if !chosen[i] {
			continue
		}
		if b.Len() > 0 {
			if !chosen[i-1] || r.sentences[i-1].message != s.message {
				b.WriteString(" …")
			}
			b.WriteString(" ")
		}
		b.WriteString(text.OneLine(s.text))
	}
	p.sentences = taken
	p.Text, p.Match = b.String(), r.share(covered)
	return p
}

func worthOf(m archive.Message, line string, code bool) float64 {
	worth := 1.0
	switch m.Role {
	case archive.Prompt:
		worth = 0.6
	case archive.Remark:
		worth = 0.9
	case archive.Report:
		worth = 0.8
	case archive.Plan:
		worth = 0.95
	case archive.Commit:
		worth = 0.95
	case archive.Brief:
		worth = 0.5
	case archive.Failure:
		worth = 0.5
	}
	if code {
		worth *= 0.6
	}
	cues := cue.Of(line)
	if cues.Has(cue.Explains) {
		worth *= 1.25
	}
	if cues.Has(cue.Intends) {
		worth *= 0.6
	}
	if len(line) < 40 {
		worth *= 0.85
	}
	if strings.HasSuffix(line, "?") {
		worth *= 0.7
	}
	return worth
}

// Steps returns a turn's tool pattern as a passage. It is shown only if nothing that was said bears on the question more.
func Steps(steps string, q Question) Passage {
	const worth = 0.3
	r := Reading{weights: q.Weights()}
	match := r.share(q.Credits(steps))
	return Passage{Text: steps, Match: match, Focus: worth * match}
}

// Same reports whether two passages say nearly the same.
func Same(a, b Passage) bool {
	if a.Text == b.Text {
		return true
	}
	shared := 0
	for _, s := range a.sentences {
		if slices.Contains(b.sentences, s) {
			shared += len(s)
		}
	}
	return float64(shared) > 0.6*float64(max(len(a.Text), len(b.Text)))
}

func (r *Reading) Reversal(limit int, least float64) Passage {
	for i, s := range slices.Backward(r.sentences) {
		role := r.messages[s.message].Role
		if s.match < least || role == archive.Brief || role == archive.Report || role == archive.Failure || role == archive.Plan {
			continue
		}
		if r.reverses(s) {
			return r.choose(limit, i, func(m int) bool { return m == s.message })
		}
	}
	return Passage{}
}

// reverses reports whether a sentence says that the subject of the question was taken out or put back.
func (r *Reading) reverses(s sentence) bool {
	if !cue.Of(s.text).Has(cue.Reverses) {
		return false
	}
	for clause := range strings.FieldsFuncSeq(s.text, func(c rune) bool { return strings.ContainsRune(",;，、—(", c) }) {
		cues := cue.Of(clause)
		if cues.Has(cue.Reverses) && !cues.Has(cue.Negates) && r.share(r.q.Credits(clause)) >= 0.8*s.match {
			return true
		}
	}
	return false
}

func Corrects(messages []archive.Message) bool {
	objects, retracts := false, false
	for i, m := range messages {
		cues := cue.Of(text.Clip(m.Text, 200))
		if i == 0 {
			objects = cues.Has(cue.Objects)
		} else if m.Role == archive.Answer || m.Role == archive.Remark {
			retracts = retracts || cues.Has(cue.Retracts|cue.Reverses)
		}
	}
	return objects && retracts
}

func (r *Reading) Continue(messages []archive.Message, q Question) *Reading {
	return read(messages, q, r.whole)
}
