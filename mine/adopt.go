package mine

import (
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A stray is a family of logs that started in no repository that is on this
// machine now, or in a folder above ours. Only its work tells whose it is.
type stray struct {
	logs     []logfile.Log
	verdicts []extract.Verdict // of its sessions
}

// adopt reads the strays that are new or have changed, and makes ours those that are.
func (c *logCache) adopt(ctx context.Context, project *extract.Project, files []logfile.File, found []listedFile) {
	var logs []logfile.Log
	for i, l := range found {
		if l.entry != nil {
			logs = append(logs, l.entry.parts(files[i], func(log *logEntry) bool {
				return !log.Ours && (log.Why == extract.Stray || c.worthAnotherLook(files[i], log.Why))
			})...)
		}
	}
	if len(logs) == 0 {
		return
	}
	strays := examine(ctx, project, logs)
	links, roots := proven(strays)
	if len(links) > 0 {
		strays = append(strays, examine(ctx, project, c.kin(project, files, found, links, roots))...)
	}
	c.Roots = append(c.Roots, slices.DeleteFunc(roots, func(root string) bool { return slices.Contains(c.Roots, root) })...)
	for _, s := range strays {
		for _, v := range s.verdicts {
			c.Roots = slices.DeleteFunc(c.Roots, func(root string) bool { return v.Rival && project.WasIn(root, v.Dir) })
		}
	}
	for log := range c.logs {
		for _, link := range log.Links {
			links[link] = links[link] || log.Adopted
		}
	}
	for _, s := range strays {
		c.settle(project, s, links)
	}
	c.changed = true
}

func examine(ctx context.Context, project *extract.Project, logs []logfile.Log) []stray {
	families := extract.Families(logs)
	strays := make([]stray, len(families))
	// A log that cannot be read shows nothing to be ours, and an interrupted run saves no verdict.
	_ = project.ReadAll(ctx, families, func(n int, sessions []*transcript.Session, _ []error) {
		strays[n].logs = families[n]
		for _, s := range sessions {
			strays[n].verdicts = append(strays[n].verdicts, project.Examine(ctx, s))
		}
	})
	return strays
}

// proven returns the links of the strays that are ours by their own work, and the roots of their lost checkouts.
func proven(strays []stray) (links map[string]bool, roots []string) {
	links = map[string]bool{}
	for _, s := range strays {
		for _, v := range s.verdicts {
			if v.Root != "" && !slices.Contains(roots, v.Root) {
				roots = append(roots, v.Root)
			}
		}
		if !slices.ContainsFunc(s.verdicts, func(v extract.Verdict) bool { return v.Ours }) {
			continue
		}
		for _, log := range s.logs {
			for _, link := range log.Links {
				links[link] = true
			}
		}
	}
	return links, roots
}

// kin returns the strays that earlier runs passed over, and that have one of the links or started in one of the roots.
func (c *logCache) kin(project *extract.Project, files []logfile.File, found []listedFile, links map[string]bool, roots []string) (kin []logfile.Log) {
	for i, file := range files {
		l := &found[i]
		passedOver := func(log *logEntry) bool { return !log.Ours && log.Why != extract.Stray }
		if l.agent == "" && (l.entry == nil || l.entry.parts(file, passedOver) == nil) {
			continue
		}
		logs, _ := extract.Identify(file) // it was passed over, and may stay so
		for _, log := range logs {
			related := slices.ContainsFunc(log.Links, func(link string) bool { return links[string(format.KeyID(link))] }) ||
				slices.ContainsFunc(roots, func(root string) bool { return project.WasIn(root, log.Dir) })
			if !related || project.WhyNot(log) != extract.Stray {
				continue
			}
			*l = c.list(project, file)
			if l.entry != nil && l.entry.Logs[log.Part] != nil && !l.entry.Logs[log.Part].Ours {
				log.Links = l.entry.Logs[log.Part].Links
				kin = append(kin, log)
			}
		}
	}
	return kin
}

// settle records whose a stray is. With a link to an adopted log, it is that session's subagent or fork.
func (c *logCache) settle(project *extract.Project, s stray, adopted map[string]bool) {
	ours := slices.ContainsFunc(s.verdicts, func(v extract.Verdict) bool { return c.claims(project, v) })
	why := extract.Far
	for _, v := range s.verdicts {
		why = max(why, v.Why)
	}
	for _, log := range s.logs {
		entry := c.entryOf(log)
		entry.Ours = ours || slices.ContainsFunc(log.Links, func(link string) bool { return adopted[link] })
		entry.Adopted, entry.Why = entry.Ours, why
	}
}

// claims reports whether a session is ours by its work or, if that shows nothing, by where a worktree once was.
func (c *logCache) claims(project *extract.Project, v extract.Verdict) bool {
	return v.Ours || !v.Strange && slices.ContainsFunc(c.Roots, func(root string) bool { return project.WasIn(root, v.Dir) })
}
