package index

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/index/internal/passage"
)

// likeness tells near-identical exchanges, such as the runs of a scheduled
// task, without reading them. It is two sketches: of the request, and of the rest.
type likeness []byte

// A sketch holds the least hash of the terms that fall in each of its slots.
// Two texts agree in about the share of slots that they have terms in common.
const sketchSlots = 24

func likenessOf(request, rest []string) likeness { return append(sketch(request), sketch(rest)...) }

func sketch(terms []string) []byte {
	var least [sketchSlots]uint32
	for _, term := range terms {
		sum, numbered := uint32(2166136261), false // FNV-1a
		for _, c := range []byte(term) {
			sum = (sum ^ uint32(c)) * 16777619
			numbered = numbered || '0' <= c && c <= '9'
		}
		if numbered { // counts, dates and ids differ from run to run
			continue
		}
		const odd = 0x9e3779b1
		slot := sum % sketchSlots
		sum *= odd
		if least[slot] == 0 || sum < least[slot] {
			least[slot] = sum
		}
	}
	bytes := make([]byte, sketchSlots)
	for slot, sum := range least {
		if sum != 0 {
			bytes[slot] = byte(1 + sum%255)
		}
	}
	return bytes
}

// overlap estimates the share of their terms that two sketched texts have in common.
func overlap(a, b []byte) float64 {
	same, filled := 0, 0
	for slot := range a {
		if a[slot] == 0 && b[slot] == 0 {
			continue
		}
		filled++
		if a[slot] == b[slot] {
			same++
		}
	}
	if filled == 0 {
		return 1
	}
	return float64(same) / float64(filled)
}

func (l likeness) asksTheSame(other likeness) bool {
	const same = 0.8
	return overlap(l[:sketchSlots], other[:sketchSlots]) >= same
}

// repeats reports whether much the same was asked, and the like was said of it.
func (l likeness) repeats(other likeness) bool {
	const alike = 0.5
	return l.asksTheSame(other) && overlap(l[sketchSlots:], other[sketchSlots:]) >= alike
}

// distinctPassages leaves out a passage that says what a better one does, as
// when one session writes a plan and the next is handed it; and further runs of
// a routine that match by nothing but its request.
func distinctPassages(found []*work) (kept []*work) {
	for _, w := range found {
		runs := 0
		for _, other := range found {
			if other.likeness.asksTheSame(w.likeness) {
				runs += 1 + other.repeats
			}
		}
		const fewest = 4
		routine := runs >= fewest && w.reading.Whole <= w.reading.Request
		twin := slices.IndexFunc(kept, func(better *work) bool {
			return passage.Same(better.passage, w.passage) || routine && better.likeness.asksTheSame(w.likeness)
		})
		if twin < 0 {
			kept = append(kept, w)
		} else {
			kept[twin].repeats += w.repeats + 1
			w.repeats = 0
		}
	}
	return kept
}
