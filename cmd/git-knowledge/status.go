package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type statusCmd struct{}

type status struct {
	Ref           string              `json:"ref"`
	Commit        string              `json:"commit"`
	Findings      int                 `json:"findings"`
	Sessions      int                 `json:"sessions"`
	Notes         int                 `json:"notes"`           // from agents' memory, waiting for review
	Error         string              `json:"error,omitempty"` // why the ref cannot be read
	Hint          string              `json:"hint,omitempty"`
	Problems      []gitstore.Problem  `json:"problems,omitempty"`
	Unshared      string              `json:"unshared,omitempty"` // a summary, if there is a remote that lacks anything
	Archive       mine.ArchiveStatus  `json:"archive"`
	Conversations share.Status        `json:"conversations"`
	Hooks         []hooks.Hook        `json:"hooks"`
	Global        bool                `json:"global"` // init --global covers the repository, and init was not run in it
	Logs          []mine.Logs         `json:"logs"`
	LogsError     string              `json:"logs_error,omitempty"` // why the logs cannot be counted
	LastRun       *mine.LastRun       `json:"last_run"`
	Background    *hooks.Run          `json:"background"`
	Model         *mine.ModelStatus   `json:"model"`
	Embeddings    *index.VectorStatus `json:"embeddings"`
}

func (*statusCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) (err error) {
	s := status{Ref: store.Ref(), Notes: mine.WaitingNotes(store), LastRun: mine.Last(ctx, store), Background: hooks.Background(store),
		Archive: mine.ArchiveUsage(store), Conversations: share.StatusOf(ctx, store), Model: mine.ModelUsage(ctx, store), Embeddings: index.Vectors(store)}
	if catalog, err := store.Catalog(ctx); err != nil {
		s.Error = err.Error()
		s.Hint = hint.Of(err)
	} else {
		s.Commit = catalog.Tip
		s.Findings = len(catalog.Findings())
		s.Sessions = len(catalog.Sessions())
		s.Problems = catalog.Problems
		if store.Repo().Config("remote."+store.Remote()+".url") != "" {
			if diff, err := store.Diff(ctx, "", ""); err == nil && !diff.Empty() { // `diff` would give the error
				s.Unshared = diff.Summary()
			}
		} else if store.Repo().Config("knowledge.remote") != "" {
			out.warn("knowledge.remote names no remote, so nothing can be shared; see `git remote`")
		}
		out.warnUnmerged(store)
		out.warnNews(store, store.TakeNews())
	}
	if err := git.CheckVersion(ctx); err != nil {
		out.warn(err.Error() + "; " + hint.Of(err))
	}
	s.Global = hooks.ByGlobal(store.Repo())
	s.Hooks, err = hooks.Probe(ctx, store.Repo())
	if err != nil {
		return err
	}
	s.Hooks = append(s.Hooks, agent.Status(ctx, store.Repo())...)
	s.Logs, err = mine.Survey(ctx, store)
	if err != nil {
		s.Logs = []mine.Logs{}
		s.LogsError = err.Error()
	}
	return out.result(s, func() { s.print(out) })
}

func (s *status) print(out *printer) {
	row := func(label, content string) {
		const indent = 10
		if content != "" {
			out.line("%s%s", out.paint(bold, fmt.Sprintf("%-*s", indent, label)), out.wrap(content, indent))
		}
	}
	switch {
	case s.Error != "":
		row("Ref", out.paint(red, safe(s.Error)))
		row("", safe(s.Hint))
	case s.Commit == "":
		row("Ref", s.Ref+": nothing stored yet")
	default:
		row("Ref", s.Ref+": "+text.Count(s.Findings, "finding")+", "+text.Count(s.Sessions, "session"))
	}
	for _, problem := range s.Problems {
		row("", out.paint(yellow, safe("unreadable: "+problem.Path+": "+problem.Error)))
	}
	if s.Unshared != "" {
		row("Unshared", s.Unshared+"; see `git knowledge diff`")
	}
	row("Notes", waitingNotes(s.Notes))
	s.printArchive(out, row)
	printSharing(out, s.Conversations, row)
	row("Hooks", s.describeHooks(out))
	row("", s.describeAnswers(out))
	row("", describeTools(s.Hooks))
	for _, hook := range s.Hooks {
		if hook.Todo != "" {
			row("", out.paint(yellow, hook.Event+": "+hook.Todo))
		}
	}
	label := "Logs"
	var absent []string
	for _, logs := range s.Logs {
		if logs.Files() == 0 {
			hasLogs := func(other mine.Logs) bool { return other.Agent == logs.Agent && other.Files() > 0 }
			if !slices.ContainsFunc(s.Logs, hasLogs) {
				absent = append(absent, logs.Agent)
			}
			continue
		}
		row(label, safe(fmt.Sprintf("%s: %d of %s in %s are this repository's; %d to mine",
			logs.Agent, logs.Ours, text.Count(logs.Total, "log"), logs.Home, logs.Pending)))
		label = ""
		for _, passed := range logs.PassedOver {
			row("", safe(fmt.Sprintf("passed over %d: %s, such as %s", len(passed.Paths), passed.Reason, passed.Paths[0])))
		}
		for _, refusal := range logs.TooLarge {
			row("", out.paint(yellow, safe("warning: "+refusal)))
		}
		if logs.Unreadable > 0 {
			row("", out.paint(yellow, fmt.Sprintf("warning: nothing could be read from %s of %s; its format may have changed, so try a newer git-knowledge",
				text.Count(logs.Unreadable, "file"), logs.Agent)))
		}
	}
	if len(absent) > 0 {
		row(label, safe("none of "+strings.Join(slices.Compact(absent), ", ")+"; `status --json` says where it looked"))
		label = ""
	}
	if s.LogsError != "" {
		row(label, out.paint(red, safe(s.LogsError)))
	}
	s.printModels(out, row)
	last := s.LastRun
	switch run := s.Background; {
	case run == nil:
	case run.Running:
		row("Hook run", "at work since "+run.Started.Local().Format(time.DateTime))
	case run.Error != "":
		row("Hook run", run.Started.Local().Format(time.DateTime)+" "+out.paint(red, "failed: "+safe(run.Error)))
		row("", safe(run.Hint))
	}
	if last == nil {
		row("Last run", "never; run `git knowledge mine`")
		return
	}
	if when := last.Time.Local().Format(time.DateTime); last.Error != "" {
		row("Last run", when+" "+out.paint(red, "failed: "+safe(last.Error)))
		row("", safe(last.Hint))
	} else {
		row("Last run", when)
	}
	for _, warning := range last.Warnings {
		row("", out.paint(yellow, "warning: "+safe(warning)))
	}
	if last.Notice != "" {
		out.line("\n%s", wrapNotice(out, text.Plain(last.Notice)))
	}
}

func (s *status) printArchive(out *printer, row func(label, content string)) {
	a := s.Archive
	content := safe(a.Path) + ": "
	switch {
	case a.Error != "":
		content = out.paint(red, safe(a.Error))
	case a.Sessions == 0:
		content += "nothing kept yet"
	default:
		content += fmt.Sprintf("%s, %s", text.Count(a.Sessions, "conversation"), byteSize(a.Bytes))
	}
	if !a.On && a.Error == "" {
		content += "; off, by knowledge.archive"
	}
	row("Archive", content)
	for _, fault := range a.Damaged {
		row("", out.paint(yellow, safe(fault.Error)))
		row("", fault.Hint)
	}
}

func byteSize(n int64) string {
	const kilo, mega = 1e3, 1e6
	if n < mega {
		return fmt.Sprintf("%.0f kB", max(1, float64(n)/kilo))
	}
	return fmt.Sprintf("%.1f MB", float64(n)/mega)
}

func (s *status) printModels(out *printer, row func(label, content string)) {
	failure := func(message, next string) {
		if message != "" {
			row("", out.paint(red, "failed: "+safe(message)))
			row("", safe(next))
		}
	}
	if m := s.Model; m != nil {
		if m.Name == "" {
			row("Model", safe(m.Provider))
		} else {
			row("Model", fmt.Sprintf("%s: %d of %d tokens used today, in %s; %s pending",
				safe(m.Name), m.Tokens, m.Budget, text.Count(m.Calls, "call"), text.Count(m.Pending, "session")))
		}
		if m.Pending > 0 {
			row("", "hooks send what happened since "+m.Since.Local().Format(time.DateTime)+"; `git knowledge mine` sends the rest")
		}
		if m.Skimmed > 0 {
			row("", "of "+text.Count(m.Skimmed, "session")+" it has read only the moments")
		}
		failure(m.Error, m.Hint)
		if m.Error != "" && !m.Resume.IsZero() {
			row("", "hooks try again after "+m.Resume.Local().Format(time.DateTime))
		}
	}
	if e := s.Embeddings; e != nil {
		row("Vectors", fmt.Sprintf("%s: %d cached", safe(cmp.Or(e.Name, "no model")), e.Cached))
		failure(e.Error, e.Hint)
	}
}

// wrapNotice wraps each finding of a notice beside its id.
func wrapNotice(out *printer, notice string) string {
	lines := strings.Split(notice, "\n")
	for i, line := range lines {
		if id, content, ok := strings.Cut(strings.TrimPrefix(line, "  "), "  "); ok {
			head := "  " + id + "  "
			lines[i] = head + out.wrap(content, len(head))
		} else if !strings.HasPrefix(line, " ") {
			lines[i] = out.wrap(line, 0)
		}
	}
	return strings.Join(lines, "\n")
}
