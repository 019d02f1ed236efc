package mine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// ErrNoLog means that a session's log was not found.
var ErrNoLog = errors.New("the session has no log")

// Recall returns the corrections and cures in the log of a session, given as
// agent/id, redacted and without what was forgotten. The log is at path, or else
// in the agent's home. Nothing is stored. It returns as soon as ctx ends.
func Recall(ctx context.Context, repo *git.Repo, session, path string, forgotten gitstore.Rejections) ([]handover.Lesson, error) {
	type result struct {
		lessons []handover.Lesson
		err     error
	}
	done := make(chan result, 1)
	go func() {
		project := extract.ProjectOf(ctx, repo)
		var r result
		r.err = visitSession(ctx, project, session, logsOf(project, session, path), func(s *transcript.Session) {
			recalled := recollection{episode.Read(s), forgotten}
			r.lessons = append(recalled.corrections(), recalled.cures()...)
		})
		done <- r
	}()
	select {
	case r := <-done:
		return r.lessons, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// visitSession reads a family for one of its sessions. A panic comes back as an error.
func visitSession(ctx context.Context, project *extract.Project, session string, family [][]logfile.Log, visit func(*transcript.Session)) error {
	failed := ErrNoLog
	err := project.ReadAll(ctx, family, func(_ int, sessions []*transcript.Session, errs []error) {
		at := slices.IndexFunc(sessions, func(s *transcript.Session) bool { return s.Name() == session })
		if at < 0 {
			failed = cmp.Or(errors.Join(errs...), ErrNoLog)
			return
		}
		visit(sessions[at])
		failed = nil
	})
	return cmp.Or(err, failed)
}

// logsOf returns the one family that may hold a session, or none.
func logsOf(project *extract.Project, session, path string) [][]logfile.Log {
	agent, id, _ := strings.Cut(session, "/")
	identify := func(files []logfile.File) (logs []logfile.Log) {
		for _, file := range files {
			found, _ := extract.Identify(file) // another file may do
			logs = append(logs, found...)
		}
		return slices.DeleteFunc(logs, func(log logfile.Log) bool { return log.Agent != agent || log.Part != "" && log.Part != id })
	}
	var logs []logfile.Log
	if path != "" && path != "-" {
		// Its subagents' logs come after it. Their work was never in this conversation.
		files, _ := project.Files([]string{path})
		logs = identify(files[:min(1, len(files))])
	}
	if len(logs) == 0 {
		files, _ := project.Files(nil)
		// A log in JSON has its session's id in its path; a database may hold any.
		logs = identify(slices.DeleteFunc(files, func(file logfile.File) bool {
			return !strings.Contains(file.Path, id) && strings.Contains(filepath.Base(file.Path), ".json")
		}))
	}
	if len(logs) == 0 {
		return nil
	}
	return [][]logfile.Log{logs}
}

// A recollection is a session that is searched for its own lessons.
type recollection struct {
	*episode.Timeline
	forgotten gitstore.Rejections
}

// quote makes text from the log fit to be told.
func (r recollection) quote(raw string) string { return r.forgotten.Phrases.Withhold(r.Clean(raw)) }

func (r recollection) corrections() (lessons []handover.Lesson) {
	var before, stopped string
	for i := range r.Events {
		switch e := &r.Events[i]; {
		case e.Thread != "":
		case e.Kind == transcript.Reply:
			before = e.Text
			stopped = ""
		case e.IsCall() && e.Status == transcript.Refused:
			stopped = cmp.Or(e.Command, strings.TrimSpace(e.Tool+" "+e.Path))
		case e.IsCall():
			stopped = ""
		case e.Kind == transcript.Prompt && !e.Relayed:
			prompt := handover.Prompt{Position: i, Text: r.quote(e.Text), Before: r.quote(before), Stopped: r.quote(stopped), After: r.replyAfter(i)}
			if lesson, ok := prompt.Correction(); ok {
				lessons = append(lessons, lesson)
			}
			stopped = ""
		}
	}
	return lessons
}

// replyAfter returns the agent's first words after a prompt.
func (r recollection) replyAfter(prompt int) string {
	for _, e := range r.Events[prompt+1:] {
		if e.Kind == transcript.Prompt {
			break
		}
		if e.Kind == transcript.Reply && e.Thread == "" {
			return e.Text
		}
	}
	return ""
}

// cures returns each failed command with what then worked.
func (r recollection) cures() (lessons []handover.Lesson) {
	for _, e := range r.Episodes {
		kept := r.Kept(e)
		kept.Claims = []format.ID{e.Key().ID()}
		if lesson, ok := handover.Cure(&kept, e.Position(), r.forgotten.IDs); ok {
			lessons = append(lessons, lesson)
		}
	}
	return lessons
}
