package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// setupSteps words the episodes in which a command was waiting for another: it
// fails, something else runs, no file is edited, and then it works unchanged.
func setupSteps(o *observer) {
	for _, f := range o.Episodes {
		if o.explained[f] || f.Ending != archive.Cured || !unchanged(f) || !f.Inside || !f.Run.Works() || f.Run.Tool.Routine() {
			continue
		}
		if slices.ContainsFunc(f.Setup, func(s *episode.Step) bool { return !s.Inside || s.Run.Dynamic }) {
			continue
		}
		o.explained[f] = true
		setup := f.Setup[len(f.Setup)-1]
		c := Candidate{Need: 2, Finding: format.Finding{
			Key: format.TopicSetup.Key(f.Identity(), setup.Identity()), Kind: format.Pitfall, Confidence: verified,
			Trigger: f.Trigger, Fix: o.fix(f), Dir: setup.Where, Tags: []string{f.Run.Tool.Name},
		}}
		line := f.Line
		if f.Outside {
			// Filed under the error, it answers every session that met that error.
			c.Key, c.Supersedes = f.Key(), []format.ID{o.id(f.Key().Open())}
			if f.Setup[0].Event == setup.Event {
				c.Need = 1
			}
		} else if e, ok := diagnose.Lacking(f.Output); ok {
			line, c.Trigger = e.Line, diagnose.Signature(o.Clean(e.Line), diagnose.Port(e.Line))
		}
		if strings.Contains(f.Output, c.Fix) {
			continue // the error says as much itself
		}
		remedy := text.Code(c.Fix)
		if setup.Where != f.Where {
			remedy += " " + directory("in", setup.Where)
		}
		c.Content = o.withCause(f, fmt.Sprintf("When %s fails with %s, run %s and try again.", text.Code(brief(f.Run)), o.said(line), remedy), "")
		if target := removedFolder(o, setup); target != "" {
			at := slices.IndexFunc(f.Signs, func(s diagnose.Sign) bool { return strings.Contains(s.Line, target) })
			if at < 0 {
				continue
			}
			line = f.Signs[at].Line
			c.Key, c.Need, c.Fix, c.Trigger = format.TopicSetup.Key("remove", target), 2, "", diagnose.Signature(o.Clean(line), target)
			c.Content = o.withCause(f, fmt.Sprintf("Leftovers in %s make %s fail with %s; delete them and try again.",
				text.Code(target+"/"), text.Code(brief(f.Run)), o.said(line)), "")
		}
		c.Rank = min(1, f.Clear/clear)
		o.reportEpisode(c, f, line)
	}
}

// unchanged reports whether set-up steps alone made a command pass.
func unchanged(f *episode.Episode) bool {
	return len(f.Setup) > 0 && f.Run != nil && f.Pass.Work() == f.Work() && !f.Reargued
}

// removedFolder returns the folder whose contents an rm removed, or "". A name
// with digits or a wildcard is that of one occasion, and stands for its folder.
func removedFolder(o *observer, s *episode.Step) string {
	if s.Run.Tool.Name != "rm" {
		return ""
	}
	last, _ := o.Path(s.Dir, s.Run.Args[len(s.Run.Args)-1])
	name := path.Base(last)
	madeUp := strings.ContainsAny(name, "*0123456789") || strings.ToLower(name[1:]) != name[1:]
	if dir := path.Dir(last); madeUp && dir != "." && harm.IsRemade(dir) {
		return dir
	}
	return last
}
