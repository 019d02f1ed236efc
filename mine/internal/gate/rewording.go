package gate

import "github.com/git-knowledge/git-knowledge/internal/text"

// restates reports whether s says what known does. Two passages of several
// sentences never match word for word, so it is enough that one holds half the other.
// A difference between texts that are nearly the same is likely to be their point.
func (s *Statement) restates(known *Statement) bool {
	const passage, rule = 12, 4 // terms
	const half, most, nearlySame = 0.5, 0.8, 0.85
	shorter := min(len(s.Terms), len(known.Terms))
	overlap := s.overlap(known)
	switch {
	case s.repeats(known):
		return true
	case s.negates(known) || s.Likeness(known) >= nearlySame:
		return false
	case shorter >= passage:
		return overlap >= half
	}
	swapsOne := len(s.Terms.without(known.Terms)) == 1 && len(known.Terms.without(s.Terms)) == 1
	return shorter >= rule && overlap >= most && !swapsOne && !s.Opposes(known) && !s.renames(known)
}

// overlap is the share of the shorter statement's words that the other holds.
func (s *Statement) overlap(other *Statement) float64 {
	return max(s.Terms.Share(other.Terms), other.Terms.Share(s.Terms))
}

// Touches reports whether two statements are about one thing, given that one session made both.
func (s *Statement) Touches(other *Statement) bool {
	const sameSubject = 0.35
	return s.overlap(other) >= sameSubject
}

// negates reports whether s says the opposite of known. One that is narrower may be an exception to it.
func (s *Statement) negates(known *Statement) bool {
	const alike = 0.7
	broader := len(s.Terms) > 0 && s.Terms.Share(known.Terms) == 1
	return (broader || s.Likeness(known) >= alike) && s.Opposes(known) && !s.renames(known)
}

var replacing = text.Pattern(`(?i)\b(?:instead of|rather than|no longer|any ?more|statt|nicht mehr)\b|вместо|больше не|不再|而不是|代わりに`)

// Replaces reports whether a text says that it takes the place of an earlier way.
func Replaces(content string) bool { return replacing().MatchString(content) }
