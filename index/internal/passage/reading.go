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
	text       string
	size       int // in characters, with a space after it
	message    int
	heading    bool
	underCause bool // it closely follows a heading such as "Root cause"
	plain      bool // its markup is gone; see [sentence.unmark]
	code       bool // it stands in a fenced block
	credits    []float64
	match      float64 // the share of the question that it holds
	near       float64 // the same with what stands around it
	worth      float64 // see [Reading.worth]; 0 until that is known
}

// leads reports whether a sentence only opens what follows it.
func (s *sentence) leads() bool {
	const short = 80
	return s.heading || s.size < short && strings.HasSuffix(strings.TrimRight(s.text, "*"), ":")
}

// Reading is an exchange as it bears on one question.
type Reading struct {
	Size    int     // of the exchange, in characters
	Whole   float64 // the share of the question that the exchange holds anywhere
	Request float64 // the share that its request holds

	question  Question
	weights   []float64
	messages  []archive.Message
	sentences []sentence
	held      []float64 // the credits behind Whole
	retracted int       // the agent took back what it had said before this message
}

// Read weighs each sentence of an exchange.
func Read(messages []archive.Message, q Question) *Reading { return read(messages, q, nil) }

// Continue reads an exchange that is about what this one is, though it may not say so.
func (r *Reading) Continue(messages []archive.Message) *Reading {
	return read(messages, r.question, r.held)
}

func read(messages []archive.Message, q Question, subject []float64) *Reading {
	r := &Reading{question: q, weights: q.Weights(), messages: messages}
	r.held = make([]float64, len(r.weights))
	asked := make([]float64, len(r.weights)) // what a reply is about without saying so
	unite(r.held, subject)
	unite(asked, subject)
	said := make([]float64, len(r.weights)) // the best place in the agent's own words so far
	for n, m := range messages {
		if ownWords(m) && r.share(said) > 0 && opening(m).Has(cue.Retracts) {
			r.retracted = n
			unite(asked, said)
		}
		start := len(r.sentences)
		r.split(n)
		best := r.spread(r.sentences[start:], m.Role, asked)
		switch {
		case m.Role == archive.Prompt:
			unite(asked, best)
		case ownWords(m) && r.share(best) > r.share(said):
			copy(said, best)
		}
		if n == 0 {
			r.Request = r.share(r.held)
		}
	}
	r.Whole = r.share(r.held)
	return r
}

// split adds the sentences of a message.
func (r *Reading) split(message int) {
	const reach = 500 // of a heading, in characters
	code, explaining := false, 0
	for piece := range text.Sentences(r.messages[message].Text) {
		line := strings.TrimSpace(piece)
		if strings.HasPrefix(line, "```") {
			code = !code
			continue
		}
		if !strings.ContainsFunc(line, words.IsLetter) {
			continue
		}
		s := sentence{text: line, size: utf8.RuneCountInString(line) + 1, message: message, code: code, credits: r.question.Credits(line)}
		s.heading = !code && isHeading(line)
		s.match = r.share(s.credits)
		s.underCause = explaining > 0
		explaining -= s.size
		if s.leads() && cue.Of(s.text).Has(cue.Explains|cue.Introduces) {
			explaining = reach
		}
		r.Size += s.size
		r.sentences = append(r.sentences, s)
		unite(r.held, s.credits)
	}
}

// spread lets the sentences of a message share in the matches around them, and
// returns the credits of its best place. An answer follows the words that name its
// subject more often than it leads them, and a reply begins where the request left off.
func (r *Reading) spread(message []sentence, role archive.Role, asked []float64) (best []float64) {
	const after, before, sinceRequest = 500, 200, 150 // in characters
	width := len(r.weights)
	reach, held := make([]float64, len(message)*width), make([]float64, width)
	if role != archive.Prompt {
		copy(held, asked)
		fade(held, float64(sinceRequest)/after)
	}
	for i, s := range message {
		unite(held, s.credits)
		copy(reach[i*width:], held)
		fade(held, float64(s.size)/after)
	}
	clear(held)
	most := 0.0
	for i, s := range slices.Backward(message) {
		fade(held, float64(s.size)/before)
		unite(held, s.credits)
		around := reach[i*width : (i+1)*width]
		unite(around, held)
		message[i].near = r.share(around)
		if message[i].near > most {
			best, most = around, message[i].near
		}
	}
	return best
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

func fade(credits []float64, by float64) {
	factor := math.Exp(-by)
	for i := range credits {
		credits[i] *= factor
	}
}
