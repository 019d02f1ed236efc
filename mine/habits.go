package mine

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/checkout"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/habit"
)

// habitsOf returns what a session ran, with what its earlier stretches did.
func habitsOf(s *transcript.Session, earlier habit.Session) habit.Session {
	ran := habit.Session{Name: s.Name(), Started: cmp.Or(earlier.Started, s.Start, s.Log.Modified),
		Commands: slices.Clone(earlier.Commands), Passed: slices.Clone(earlier.Passed)}
	for i := range s.Events {
		for _, run := range s.Events[i].Runs() {
			if !run.Filter && !run.Tool.Inspects() {
				ran.Add(run.Command, run.Result != diagnose.Failed)
			}
		}
	}
	return ran
}

// recordHabits is best effort: another user of a shared clone may own the folder.
func (r *run) recordHabits() {
	if len(r.mined) == 0 {
		return
	}
	var sessions []habit.Session
	for _, m := range r.mined {
		sessions = append(sessions, m.Habits)
	}
	_ = habit.Record(r.store.Repo(), sessions, r.keeper.rejected)
}

// A BrokenRule is an instruction of the checkout that sessions go against.
type BrokenRule struct {
	checkout.Instruction
	Sessions []string
}

// BrokenRules returns the instructions that several sessions have broken since
// they were written: by running what one rules out, by a failure that it would
// have spared them, or so that the person had to say it again.
func BrokenRules(ctx context.Context, store *gitstore.Store) (broken []BrokenRule, err error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	checker := checkout.New(ctx, store.Repo())
	add := func(in checkout.Instruction, session string) {
		i := slices.IndexFunc(broken, func(b BrokenRule) bool { return b.File == in.File && b.Line == in.Line })
		if i < 0 {
			i, broken = len(broken), append(broken, BrokenRule{Instruction: in})
		}
		broken[i].Sessions = append(broken[i].Sessions, session)
	}
	log, _ := habit.Load(store.Repo())
	for _, ban := range checker.Bans() {
		for _, s := range log.Ran(ban.Command) {
			add(ban.Instruction, s.Name)
		}
	}
	said, err := restated(store, catalog, checker)
	if err != nil {
		return nil, err
	}
	records := map[string]*format.Session{}
	for _, s := range catalog.Sessions() {
		records[s.Name] = s
		for _, o := range s.Observed {
			if in := said[o.ID]; in != nil && !o.Failed {
				add(*in, s.Name)
			}
		}
	}
	for i, b := range broken {
		since := checker.Since(b.Instruction)
		var sources []string
		for _, name := range b.Sessions {
			if s := records[name]; s != nil && !s.Started.Before(since) {
				sources = append(sources, s.Source())
			}
		}
		broken[i].Sessions = slices.Compact(slices.Sorted(slices.Values(sources)))
	}
	return slices.DeleteFunc(broken, func(b BrokenRule) bool { return len(b.Sessions) < 2 }), nil
}

// restated returns where the instructions say each rule or cure that sessions have come to, stored or not.
func restated(store *gitstore.Store, catalog *gitstore.Catalog, checker *checkout.Checker) (map[format.ID]*checkout.Instruction, error) {
	said := map[format.ID]*checkout.Instruction{}
	ask := func(f *format.Finding) {
		if said[f.ID] == nil && (f.Trigger != "" || slices.Contains(f.Tags, "instruction")) {
			said[f.ID] = checker.Says(f.Content, f.Paths...)
		}
	}
	waiting, _ := loadWaiting(store.Repo()) // the next run makes them again
	for i := range waiting {
		ask(&waiting[i].Finding)
	}
	for _, id := range catalog.Findings() {
		f, err := catalog.Finding(id)
		if err != nil {
			return nil, err
		}
		ask(f)
	}
	return said, nil
}
