package index

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// A history is what a failure's precedents have to tell. Either precedent may be nil.
type history struct {
	cause, cure *precedent
	about       *precedent // the one that it is told of; see [history.beyond]
	tried       []string
	authors     map[*precedent]string // who shared the cause and the cure, if they are from another clone
	failed      []string              // of those, the ones that once worked
}

// historyOf returns what a failure's precedents have to tell, or nil if that is nothing.
func (ix *Index) historyOf(ctx context.Context, found []precedent) (*history, error) {
	if len(found) == 0 {
		return nil, nil
	}
	found, err := ix.current(ctx, found)
	if err != nil {
		return nil, err
	}
	h := &history{cure: bestCure(found)}
	for i := range found {
		p := &found[i]
		if len(p.Cause) > 0 && (h.cause == nil || h.explains(p) > h.explains(h.cause)) {
			h.cause = p
		}
		if inVain(p, found[:i]) && (h.cure == nil || !slices.Contains(h.cure.Worked, p.Worked[0])) {
			h.failed = append(h.failed, p.Worked[0])
		}
	}
	// One output may hold several failures, each with a history of its own.
	if h.cause != nil && h.cure != nil && len(h.cure.Worked) == 0 && !oneFailure(h.cause, h.cure) {
		h.cure = nil
	}
	for _, p := range found {
		for _, command := range p.Tried {
			const most = 2
			helped := h.cure != nil && slices.ContainsFunc(h.cure.Worked, func(worked string) bool { return opening(worked) == opening(command) })
			if len(h.tried) < most && !helped && !slices.Contains(h.tried, command) {
				h.tried = append(h.tried, command)
			}
		}
	}
	// That it once passed by itself, or after some edit, helps nobody without the reason.
	if h.cause == nil && (h.cure == nil || !speaksForItself(h.cure, found)) {
		return nil, nil
	}
	h.authors = map[*precedent]string{h.cause: ix.authorOf(h.cause), h.cure: ix.authorOf(h.cure)}
	return h, nil
}

func (ix *Index) authorOf(p *precedent) string {
	if p == nil || ix.conversations.archive.Owns(p.place.Owner) {
		return ""
	}
	if c := ix.conversations.read(p.place.Owner, p.place.Turn); c != nil {
		return c.Author
	}
	return ""
}

// dated says when a precedent was, and whose, if it is from another clone.
func (h *history) dated(p *precedent) string {
	if author := h.authors[p]; author != "" {
		return fmt.Sprintf("%s, in a session shared by %s", format.DateOf(p.when), author)
	}
	return string(format.DateOf(p.when))
}

func oneFailure(a, b *precedent) bool {
	return slices.ContainsFunc(a.Signs, func(s diagnose.Sign) bool { return s.Shape == b.Signs[0].Shape })
}

// opening returns the first words of a command, which say what it runs.
func opening(command string) string {
	words := strings.Fields(command)
	return strings.Join(words[:min(len(words), 3)], " ")
}

// speaksForItself reports whether the way past a failure is worth telling without its cause.
func speaksForItself(cure *precedent, all []precedent) bool {
	reruns := slices.DeleteFunc(slices.Clone(all), func(p precedent) bool { return p.Ending != archive.Rerun })
	return len(cure.Worked) > 0 || cure.Ending == archive.Evaded || len(reruns) > 1 || cure.Instead != ""
}

// explains weighs a precedent's cause. One that led to the cure was borne out.
func (h *history) explains(p *precedent) float64 {
	const borneOut = 2
	worth := float64(p.Clear + 1)
	if p == h.cure {
		worth += borneOut
	}
	return worth * p.likeness
}

// current drops the precedents that were only put up with, once the failure was
// mended or its command has kept passing. What fails now is then no known failure.
func (ix *Index) current(ctx context.Context, found []precedent) ([]precedent, error) {
	const keepsPassing = 3 // sessions
	latest := found[0]
	var passes []sighting
	err := ix.read(ctx, func() (err error) {
		passes, err = ix.conversations.sightings(workShelf(latest.Work), keepsPassing, func(session string) bool { return session != latest.place.Owner })
		return err
	})
	passing := len(passes) == keepsPassing && passes[keepsPassing-1].when < whenOf(latest.when)
	if passing || latest.Ending == archive.Mended {
		found = slices.DeleteFunc(found, func(p precedent) bool {
			return p.Ending == archive.Left && (p.Has(diagnose.TestSign) || p.Has(diagnose.CodeSign))
		})
	}
	return found, err
}

// bestCure returns the precedent whose way past the failure has the best record,
// or nil. One that was later tried in vain has lost its place, until it works again.
func bestCure(found []precedent) (best *precedent) {
	most := 0.0
	for i := range found {
		p := &found[i]
		if p.Remedy() == "" || inVain(p, found[:i]) {
			continue
		}
		worth := float64(worthOf(p.Episode))
		for _, other := range found {
			if len(p.Worked) > 0 && slices.Equal(other.Worked, p.Worked) {
				worth += 2
			}
		}
		if !p.Passed() {
			worth = 0.5 // only for want of a safe one
		}
		if worth *= p.likeness; worth > most {
			best, most = p, worth
		}
	}
	return best
}

// inVain reports whether a later episode ran the first command of a cure and still failed.
func inVain(p *precedent, later []precedent) bool {
	return len(p.Worked) > 0 && slices.ContainsFunc(later, func(other precedent) bool {
		changed := len(p.Worked) == 1 && other.Command == p.Worked[0] && other.Command != p.Command
		return slices.Contains(other.Tried, p.Worked[0]) || changed
	})
}

// refutes reports whether a cure that a rule found has since been run in vain, and has not worked again.
func (h *history) refutes(f *Finding) bool {
	return f.Miner.IsRule() && slices.Contains(h.failed, f.Fix)
}

// beyond drops from the history what the findings that answer the same failure say, and reports whether anything is left.
func (h *history) beyond(findings []*Finding) bool {
	h.about = cmp.Or(h.cure, h.cause)
	// An agent's mere word takes nothing away from what a session showed.
	findings = slices.DeleteFunc(slices.Clone(findings), func(f *Finding) bool { return f.Unverified })
	advice, cured := "", false
	for _, f := range findings {
		advice += f.Advice()
		cured = cured || f.Fix != ""
		// What a person has written or reworded stands.
		if !f.Miner.IsRule() && slices.Contains(h.about.Claims, f.ID) {
			return false
		}
	}
	if len(findings) == 0 {
		return true
	}
	// Where one changed command is the whole cure, its reason is worth no more lines.
	plain := cured && len(h.about.Worked) == 1
	if h.cause != nil && (plain || slices.ContainsFunc(h.cause.Cause, func(m archive.Message) bool { return strings.Contains(advice, m.Text) })) {
		h.cause = nil
	}
	if h.cure != nil && (cured || len(h.cure.Worked) == 0 || strings.Contains(advice, h.cure.Worked[0])) {
		h.cure = nil
	}
	return h.cause != nil || h.cure != nil || len(h.tried) > 0 && !plain
}

// id is the same whenever the same history is told.
func (h *history) id() format.ID {
	return format.SliceID(format.Result, format.Project, h.about.place.term()+h.about.Error)
}

// account words the history. Every part of it is dated, and a cause is its speaker's.
func (h *history) account(forgotten *format.Phrases) string {
	parts := []string{fmt.Sprintf("On %s, %s", h.dated(h.about), h.about.Problem())}
	switch {
	case h.cause == h.about:
		parts = append(parts, "Then "+h.cause.Account())
	case h.cause != nil:
		parts = append(parts, fmt.Sprintf("Of the same failure on %s, %s", h.dated(h.cause), h.cause.Account()))
	}
	if h.cure != nil {
		parts = append(parts, h.cure.Remedy())
	}
	parts = append(parts, archive.Detours(h.tried))
	return forgotten.Withhold(strings.TrimSpace(strings.Join(parts, " ")))
}
