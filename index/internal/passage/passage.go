package passage

import "slices"

// Passage is some sentences of an exchange, in order.
type Passage struct {
	Text    string  // on one line, with "…" where sentences are left out
	Message int     // the one that its best sentence is from
	Match   float64 // the share of the question that it holds
	// Focus says how likely it is to answer: about 1 for plain statements with
	// every word of the question, and more where they explain.
	Focus float64

	Sentences []string
}

// Choose returns the sentences that answer best, at most limit characters, of the messages that pass.
func (r *Reading) Choose(limit int, pass func(message int) bool) Passage {
	c := r.newChoice(limit, pass)
	return c.around(c.next())
}

// Steps returns a turn's tool pattern as a passage, which seldom answers as well as words do.
func Steps(steps string, q Question) Passage {
	const worth = 0.2
	r := Reading{weights: q.Weights()}
	match := r.share(q.Credits(steps))
	return Passage{Text: steps, Match: match, Focus: worth * match}
}

// Same reports whether two passages say nearly the same.
func Same(a, b Passage) bool {
	const most = 0.6
	shared := 0
	for _, s := range a.Sentences {
		if slices.Contains(b.Sentences, s) {
			shared += len(s)
		}
	}
	return a.Text == b.Text || float64(shared) > most*float64(max(len(a.Text), len(b.Text)))
}
