package excerpt

import (
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// addFailures takes each error that is more than a fault of the work in hand, with its cause and its cure.
func (x *Excerpt) addFailures(talk []*message, history History) {
	const enoughReadings = 3
	t := episode.Read(x.session)
	rules.Observe(t) // it names the claims by which the records count a failure
	for _, e := range t.Episodes {
		met, read := history(e.Claims)
		if e.Ending == archive.InProgress || !e.Inside || read >= enoughReadings || !x.open(e.Position()) {
			continue
		}
		lines := x.failed(t, e, met)
		for _, cause := range e.Cause {
			for _, m := range talk {
				if &x.session.Events[m.Index] == cause.Event {
					lines = append(lines, m.holding(t.Clean(cause.Words)))
				}
			}
		}
		x.add(e.Signature, failureWorth(e, met), append(lines, x.cured(t, e)...)...)
	}
}

func failureWorth(e *episode.Episode, met int) float64 {
	const costly, mostRepeats = 5, 3
	worth := 1 + float64(e.Clear)/3 + float64(min(max(0, met-1), mostRepeats))
	for _, holds := range []bool{e.Outside, e.Ending == archive.Cured || e.Ending == archive.Permitted, e.Calls() >= costly} {
		if holds {
			worth++
		}
	}
	if e.Run == nil { // the agent's own tool, which says nothing of the project
		worth -= 3
	}
	return worth
}

func (x *Excerpt) failed(t *episode.Timeline, e *episode.Episode, met int) []*line {
	const mostSigns, longest = 2, 200
	entry := x.entryOf(e.Step)
	label := "FAILED $"
	if met > 1 {
		label = fmt.Sprintf("FAILED in %d sessions $", met)
	}
	lines := []*line{{entry, 0, label, t.Typed(e.Step)}}
	shown := []string{e.Line}
	for _, sign := range e.Signs {
		if len(shown) < mostSigns && sign.Line != e.Line {
			shown = append(shown, sign.Line)
		}
	}
	for n, row := range shown {
		lines = append(lines, &line{entry, n + 1, "  |", text.Clip(text.OneLine(t.Clean(row)), longest)})
	}
	return lines
}

// cured shows what came between a failure and its pass. A cure that did harm, or that a page may have given, is none.
func (x *Excerpt) cured(t *episode.Timeline, e *episode.Episode) (lines []*line) {
	const afterAll = 1 << 20 // a step may share its event with the failure
	switch e.Ending {
	case archive.Mended:
		lines = append(lines, &line{x.entryOf(e.Pass), afterAll, "PASSED after edits to", text.OneLine(strings.Join(t.Kept(e).Edited, ", "))})
	case archive.Cured, archive.Permitted, archive.Rerun:
		for _, s := range e.Setup {
			lines = append(lines, &line{x.entryOf(s), afterAll, "$", t.Typed(s)})
		}
		label := "PASSED $"
		if e.Ending == archive.Permitted {
			label = "PASSED outside the sandbox $"
		}
		lines = append(lines, &line{x.entryOf(e.Pass), afterAll, label, t.Typed(e.Pass)})
	}
	return lines
}

func (x *Excerpt) entryOf(s *episode.Step) *condense.Entry {
	return &condense.Entry{Index: s.Position(), Said: condense.Clean(x.session, s.Command), Output: condense.Clean(x.session, s.Output)}
}
