package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// sessionView is a record with the findings that it is a source of, and what it came to.
type sessionView struct {
	format.Session
	Findings []format.ID `json:"findings"`
	handover.Account
}

func viewSessions(catalog *gitstore.Catalog, records []*format.Session) []sessionView {
	views := []sessionView{}
	for _, s := range records {
		v := sessionView{Session: *s, Findings: []format.ID{}, Account: handover.Blank()}
		// JSON has an empty list where YAML has nothing.
		v.Tools = append([]format.ToolUse{}, s.Tools...)
		v.Files = append([]string{}, s.Files...)
		v.Commits = append([]string{}, s.Commits...)
		v.Slices = append([]format.Slice{}, s.Slices...)
		v.Observed = append([]format.Observation{}, s.Observed...)
		for _, o := range s.Observed {
			if !o.Failed && catalog.Has(o.ID) {
				v.Findings = append(v.Findings, o.ID)
			}
		}
		views = append(views, v)
	}
	return views
}

func listSessions(ctx context.Context, store *gitstore.Store, flags *filterFlags, out *printer) error {
	filter, err := flags.filter(store)
	if err != nil {
		return err
	}
	if len(filter.Kinds)+len(filter.Tags)+len(filter.Scope) > 0 {
		return hint.With(errors.New("sessions have no kind, tag or scope"), "filter them with --path, --since or --until")
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	inPaths := func(file string) bool {
		return slices.ContainsFunc(filter.Paths, func(p string) bool { return p == "." || strings.HasPrefix(file+"/", p+"/") })
	}
	records, err := catalog.SessionsWhere(func(s *format.Session) bool {
		day := format.DateOf(s.Started)
		inTime := day >= filter.Since && (filter.Until == "" || day <= filter.Until)
		return inTime && (len(filter.Paths) == 0 || slices.ContainsFunc(s.Files, inPaths))
	})
	if err != nil {
		return err
	}
	reader, err := openSessionReader(ctx, store)
	if err != nil {
		return err
	}
	defer out.closeIndex(reader.ix)
	views := viewSessions(catalog, records)
	untold, err := reader.tellChosen(ctx, views, flags.any())
	if err != nil {
		return err
	}
	return out.result(views, func() {
		printSessions(out, views)
		if untold > 0 {
			out.note("Only this branch's latest %d sessions are told in full. --since and --until choose others.", mostTold)
		}
		if len(records) == 0 && catalog.Tip == "" {
			out.note(emptyStore)
		} else if len(records) == 0 {
			out.note("No session matches. Try without filters, or run `git knowledge mine`.")
		}
	})
}

// showSessions shows the session with this name, or else those behind this
// commit. If it is neither, the error is why it is no finding.
func showSessions(ctx context.Context, store *gitstore.Store, name string, notFinding error, out *printer) error {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	switch record, err := catalog.SessionNamed(name); {
	case err != nil:
		return err
	case record != nil:
		views, err := withAccounts(ctx, store, viewSessions(catalog, []*format.Session{record}), out)
		if err != nil {
			return err
		}
		return out.result(views[0], func() { printSession(out, catalog, views[0]) })
	}
	var result struct {
		Commit   string        `json:"commit"`
		Sessions []sessionView `json:"sessions"`
	}
	var records []*format.Session
	if result.Commit, records, err = catalog.SessionsBehind(ctx, name); err != nil {
		return err
	}
	if result.Commit == "" && len(records) == 0 {
		return notFinding
	}
	result.Sessions, err = withAccounts(ctx, store, viewSessions(catalog, records), out)
	if err != nil {
		return err
	}
	if result.Commit == "" {
		result.Commit = name
	}
	return out.result(result, func() {
		out.line("Commit %s came of %s.", safe(result.Commit), text.Count(len(records), "recorded session"))
		for _, view := range result.Sessions {
			out.line("")
			printSession(out, catalog, view)
		}
		if len(records) == 0 {
			out.note("If an agent worked on it, `git knowledge mine` may still find the log.")
		}
	})
}

func printSession(out *printer, catalog *gitstore.Catalog, s sessionView) {
	out.line("%s  %s\n", out.paint(yellow, s.Name), safe(s.Outcome+archive.Credit(s.Author)))
	out.field("task", s.Task)
	for _, end := range s.Open {
		out.field("open", end.String())
	}
	out.field("model", s.Model)
	out.field("started", s.Started.Local().Format(time.DateTime)+", for "+s.Ended.Sub(s.Started).String())
	out.field("branch", s.Branch)
	out.field("forked from", s.Root)
	var tools []string
	for _, use := range s.Tools {
		tools = append(tools, strings.TrimSuffix(fmt.Sprintf("%s %d (%d failed)", use.Name, use.Calls, use.Failed), " (0 failed)"))
	}
	out.field("tools", strings.Join(tools, ", "))
	out.field("edited", strings.Join(s.Files, "\n"))
	out.field("commits", strings.Join(s.Commits, "\n"))
	var saw []string
	approvals, _ := catalog.Approvals() // `list` reports the fault
	for _, id := range s.Findings {
		if f, err := catalog.Finding(id); err == nil { // `list` reports one that cannot be read
			saw = append(saw, fmt.Sprintf("%.8s %s [%s]", id, safe(f.Content), f.Trust(approvals).Label()))
		}
	}
	out.field("source of", strings.Join(saw, "\n"))
	for i, slice := range s.Slices {
		if i == 0 || s.Slices[i-1].Turn != slice.Turn {
			out.line("\n%s", out.paint(bold, fmt.Sprint("Turn ", slice.Turn)))
		}
		out.field(strings.TrimSuffix(safe(string(slice.Type)), "-pattern"), safe(slice.Content))
	}
}
