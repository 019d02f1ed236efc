package index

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

// repeats reports whether much the same was asked, and the like was said of it.
func (l likeness) repeats(other likeness) bool {
	const sameRequest, sameReply = 0.8, 0.5
	return overlap(l[:sketchSlots], other[:sketchSlots]) >= sameRequest && overlap(l[sketchSlots:], other[sketchSlots:]) >= sameReply
}
