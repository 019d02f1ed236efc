package index

import (
	"context"

	"github.com/git-knowledge/git-knowledge/index/internal/passage"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
)

// Reason is the part of an exchange that explains something.
type Reason struct {
	Text  string
	Role  archive.Role // of the message that most of it is from
	Match float64      // the share of the topic that it holds, from 0 to 1
}

// Reason returns the sentences of some messages that best explain a topic, in at most limit characters.
func (ix *Index) Reason(ctx context.Context, messages []archive.Message, topic string, limit int) (reason Reason, err error) {
	if len(messages) == 0 {
		return reason, nil
	}
	q := parse(Query{Text: topic, Unasked: true})
	err = ix.read(ctx, func() error {
		counts := newFrequencies(ix.reader, ix.conversations.reader)
		q.findWords(counts)
		weighed := q.weigh(counts, 0)
		p := passage.Read(messages, whyQuestion{weighed}).Choose(limit, func(int) bool { return true })
		reason = Reason{Text: p.Text, Role: messages[p.Message].Role}
		weights := weighed.Weights()
		for i, credit := range weighed.Credits(p.Text) {
			reason.Match += credit * weights[i]
		}
		return counts.err
	})
	return reason, err
}

// A whyQuestion has one word more than its topic, which any sentence that gives
// a reason holds. By the topic alone, a list of the changed files would win.
type whyQuestion struct{ topic passage.Question }

func (q whyQuestion) Weights() (weights []float64) {
	const ofReason = 0.35
	for _, weight := range q.topic.Weights() {
		weights = append(weights, weight*(1-ofReason))
	}
	return append(weights, ofReason)
}

func (q whyQuestion) Credits(text string) []float64 {
	credits := q.topic.Credits(text)
	if !cue.Of(text).Has(cue.Explains) {
		return credits
	}
	if credits == nil {
		credits = make([]float64, len(q.topic.Weights()))
	}
	return append(credits, 1)
}
