package moment

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A claim is a sentence of the agent's that may be a lesson, with what lies around it.
type claim struct {
	sentence
	passage        passage
	role           archive.Role
	around         cue.Cue    // of its paragraph
	point, grounds cue.Cue    // see [sentence.reasoning]
	named          bool       // its passage names code
	foreignClause  func() int // see [finder.foreignClause]
}

func (c claim) foreign() bool { return c.foreignClause() >= 0 }

// shapes are the forms that a lesson takes, the surest first. Most of what an agent
// explains is about code that it is about to change, and is untrue an hour later.
// Each shape has its own sign that the claim is not of that sort. A claim is firm if
// the next person could also fall into it, and else slight.
var shapes = []struct {
	kind   Kind
	weight int
	fits   func(claim) bool
	firm   func(claim) bool
}{
	{Cause, 3, claim.isQuirk, claim.isTrap},
	{Decision, 1, claim.isByDesign, claim.avertsHarm},
	{Decision, 1, claim.isChoice, claim.hasStandingReason},
	{Cause, 1, claim.isInvariant, claim.avertsHarm},
	{Cause, 0, claim.outlivesItsFix, claim.contrasts},
	{Cause, 0, claim.isCommitsReason, claim.isSilent},
}

// roleWeights prefers what was said last, and with most care.
var roleWeights = map[archive.Role]int{archive.Remark: 1, archive.Plan: 1, archive.Answer: 2, archive.Commit: 3}

// final reports whether the work was done by then, so that the present tense is about the code as it was left.
func (c claim) final() bool { return c.role == archive.Answer || c.role == archive.Commit }

// isQuirk: something that the project does not own acts in a way that matters.
func (c claim) isQuirk() bool {
	verb, _, _ := strings.Cut(c.bare, " ")
	reportsEdit := c.role != archive.Commit && cue.OfLesson(verb).Has(cue.Changes) && !strings.Contains(c.bare, " because ")
	matters := c.around.Has(cue.Harms|cue.Diagnoses) || c.named && (c.has(cue.Limits) || strings.Contains(c.bare, " requires "))
	proposes := !c.final() && strings.Contains(c.bare, " would ")
	return c.has(cue.Behaves|cue.Limits) && matters && !reportsEdit && !proposes && c.foreign()
}

// isTrap: the quirk is the point of its sentence, bites somewhere, and no error would have told of it.
func (c claim) isTrap() bool {
	concrete := c.named || c.has(cue.Harms)
	return c.foreignClause() == 0 && concrete && (!c.has(cue.Refuses) || c.isSilent())
}

func (c claim) isSilent() bool { return strings.Contains(c.bare, "silent") }

// avertsHarm: it says what goes wrong otherwise.
func (c claim) avertsHarm() bool { return c.grounds.Has(cue.Harms) }

// hasStandingReason: what ruled the other way out still does.
func (c claim) hasStandingReason() bool { return surprises(c.grounds) }

// surprises reports whether the cues are those of a way of behaving that no error tells of.
func surprises(cues cue.Cue) bool { return cues.Has(cue.Behaves) && !cues.Has(cue.Refuses) }

// contrasts: what is still true goes against what the code's author had assumed.
func (c claim) contrasts() bool { return contrast().MatchString(c.bare) }

var (
	contrast = text.Pattern(`, (?:but|while|whereas) `)
	byDesign = text.Pattern(`\b(?:deliberately|intentionally) (?:does not|doesn['’]t|never|[a-z]+s)\b|\b(?:is|are) (?:deliberately|intentionally) (?:not )?[a-z]+ed\b`)
	// scope is the reach of the session's own change, which is no subject for long.
	scope = text.Pattern(`(?i)\b(?:the|this|my) (?:\w+ ){0,2}(?:change|fix|patch|diff|implementation|choice|guard|scope|plan|regression)s? ` +
		`(?:is|are|stays?|remains?|deliberately|intentionally)\b|\bleft (?:\S+ ){0,4}(?:out|alone|untouched|unchanged)\b`)
)

// isByDesign: what may look like a fault was done on purpose.
func (c claim) isByDesign() bool {
	if !c.has(cue.Insists) || scope().MatchString(c.bare) {
		return false
	}
	observed := c.named && !c.has(cue.Changes) && byDesign().MatchString(c.bare)
	explained := c.role != archive.Remark && c.grounds != 0 && (c.named || c.saysWhy())
	return observed || explained
}

// isChoice: one way was taken over another, which behaves badly.
func (c claim) isChoice() bool {
	if c.role == archive.Remark || !c.point.Has(cue.Chooses) || !c.named {
		return false
	}
	averts := c.grounds.Has(cue.Ruins) && (c.final() || strings.Contains(c.bare, " would "))
	acts := c.grounds.Has(cue.Behaves | cue.Limits)
	return averts && c.saysWhy() || c.final() && c.grounds.Has(cue.Behaves) || acts && (c.grounds.Has(cue.Harms) || c.foreign())
}

// isInvariant: something must be so, or else harm follows.
func (c claim) isInvariant() bool {
	return c.role != archive.Remark && c.point.Has(cue.Binds) && c.saysWhy() && c.named && c.grounds.Has(cue.Harms|cue.Behaves)
}

// stillTrue is a clause in the present tense after one in the past.
var stillTrue = text.Pattern(`\b(?:was|were)(?:n['’]t)?\b.*(?:, but|, which| because| since|, while|, whereas) (?:(?:the|a|an|each|every) (?:\w+ ){1,2}|X+ )?` +
	`(?:only |always |never )?(?:[a-z]+[^aisu\s]s|has|doesn['’]t|cannot|can['’]t)\b`)

// outlivesItsFix: once a fault is mended, the past tense tells what was changed, and the present what was not.
func (c claim) outlivesItsFix() bool {
	return c.final() && c.named && c.passage.has(cue.Diagnoses) &&
		slices.ContainsFunc(c.passage, func(s sentence) bool { return stillTrue().MatchString(s.bare) })
}

// isCommitsReason: a commit says what happens, and not what it changes, and that this does harm.
func (c claim) isCommitsReason() bool {
	return c.role == archive.Commit && c.named && !c.has(cue.Changes) && c.has(cue.Behaves|cue.Chooses) && c.has(cue.Reasons) && c.passage.has(cue.Harms)
}

const conjunctions = `(?i)\b(?:because|since|otherwise|weil|sonst)\b|потому что|так как|иначе|因为|否则|ため|ので`

var (
	why     = text.Pattern(conjunctions)
	because = text.Pattern(conjunctions + `|, which |[—–]`) // all that a reason may follow
)

// saysWhy reports whether a sentence calls its reason one, where a dash may bring any remark.
func (s sentence) saysWhy() bool { return why().MatchString(s.bare) }

// reasoning returns the cues of what a sentence says and of the reason that it gives, which are 0 if it gives none.
func (s sentence) reasoning() (point, grounds cue.Cue) {
	const label = 3 // words before a dash that only say where
	for _, at := range because().FindAllStringIndex(s.bare, -1) {
		before := s.bare[:at[0]]
		if strings.Count(before, " ") < label && strings.ContainsAny(s.bare[at[0]:at[1]], "—–") {
			continue
		}
		return cue.OfLesson(before), cue.OfLesson(s.bare[at[0]:]) | cue.Reasons
	}
	return s.cues, 0
}
