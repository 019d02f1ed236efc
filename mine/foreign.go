package mine

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// readOwn is [extract.Project.FollowAll] without the sessions that are kept out, or
// are of a repository that stood in this one's folder before. Old sessions that
// show nothing either way go with the greater number of those that do.
func (r *run) readOwn(ctx context.Context, project *extract.Project, families [][]logfile.Log, follower func(n int) extract.Follower, visit extract.Visit) error {
	if !r.dry {
		project.Unwanted = r.keeper.keepOut
	}
	tenancies := make([]extract.Tenancy, len(families))
	adopted := func(n int) bool {
		return !r.opts.named() && slices.ContainsFunc(families[n], func(log logfile.Log) bool { return r.logs.entryOf(log).Adopted })
	}
	follow := func(n int) extract.Follower {
		if adopted(n) { // it is judged by all of its work
			return nil
		}
		return follower(n)
	}
	take := func(n int, sessions []*transcript.Session, errs []error) {
		// One session of a family may be ours by its work, and its fork not.
		if adopted(n) {
			sessions = slices.DeleteFunc(sessions, func(s *transcript.Session) bool { return !r.logs.claims(project, project.Examine(ctx, s)) })
		}
		sessions = slices.DeleteFunc(sessions, func(s *transcript.Session) bool {
			keptOut, err := r.keepOutCommitter(s)
			if err != nil {
				errs = append(errs, err)
			}
			return keptOut
		})
		visit(n, sessions, errs)
	}
	err := project.FollowAll(ctx, families, stretchLength, follow, func(n int, sessions []*transcript.Session, errs []error) {
		tenancies[n] = r.tenancyOf(ctx, project, families[n], sessions)
		if tenancies[n] <= extract.Returning {
			take(n, sessions, errs)
		}
	})
	if err != nil {
		return err
	}
	counts := map[extract.Tenancy]int{}
	for _, tenancy := range tenancies {
		counts[tenancy]++
	}
	reused := counts[extract.Former] >= max(1, counts[extract.Returning])
	var numbers []int
	var rest [][]logfile.Log
	var former []logfile.Log
	for n, tenancy := range tenancies {
		switch {
		case tenancy == extract.Former || tenancy == extract.Earlier && reused:
			former = append(former, families[n]...)
		case tenancy == extract.Earlier:
			numbers, rest = append(numbers, n), append(rest, families[n])
		}
	}
	r.disown(former)
	if len(former) > 0 && project.Empty() {
		r.logs.Place = pathHash{} // so the next run judges them again
	}
	return project.FollowAll(ctx, rest, stretchLength, func(i int) extract.Follower { return follow(numbers[i]) },
		func(i int, sessions []*transcript.Session, errs []error) { take(numbers[i], sessions, errs) })
}

// tenancyOf judges a family by the session that is most surely ours. One that a person has named is ours.
func (r *run) tenancyOf(ctx context.Context, project *extract.Project, family []logfile.Log, sessions []*transcript.Session) extract.Tenancy {
	minedBefore := slices.ContainsFunc(family, func(log logfile.Log) bool { return r.logs.entryOf(log).Source != "" })
	if r.opts.named() || minedBefore || len(sessions) == 0 {
		return extract.Current
	}
	tenancy := extract.Former
	for _, s := range sessions {
		tenancy = min(tenancy, project.TenancyOf(ctx, s))
	}
	if tenancy > extract.Returning && sessions[0].TurnsBefore > 0 { // only an earlier stretch may show that it is ours
		_ = project.ReadAll(ctx, [][]logfile.Log{family}, func(_ int, whole []*transcript.Session, _ []error) { // an interrupted run saves no verdict
			tenancy = r.tenancyOf(ctx, project, family, whole)
		})
	}
	return tenancy
}

// disown makes logs count as another repository's from now on.
func (r *run) disown(logs []logfile.Log) {
	if len(logs) == 0 {
		return
	}
	r.logs.changed = true
	for _, log := range logs {
		entry := r.logs.entryOf(log)
		entry.Ours, entry.Mined, entry.Why = false, false, extract.FormerTenant
	}
	r.report.Skipped += len(logs)
	r.report.Warnings = append(r.report.Warnings, "passed over "+text.Count(len(logs), "log")+" of a repository that was in this folder before, such as "+
		logs[0].Path+"; to mine one all the same, name it")
}

// keepOutCommitter serves an agent without our hooks, whose commit has started this
// run with the agent's variables. It reports whether s is that agent's session, and is to be kept out.
func (r *run) keepOutCommitter(s *transcript.Session) (bool, error) {
	const lately, lastFew = 2 * time.Minute, 5
	commits := func(e transcript.Event) bool {
		return strings.Contains(e.Command, "git") && strings.Contains(e.Command, "commit")
	}
	if !archive.Skipping() || time.Since(s.Log.Modified) > lately || !slices.ContainsFunc(s.Events[max(0, len(s.Events)-lastFew):], commits) {
		return false, nil
	}
	return true, archive.Of(r.store.Repo()).KeepOut(s.Name())
}
