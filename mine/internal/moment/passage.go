package moment

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A passage is a run of sentences that can be read alone.
type passage []sentence

// room is the most characters in a passage.
const room = 420

// passageAt returns a sentence with those before it that it leans on, and those after
// it that tell its effect or its remedy. It reports false if no such run stands alone.
func passageAt(all []sentence, i int, role archive.Role) (passage, bool) {
	const shortest = 50 // bytes
	start, end := i, i+1
	for ; all[start].leans(); start-- {
		if start == 0 || !all[start-1].lasts() {
			return nil, false
		}
	}
	for end < len(all) && all[end].lasts() && continues(all[start:end], all[end], role) && passage(all[start:end+1]).fits() {
		end++
	}
	p := passage(all[start:end])
	p[0] = p[0].withoutAnnouncement()
	return p, p.fits() && len(p.String()) >= shortest
}

// pointer is a noun that stands for something in an earlier sentence.
var pointer = text.Pattern(`(?i)^(?:\S+ ){0,6}(?:these|those|them|this [a-z]+|(?:[a-z]+n['’]t|not) [a-z]+ (?:that|it)\b)`)

func (s sentence) leans() bool { return s.has(cue.Follows) || pointer().MatchString(s.bare) }

// continues reports whether a sentence adds to a passage.
func continues(p passage, next sentence, role archive.Role) bool {
	const most = 3
	switch {
	case len(p) >= most || strings.HasPrefix(next.text, "Also "):
		return false
	case role == archive.Remark || role == archive.Plan: // what follows is often about the code that is to be changed
		return next.has(cue.Follows) && next.has(cue.Reasons|cue.Harms) && !next.has(cue.Changes)
	case next.has(cue.Changes): // a report of the fix would make the lesson read as a changelog
		return role == archive.Answer && advice().MatchString(next.bare)
	}
	return next.has(cue.Follows|cue.Harms) || p.has(cue.Diagnoses) && next.has(cue.Reasons|cue.Behaves|cue.Limits)
}

// advice is a remedy that is put as an order.
var advice = text.Pattern(`^(?:(?:The )?(?:[Ff]ix|Solution)(?::| is to) [A-Za-z]*(?:[^d\W]|[^e\W]d)|Use|Pass|Set|Keep) `)

func (p passage) has(cues cue.Cue) bool {
	return slices.ContainsFunc(p, func(s sentence) bool { return s.has(cues) })
}

func (p passage) fits() bool { return utf8.RuneCountInString(p.String()) <= room }

func (p passage) String() string {
	var parts []string
	for _, s := range p {
		parts = append(parts, closed(s.text))
	}
	return strings.Join(parts, " ")
}

// These open a sentence with words that say nothing to someone who has not seen the session.
var (
	leadIn       = text.Pattern(`^[^:X"]{2,100}: +`)
	announcement = text.Pattern(`^(?i:(?:the )?(?:real |actual |underlying )?(?:root cause|cause|problem|issue|bug|reason) (?:is|was) that |(?:it )?turns out(?: that)?,? |(?:yes|yep|good|more precisely|in fact|however|also)[,—] ?|but )`)
)

// withoutAnnouncement returns what a sentence goes on to say, if that is a sentence too.
func (s sentence) withoutAnnouncement() sentence {
	const fewestWords = 7
	opening := announcement().FindString(s.bare)
	if strings.Contains(s.bare, ": ") {
		opening = cmp.Or(leadIn().FindString(s.bare), opening)
	}
	labels := strings.HasSuffix(opening, ": ") && strings.Count(opening, " ") <= 5 && !cue.OfLesson(opening).Has(cue.Diagnoses|cue.Speaks|cue.Checks|cue.Changes) && !chatter().MatchString(opening)
	if opening == "" || labels || namesCode(opening) || strings.Count(s.bare[len(opening):], " ") < fewestWords {
		return s
	}
	rest := newSentence(s.text[len(opening):])
	rest.raw = s.raw
	rest.cues |= s.cues & (cue.Diagnoses | cue.Hedges)
	return rest
}

// chatter opens a sentence with something other than its subject.
var chatter = text.Pattern(`(?i)^(?:note|confirmed|rationale|reason|important|interesting|one |there['’]s )|\b(?:is|are|was)\b`)
