package index

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// sameTool reports whether an episode is not of another kind of call. A shell
// command's error may be the same whatever runs it; a tool's is its own.
func (r *recognition) sameTool(e *archive.Episode) bool {
	if r.call.Tool == "" {
		return e.Tool != "" || r.call.Command == ""
	}
	return e.Tool == "" && isProse(e.Path) == isProse(r.call.Path)
}

var proseEndings = text.Words(".md .mdx .txt .rst .adoc")

// isProse tells documents from code, which are laid out by other rules.
func isProse(file string) bool { return proseEndings[path.Ext(file)] }

// likeness says how surely an episode is of the failure in hand, and is 0 if it is not.
func (r *recognition) likeness(e *archive.Episode) (float64, error) {
	const telling, byAnchor, bySort = 5, 0.8, 0.5 // words, and likenesses
	o, err := r.agreement(e)
	anchored := slices.ContainsFunc(e.Anchors, func(name string) bool { return strings.Contains(r.call.Output, name) })
	share := float64(o.shared) / float64(max(1, min(o.now, o.then)))
	if len(e.Anchors) > 0 && !anchored { // what it was about is not here, so little else may differ
		share = float64(o.shared) / float64(max(1, o.now, o.then))
	}
	// A few words are no proof beside a fault of the code's own, or from another program.
	doubted := r.faultsCode() || r.failure.Run != nil && !r.sameProgram(e) || len(e.Anchors) > 0 && !anchored
	switch {
	case err != nil || o.misuse && !r.sameProgram(e):
		return 0, err
	case o.misuse:
		return 1, nil
	case o.sameTests > 0 && (o.alike || !e.Attested || o.then == 0): // and not for another reason
		return o.ofTests(), nil
	case o.chief && share >= 0.5 && (!doubted || o.shared >= telling):
		return min(1, share, o.ofTests()), nil
	case anchored && o.alike, o.chief && e.Attested && len(e.Anchors) == 0 && o.shared >= telling:
		return byAnchor, nil
	case o.alike && len(e.Anchors) == 0 && (r.sameLaunch(e) || diagnose.Environmental(e.Error) && r.sameProgram(e)):
		return bySort, nil
	}
	return 0, nil
}

// An agreement is what the signs of an episode have in common with those of the failure in hand.
type agreement struct {
	now, then, shared int // weights

	tests, sameTests int // the episode's, and those of them that fail now

	misuse bool // the same word was refused
	chief  bool // the error that the episode goes by is shared; the rest may come with any failure
	alike  bool // that error is shared, or one is worded alike
}

// ofTests is below 1 if the episode had other failed tests, which its cause may be about.
func (o agreement) ofTests() float64 { return float64(o.sameTests+2) / float64(o.tests+2) }

func (r *recognition) agreement(e *archive.Episode) (o agreement, err error) {
	const particular = 10 // words; a shorter message may be a footer that comes with every failure
	now, messages := r.marks, 0
	for _, sign := range r.failure.Signs {
		if isMessage(sign) {
			o.now += sign.Weight()
		}
	}
	for _, sign := range e.Signs {
		harmless, err := r.harmless(sign)
		if err != nil {
			return o, err
		}
		if harmless {
			continue
		}
		marks := sign.Marks()
		// A compiler's complaint about another file is another fault, unless a command cured it.
		same := now[marks.Whole] || now[marks.Core] && (sign.Kind != diagnose.CodeSign || len(e.Worked) > 0)
		o.misuse = o.misuse || same && sign.Kind == diagnose.MisuseSign
		if sign.Kind == diagnose.TestSign {
			o.tests++
		}
		if sign.Kind == diagnose.TestSign && same {
			o.sameTests++
		}
		if !isMessage(sign) {
			continue
		}
		if same {
			o.shared += sign.Weight()
		}
		messages++
		o.chief = o.chief || same && (messages == 1 || messages == 2 && sign.Weight() >= particular)
		o.alike = o.alike || o.chief || now[marks.Sort]
		o.then += sign.Weight()
	}
	return o, nil
}

func isMessage(s diagnose.Sign) bool {
	return s.Kind == diagnose.ErrorSign || s.Kind == diagnose.CodeSign
}

func (r *recognition) faultsCode() bool {
	return slices.ContainsFunc(r.failure.Signs, func(s diagnose.Sign) bool { return s.Kind == diagnose.TestSign || s.Kind == diagnose.CodeSign })
}

// sameProgram reports whether it was the same program that refused a word, as far as can be told.
func (r *recognition) sameProgram(e *archive.Episode) bool {
	if r.failure.Run == nil {
		return !strings.Contains(r.call.Output, "Usage: ") || strings.Contains(r.call.Output, e.Tool) || strings.Contains(r.call.Output, firstWord(e.Command))
	}
	named := slices.Contains(strings.FieldsFunc(r.call.Command, func(c rune) bool { return strings.ContainsRune(" \t\n\"'`;&|(", c) }), e.Tool)
	return named || r.failure.Run.Tool.Name == e.Tool || path.Base(r.failure.Run.Args[0]) == firstWord(e.Command)
}

// sameLaunch reports whether an episode began with the same program and was
// cured by starting it in another way, which does not depend on the names in the error.
func (r *recognition) sameLaunch(e *archive.Episode) bool {
	relaunched := e.Ending == archive.Cured && len(e.Worked) == 1 && firstWord(e.Worked[0]) != firstWord(e.Command)
	return relaunched && r.failure.Run != nil && path.Base(r.failure.Run.Args[0]) == firstWord(e.Command)
}

func firstWord(command string) string {
	word, _, _ := strings.Cut(command, " ")
	return path.Base(word)
}
