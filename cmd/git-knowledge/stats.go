package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type statsCmd struct {
	Since dateFlag `placeholder:"DATE" help:"Only from this day on: 2026-01-31, or an age such as 7d, 2w or 6m."`
	Until dateFlag `placeholder:"DATE" help:"Only up to this day."`
	Limit int      `short:"n" default:"5" help:"The most failures or findings in each list."`
}

func (c *statsCmd) Validate() error {
	if c.Limit < 1 {
		return errors.New("--limit must be at least 1")
	}
	return (&filterFlags{Since: c.Since, Until: c.Until}).AfterApply()
}

func (c *statsCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	ix, _, err := openIndex(ctx, store, new(filterFlags), out)
	if err != nil {
		return err
	}
	defer out.closeIndex(ix)
	report, err := stats.Of(ctx, store, ix, stats.Period{Since: format.Date(c.Since), Until: format.Date(c.Until)}, out.progress("Counting"))
	if err != nil {
		return err
	}
	return out.result(report, func() {
		if ix.Empty() {
			out.note(emptyStore)
			return
		}
		page := statsPage{out, report, c}
		page.repeats()
		page.handed()
		page.cures()
		page.unused()
	})
}

type statsPage struct {
	*printer
	*stats.Report
	*statsCmd
}

func (p statsPage) heading(title string) { p.line("\n%s", p.paint(bold, title)) }

func (p statsPage) say(layout string, args ...any) {
	p.line("%s", p.wrap(fmt.Sprintf(layout, args...), 0))
}

// aside prints a remark below a table.
func (p statsPage) aside(layout string, args ...any) {
	p.line("  %s", p.paint(faint, p.wrap(fmt.Sprintf(layout, args...), 2)))
}

// more says how to see the rest of a list.
func (p statsPage) more(all int) {
	if all > p.Limit {
		p.aside("and %d more; `git knowledge stats -n %d` lists them.", all-p.Limit, all)
	}
}

func (p statsPage) repeats() {
	span := text.Count(p.Sessions, "session")
	if p.First != "" {
		span += ", " + strings.Join(slices.Compact([]string{string(p.First), string(p.Last)}), " to ")
	}
	p.line("%s %s", p.paint(bold, "Failures that came back"), p.paint(faint, "("+span+")"))
	r := p.Repeated
	if r.Repeats == 0 {
		p.say("No session met a failure that an earlier one had met.")
		return
	}
	p.say("%s%s", p.Headline(), solved(r))
	p.line("")
	p.weekly([]string{"Sessions", "Repeats", "Minutes", "Steps"}, func(w *stats.Week) (int, []string) {
		if w.Sessions+w.Repeats == 0 {
			return 0, nil
		}
		return w.Steps, []string{strconv.Itoa(w.Sessions), strconv.Itoa(w.Repeats), w.Minutes(), strconv.Itoa(w.Steps)}
	})
	p.line("")
	var rows [][]string
	for _, f := range p.Failures[:min(len(p.Failures), p.Limit)] {
		history := "In " + text.Count(f.Sessions, "later session")
		if f.Last != "" {
			history += ", last on " + string(f.Last)
		}
		if f.Warned > 0 {
			history += fmt.Sprintf("; met by %d of the %s warned of it", f.MetAnyway, text.Count(f.Warned, "session"))
		}
		rows = append(rows, []string{f.Minutes(), strconv.Itoa(f.Steps), p.subject(f.Subject, format.MaxContent) + "\n" + p.paint(faint, history+".")})
	}
	p.table([]string{"Minutes", "Steps", "The costliest"}, rows)
	p.more(len(p.Failures))
	p.line("")
	notes := "Steps and minutes are estimates: all from a failure until the same work passed, or else the failed call alone."
	if r.Untimed > 0 {
		notes += fmt.Sprintf(" The sessions of %s are not in this clone's archive, so each counts as one step and no time.", text.Count(r.Untimed, "repeat"))
	}
	if r.Slips.Repeats > 0 {
		notes += fmt.Sprintf(" Left out: %s with agents' own tools for files, %s.", text.Count(r.Slips.Repeats, "repeated slip"), r.Slips.Estimate())
	}
	p.aside("%s", notes)
}

func solved(r stats.Repeated) string {
	switch r.Solved {
	case 0:
		return ""
	case r.Repeats:
		return " An earlier session had already found what works."
	}
	return fmt.Sprintf(" For %d of those %d, an earlier session had already found what works.", r.Solved, r.Repeats)
}

// reminder is how much of a finding a long list gives.
const reminder = 120

// subject gives a failure's finding, or else what failed and what worked.
func (p statsPage) subject(s stats.Subject, longest int) string {
	if s.ID != "" {
		return p.finding(s.ID, s.Content, longest)
	}
	return safe(s.Problem() + " " + s.Remedy())
}

func (p statsPage) finding(id format.ID, content string, longest int) string {
	return p.paint(yellow, string(id[:shortID])) + " " + text.Clip(safe(content), longest)
}

// weekly prints the weeks for which row gives figures, with a bar for the last figure.
func (p statsPage) weekly(headings []string, row func(*stats.Week) (bar int, figures []string)) {
	const usual = 12
	var rows [][]string
	var bars []int
	for _, w := range p.Weeks {
		if bar, figures := row(w); figures != nil {
			rows, bars = append(rows, append([]string{string(w.Monday)}, figures...)), append(bars, bar)
		}
	}
	earlier := 0
	if p.Since == "" {
		earlier = max(0, len(rows)-usual)
	}
	greatest, indent := slices.Max(append(bars[earlier:], 1)), len("  2006-01-02  "+strings.Join(headings, "  ")+"    ")
	for i := range rows {
		rows[i] = append(rows[i], p.bar(bars[i], greatest, indent))
	}
	p.table(slices.Concat([]string{"<Week of"}, headings, []string{""}), rows[earlier:])
	if earlier > 0 {
		p.aside("and %s; `--since %s` shows them.", text.Count(earlier, "earlier week"), rows[0][0])
	}
}

var occasions = map[ledger.Occasion]string{
	ledger.Briefing: "a briefing", ledger.Task: "what bears on a task", ledger.File: "what is known of a file",
	ledger.Failure: "an answer to a failure", ledger.Lookup: "what the agent looked up", ledger.Reminder: "a reminder",
}

func (p statsPage) handed() {
	h := p.Handed
	p.heading("Handed to agents")
	switch {
	case h.Times == 0 && p.Since+p.Until != "":
		p.say("Nothing in this period.")
		return
	case h.Times == 0:
		p.say("Nothing yet in this clone. `git knowledge status` shows which agents are wired up, and `init --agent NAME` adds one.")
		return
	}
	p.say("This clone has answered %s since %s, last at %s. That added about %s, estimated at three bytes each.",
		stats.Times(h.Times), format.DateOf(h.First), h.Last.Format("2006-01-02 15:04 UTC"), text.Count(h.Tokens, "token"))
	p.line("")
	p.weekly([]string{"Times", "Tokens"}, func(w *stats.Week) (int, []string) {
		if w.Handed == 0 {
			return 0, nil
		}
		return w.Tokens, []string{strconv.Itoa(w.Handed), strconv.Itoa(w.Tokens)}
	})
	p.line("")
	var rows [][]string
	for _, s := range h.By {
		rows = append(rows, []string{strconv.Itoa(s.Times), strconv.Itoa(s.Tokens), safe(string(s.Via)), occasions[s.Occasion]})
	}
	p.table([]string{"Times", "Tokens", "<By", "What"}, rows)
	rows = nil
	used := slices.DeleteFunc(slices.Clone(p.Findings), func(u *stats.Use) bool { return u.Times == 0 })
	for _, u := range used[:min(len(used), p.Limit)] {
		rows = append(rows, []string{strconv.Itoa(u.Times), string(u.Last), p.finding(u.ID, u.Content, reminder)})
	}
	if rows != nil {
		p.line("")
	}
	p.table([]string{"Times", "<Last", "The findings handed over most"}, rows)
	p.more(len(used))
}

func (p statsPage) cures() {
	c := p.Cures
	if c.Told+c.CauseOnly == 0 {
		return
	}
	p.heading("What followed a cure")
	var rows [][]string
	for _, outcome := range []struct {
		times int
		words string
	}{
		{c.Worked, "followed, and it worked"}, {c.InVain, "followed in vain"}, {c.OtherWay, "the agent got past it in another way"},
		{c.Left, "neither followed nor got past"}, {c.Unknown, "no mined log shows what followed"}, {c.CauseOnly, "the answer named no command to follow"},
	} {
		if outcome.times > 0 {
			rows = append(rows, []string{strconv.Itoa(outcome.times), outcome.words})
		}
	}
	p.table([]string{"Times", "Outcome"}, rows)
	rows = nil
	for _, cure := range c.By[:min(len(c.By), p.Limit)] {
		rows = append(rows, []string{strconv.Itoa(cure.Told), strconv.Itoa(cure.Worked), strconv.Itoa(cure.InVain), p.subject(cure.Subject, reminder)})
	}
	if rows != nil {
		p.line("")
	}
	p.table([]string{"Told", "Worked", "In vain", "Failure"}, rows)
	p.more(len(c.By))
	if c.Worked > 0 {
		p.line("")
		p.aside("The logs show what the agent ran next, not whether it would have done so untold.")
	}
}

func (p statsPage) unused() {
	unused := slices.DeleteFunc(slices.Clone(p.Findings), func(u *stats.Use) bool { return u.Times > 0 })
	if p.Handed.Times == 0 || len(unused) == 0 {
		return
	}
	p.heading("Never handed over")
	p.say("%d of %s. One about a file or an error waits until that comes up; `git knowledge forget ID` drops one that is of no use.", len(unused), text.Count(len(p.Findings), "finding"))
	for _, u := range unused[:min(len(unused), p.Limit)] {
		line := p.finding(u.ID, u.Content, reminder)
		if u.Held != "" {
			line += " " + p.paint(faint, "["+safe(u.Held)+"]")
		}
		p.line("  %s", p.wrap(line, shortID+3))
	}
	p.more(len(unused))
}

// printPaidTwice says in three lines what the sessions of a first run paid for more than once.
func printPaidTwice(out *printer, report *stats.Report) {
	if report == nil || len(report.Failures) == 0 {
		return
	}
	commonest := slices.MaxFunc(report.Failures, func(a, b *stats.Failure) int { return a.Repeats - b.Repeats })
	last := "`git knowledge stats` has the rest."
	if r := report.Repeated; r.Solved > 0 {
		last = text.Sentence(stats.Times(r.Solved)+", an earlier session had already found what works") + " " + last
	}
	out.line("\n%s", out.paint(bold, out.wrap(report.Headline(), 0)))
	out.line("%s", out.wrap(safe(fmt.Sprintf("This one came back %s: %s", stats.Times(commonest.Repeats), commonest.Problem())), 0))
	out.line("%s", out.wrap(last, 0))
}
