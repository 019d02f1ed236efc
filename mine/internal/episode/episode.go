// Package episode finds each failure in a session and what followed it. [Read]
// lays a session out as steps, follows each failure until the same work passes,
// and picks the sentences in which its cause was given.
package episode

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Timeline is a session with its steps and episodes, both in order.
type Timeline struct {
	*transcript.Session
	Steps    []*Step
	Episodes []*Episode

	passes []pass
	spoken map[string]int // see firstSpoken
	heard  int            // how many events that has read
}

// An Episode is a step that failed, and what followed.
type Episode struct {
	*Step
	Signs []diagnose.Sign // but for those that the session's passes gave too

	diagnose.Error        // the one that it goes by
	Signature      string // of that error, which names its finding
	Trigger        string // the same, but with the port that tells one service from another
	Attested       bool   // the cause is about that error
	Outside        bool   // the error is known to lie outside the code

	Ending   archive.Ending
	Tried    []*Step // the commands that did not help
	Setup    []*Step // those that ran between its last failure and the pass
	Edits    []*Step // made between its last failure and the pass
	Pass     *Step   // the same work, passing; nil if that was not seen
	Instead  *Step   // with no Pass, a lesser or another command of the same purpose that passed
	Reargued bool    // Pass has other words than the failed command, and they may be the cure
	Repair   *Repair // how Pass differs from the failed command, if that has a name
	Harm     harm.Kind
	Cause    []Sentence
	Clear    int         // how well Cause explains it, from 0 to 9
	Claims   []format.ID // the findings that rules would make of it

	last      *Step // the latest that failed in the same way
	overtaken bool  // the same work went on to fail in another way
	past      *Step // the first that got past the error, only to find fault with the code
}

// Read returns the timeline of a session.
func Read(s *transcript.Session) *Timeline {
	t := &Timeline{Session: s, Steps: stepsOf(s)}
	t.notePasses()
	repeats := map[*Step]bool{}
	for _, step := range t.Steps {
		samePatch := len(t.Episodes) > 0 && step.At != "" && step.Run == nil && t.Episodes[len(t.Episodes)-1].At == step.At
		if len(step.signs) == 0 || repeats[step] || step.Probes() || samePatch {
			continue
		}
		e := &Episode{Step: step, Signs: step.signs, last: step}
		t.name(e)
		t.follow(e, repeats)
		t.explain(e)
		t.rename(e)
		if t.inProgress(e) {
			e.Ending = archive.InProgress
		}
		t.Episodes = append(t.Episodes, e)
	}
	return t
}

// Calls returns how many the episode took, or 0 if it has no end.
func (e *Episode) Calls() int {
	if e.Pass == nil {
		return 0
	}
	return e.Pass.call - e.call
}

// Has reports whether the episode has a sign of any of the kinds.
func (e *Episode) Has(kinds ...diagnose.SignKind) bool {
	return slices.ContainsFunc(e.Signs, func(s diagnose.Sign) bool { return slices.Contains(kinds, s.Kind) })
}

// said returns the lines of its signs.
func (e *Episode) said() string {
	var lines []string
	for _, sign := range e.Signs {
		lines = append(lines, sign.Line)
	}
	return strings.Join(lines, "\n")
}

// Clean makes text from the session fit to store. Use it on a piece of
// transcript before reshaping it, since rules for secrets go by shape.
func (t *Timeline) Clean(raw string) string {
	return redact.String(t.Redact(t.Relative(raw)))
}
