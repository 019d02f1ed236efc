package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// linterRules learns the rules that keep firing, with an edit that satisfied each.
func linterRules(o *observer) {
	var previous *episode.Step
	for _, s := range o.Steps {
		if !lints(s) || previous != nil && previous.Event == s.Event {
			continue
		}
		previous = s
		diagnostics := diagnose.Diagnostics(s.Output)
		best := map[string]int{} // how well each rule has been described from this output
		for _, d := range diagnostics {
			if toolchain.IsUnfinished(d.Rule) || toolchain.IsUnfinished(d.Linter) || best[d.Rule] > 1 {
				continue
			}
			// A warning that fails nothing and that nobody mends is not a convention.
			edit := o.satisfyingEdit(s, d)
			if edit == "" && (best[d.Rule] > 0 || d.Warning && (s.Run.Purpose == toolchain.Build || !strings.Contains(s.Output, "rror") && s.Passed())) {
				continue
			}
			d.Message = o.Clean(d.Message)
			c := describeLint(d, edit)
			best[d.Rule] = 1 + min(len(edit), 1)
			o.report(c, s.Event, d.Line)
		}
	}
}

func lints(s *episode.Step) bool {
	if s.Run == nil || !s.Inside || s.Run.Filter || slices.Contains(s.Run.Args, "--no-config") || strings.Contains(s.Run.String(), "/tmp/") {
		return false
	}
	switch s.Run.Purpose {
	case toolchain.Lint, toolchain.LintFix, toolchain.Check:
		return true
	case toolchain.Typecheck, toolchain.Build: // many compilers run analysers, or take warnings for errors
		if s.Run.Tool.Task == "" {
			return s.Run.Tool.Name != "go" && (s.Failed() || s.Run.Purpose == toolchain.Typecheck || s.Run.Tool.Name == "dotnet")
		}
	}
	return s.Failed() && (s.Run.Tool.Head() == "git commit" || s.Run.Tool.Task != "" && s.Run.Verdict.Code)
}

func describeLint(d toolchain.Diagnostic, edit string) Candidate {
	c := Candidate{Need: 2, Share: 0.015, Finding: format.Finding{
		Key: format.TopicLint.Key(d.Rule), Kind: format.Convention, Confidence: repeated, Trigger: diagnose.Signature(d.Message, ""), Fix: edit,
		Tags: []string{"lint", d.Rule},
	}}
	name := text.Code(d.Rule)
	if d.Linter != "" {
		name, c.Tags = name+" of "+d.Linter, append(c.Tags, d.Linter)
	}
	if !strings.Contains(d.Message, d.Rule) {
		c.Trigger += " (" + d.Rule + ")"
	}
	if g := toolchain.BannedName.Match(d.Message); g != nil {
		c.Key, c.Kind, c.Share = format.TopicLint.Key(d.Rule, g[1]), format.AntiPattern, 0
	}
	c.Match, c.Globs = lintMatch(d)
	c.Content = fmt.Sprintf("Lint rule %s keeps firing, as in: %s.", name, strings.TrimSuffix(text.Clip(strings.TrimPrefix(d.Message, d.Rule+": "), 200), "."))
	// An edit that obeys the rule teaches more than one that silences it, and a ban is not to be silenced.
	switch {
	case edit != "" && !diagnose.Silences(edit):
		c.Rank = 2
	case c.Kind == format.AntiPattern:
		c.Fix = ""
	case edit != "":
		c.Rank, c.Share = 1, 0.02
	default: // the message alone is no more than the linter will say
		c.Share = 0.03
	}
	return c
}

// satisfyingEdit returns, as a small diff, an edit that changed the offending
// line and after which the linter no longer reported the rule in that file.
func (o *observer) satisfyingEdit(s *episode.Step, d toolchain.Diagnostic) (diff string) {
	const within = 25
	edits := 0
	for _, next := range o.After(s, within) {
		if next.Edits() && d.File != "" && strings.HasSuffix("/"+next.Where, "/"+strings.TrimLeft(o.Relative(d.File), "./")) {
			edits++
			if d.Source == "" || strings.Contains(next.Old, d.Source) {
				diff = cmp.Or(diff, smallDiff(o.Clean(next.Old), o.Clean(next.New), o.Clean(d.Source)))
			}
		}
		if edits > 0 && lints(next) && next.Run.Result != diagnose.Unclear {
			again := slices.ContainsFunc(diagnose.Diagnostics(next.Output), func(later toolchain.Diagnostic) bool {
				return later.Rule == d.Rule && later.File == d.File || later.Rule == "typecheck"
			})
			// Without the offending line to go by, only a lone edit can be the one.
			if again || d.Source == "" && edits > 1 {
				return ""
			}
			return diff
		}
	}
	return ""
}

// smallDiff returns the changed lines with - and + before them, or "" if there
// are too many to take in at a glance or the offending line is not among them.
func smallDiff(before, after, offending string) string {
	const maxLines, maxBytes = 5, 240
	differ := diffmatchpatch.New()
	a, b, table := differ.DiffLinesToChars(strings.TrimSuffix(before, "\n")+"\n", strings.TrimSuffix(after, "\n")+"\n")
	var changed []string
	for _, piece := range differ.DiffCharsToLines(differ.DiffMain(a, b, false), table) {
		sign := map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "- ", diffmatchpatch.DiffInsert: "+ "}[piece.Type]
		for line := range strings.Lines(piece.Text) {
			if line = strings.TrimSpace(line); sign != "" && line != "" {
				changed = append(changed, sign+line)
			}
		}
	}
	diff := strings.Join(changed, "\n")
	if len(changed) > maxLines || len(diff) > maxBytes || !strings.Contains(diff, offending) || !strings.Contains("\n"+diff, "\n+ ") {
		return ""
	}
	return diff
}
