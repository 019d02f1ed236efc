package index

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Advice returns a finding's content with what it does not say itself: the fix,
// how far to trust it, and the present names of its files.
func (f *Finding) Advice() string { return f.worded(f.Fix) }

// Summary is [Finding.Advice] without a fix that a rule found. That is a sample
// of what the content says, worth its length only once the error is met.
func (f *Finding) Summary() string {
	if f.Miner.IsRule() {
		return f.worded("")
	}
	return f.Advice()
}

func (f *Finding) worded(fix string) string {
	s := f.Content
	fix = strings.TrimSpace(text.Clip(fix, format.MaxContent))
	var more []string
	if f.Unverified {
		more = append(more, "This is an agent's unverified note.")
	}
	if !strings.Contains(s, fix) && !strings.Contains(s, " What worked: ") {
		more = append(more, f.fixLabel())
		for line := range strings.Lines(fix) {
			if strings.TrimSpace(line) != "" {
				more = append(more, text.Code(line))
			}
		}
	}
	if kind := f.Harm(); kind != "" {
		more = append(more, "(Caution: that means "+string(kind)+", so ask first.)")
	}
	if ended := strings.ContainsAny(s[len(s)-1:], ".!?") || strings.HasSuffix(s, "”"); !ended && len(more) > 0 {
		s += "."
	}
	s = strings.Join(append([]string{s}, more...), " ")
	for _, p := range slices.Sorted(maps.Keys(f.Renamed)) {
		s += fmt.Sprintf(" (%s is now %s)", text.Code(p), text.Code(f.Renamed[p]))
	}
	return s
}

func (f *Finding) fixLabel() string {
	if f.Unverified || f.Harm() != "" {
		return "It suggests:"
	}
	return "What worked:"
}

// Harm returns the harm that a finding's fix does. A rule's was judged in its
// session, beside the command that failed, and a person's is their own choice.
func (f *Finding) Harm() harm.Kind {
	if f.Fix == "" || f.Miner.IsRule() || f.Miner == format.PersonMiner {
		return ""
	}
	return harm.OfFix(f.Fix, f.Trigger)
}

// Account puts a passage in a few sentences.
func (r Result) Account() string {
	const request = 120
	s := fmt.Sprintf("On %s, in turn %d%s, ", r.Date, r.Turn, archive.Credit(r.Author))
	if r.Request != "" {
		s += fmt.Sprintf("for %q, ", text.Clip(r.Request, request))
	}
	s += r.speaker() + ": " + r.Content
	if r.Answer != "" {
		s += fmt.Sprintf(" (answered with %q)", r.Answer)
	}
	if len(r.Commits) > 0 {
		s += fmt.Sprintf(" (commit %.8s)", r.Commits[len(r.Commits)-1])
	}
	if len(r.ChangedSince) > 0 {
		s += " (changed since: " + strings.Join(r.ChangedSince, ", ") + ")"
	}
	if later := r.OverruledBy; later != nil {
		s += fmt.Sprintf(" (overruled on %s by [%s], turn %d)", later.Date, later.Session, later.Turn)
	}
	return s
}

func (p *Passage) speaker() string {
	switch p.Role {
	case archive.Prompt:
		return "the person said"
	case archive.Choice:
		return "the person chose"
	case archive.Plan:
		return "the plan said"
	case archive.Report:
		return "a subagent reported"
	case archive.Commit:
		return "the commit message said"
	case archive.Failure:
		return "a command failed"
	case "":
		return "the steps were"
	}
	return "the agent said"
}
