package passage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A choice grows a passage from its best sentence, by whichever adds most.
type choice struct {
	*Reading
	limit, room int   // in characters
	open        []int // the sentences that may be chosen
	chosen      []bool
	taken       []int
	covered     []float64 // the credits of what was taken
	least       float64   // the value that a sentence must exceed
}

func (r *Reading) newChoice(limit int, pass func(message int) bool) *choice {
	c := &choice{Reading: r, limit: limit, room: limit, chosen: make([]bool, len(r.sentences)), covered: make([]float64, len(r.weights))}
	for i, s := range r.sentences {
		if pass(s.message) {
			c.open = append(c.open, i)
		}
	}
	// A closer look is dear, and a long turn has thousands of sentences.
	const most, tooFar = 80, 0.15
	slices.SortStableFunc(c.open, func(a, b int) int { return cmp.Compare(r.sentences[b].near, r.sentences[a].near) })
	for n, i := range c.open {
		if n == most || r.sentences[i].near < tooFar*r.sentences[c.open[0]].near {
			c.open = c.open[:n]
			break
		}
		r.sentences[i].unmark()
	}
	slices.Sort(c.open)
	return c
}

// around returns the passage that grows from a sentence, or none for -1.
func (c *choice) around(anchor int) Passage {
	if anchor < 0 {
		return Passage{}
	}
	const padding = 0.2
	c.sentences[anchor].unmark()
	c.least = c.value(anchor) * padding
	for i := anchor; i >= 0; i = c.next() {
		c.room -= c.cost(i)
		c.chosen[i] = true
		c.taken = append(c.taken, i)
		unite(c.covered, c.sentences[i].credits)
	}
	slices.Sort(c.taken)
	for _, i := range slices.Backward(c.taken) {
		dangles := c.sentences[i].leads() && !c.joins(i, i+1)
		c.chosen[i] = i == anchor || !dangles
	}
	return c.passage(anchor)
}

func (c *choice) passage(anchor int) Passage {
	p := Passage{Message: c.sentences[anchor].message, Match: c.share(c.covered)}
	var joined strings.Builder
	mean := 0.0
	for _, i := range c.taken {
		if !c.chosen[i] {
			continue
		}
		s := &c.sentences[i]
		if joined.Len() > 0 && !c.joins(i, i-1) {
			joined.WriteString("… ")
		}
		joined.WriteString(s.text + " ")
		mean += s.near * c.worth(i) * float64(s.size) / float64(c.limit)
		p.Sentences = append(p.Sentences, s.text)
	}
	const ofAnchor = 0.6
	p.Text = text.OneLine(joined.String())
	p.Focus = ofAnchor*c.sentences[anchor].near*c.worth(anchor) + (1-ofAnchor)*mean
	return p
}

// next returns the sentence that would add most, or -1 if none is worth its room.
func (c *choice) next() int {
	best, most := -1, c.least
	for _, i := range c.open {
		if c.chosen[i] || c.cost(i) > c.room {
			continue
		}
		said := func(other int) bool { return c.sentences[other].text == c.sentences[i].text }
		if value := c.value(i); value > most && !slices.ContainsFunc(c.taken, said) {
			best, most = i, value
		}
	}
	return best
}

// joins reports whether another sentence of the same message is chosen.
func (c *choice) joins(i, other int) bool {
	exists := 0 <= other && other < len(c.chosen)
	return exists && c.chosen[other] && c.sentences[other].message == c.sentences[i].message
}

func (c *choice) cost(i int) int {
	if c.joins(i, i-1) {
		return c.sentences[i].size
	}
	return c.sentences[i].size + len("… ")
}

// value weighs a sentence by the words of the question around it, in it, and new
// to the passage. Whatever keeps the passage in one piece counts for more.
func (c *choice) value(i int) float64 {
	const ofOwn, ofNew, ofAny = 0.3, 0.5, 0.02
	const completes, follows, precedes, sameMessage = 2, 1.5, 1.15, 1.4
	s := &c.sentences[i]
	news := 0.0
	for w, credit := range s.credits {
		news += max(0, credit-c.covered[w]) * c.weights[w]
	}
	value := (s.near + ofOwn*s.match + ofNew*news + ofAny) * c.worth(i)
	switch {
	case c.joins(i, i-1) && c.sentences[i-1].leads():
		value *= completes
	case c.joins(i, i-1):
		value *= follows
	case c.joins(i, i+1):
		value *= precedes
	}
	if len(c.taken) > 0 && c.joins(i, c.taken[0]) {
		value *= sameMessage
	}
	return value
}
