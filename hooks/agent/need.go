package agent

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// A need is what a tool call gives cause to look up. Most calls give none, and
// that is known before git is started.
type need struct {
	failure diagnose.Call // one that failed, or may have
	edits   []transcript.Event
	fetched bool // the index may have fallen behind
}

func (n need) none() bool { return n.failure.Output == "" && n.edits == nil && !n.fetched }

func needOf(a *agent, in *payload, at moment) (n need) {
	if in.Interrupted {
		return n
	}
	for _, event := range in.calls(at == atFailure) {
		if event.Kind == transcript.Edit && event.Status != transcript.Failed {
			n.edits = append(n.edits, event)
		}
		if event.ShowsKnowledge() {
			continue
		}
		if event.Status == transcript.Unknown && a.name == "claude-code" { // its failures are another event
			event.Status = transcript.OK
		}
		call := event.Call()
		n.fetched = slices.ContainsFunc(call.Runs, func(run diagnose.Run) bool { return run.Tool.Head() == "git fetch" || run.Tool.Head() == "git pull" })
		// A pipe hides a failure's exit status, and Codex reports none. Then the output must tell.
		mayHaveFailed := func(run diagnose.Run) bool {
			untold := event.Status == transcript.Unknown && run.Result == diagnose.Unclear
			return run.Result == diagnose.Failed || untold && run.Works()
		}
		onlySeeks := func(run diagnose.Run) bool { return len(run.Errors) > 0 && diagnose.Seeks(&run, run.Errors[0]) }
		if slices.ContainsFunc(call.Runs, onlySeeks) {
			continue
		}
		if call.Exit == diagnose.Failed || slices.ContainsFunc(call.Runs, mayHaveFailed) || len(call.Failure().Signs) > 0 {
			n.failure = call
		}
	}
	return n
}

// request asks for what meets the need, of a call made in dir. A finding with a
// pattern covers many files, so it is wanted only if the edit goes against it.
func (n need) request(ctx context.Context, ix *index.Index, top, dir string) index.Request {
	request := index.Request{Failure: n.failure.Output, Call: n.failure}
	written := map[string][]index.Line{}
	for _, edit := range n.edits {
		if path, inside := fromTop(top, dir, edit.Path); inside {
			request.Paths = append(request.Paths, path)
			written[path] = append(written[path], index.Lines(edit.New)...)
		}
	}
	about, _ := ix.About(ctx, request.Paths) // the request will meet the same error
	obeyed := map[format.ID]bool{}
	for _, pattern := range index.Patterns(about) {
		obeyed[pattern.ID] = !slices.ContainsFunc(request.Paths, func(path string) bool {
			return pattern.Covers(path) && slices.ContainsFunc(written[path], pattern.Breaks)
		})
	}
	request.Skip = func(id format.ID) bool { return obeyed[id] }
	return request
}

// fromTop returns a file's path from the top of the worktree, and whether it is inside.
func fromTop(top, dir, file string) (string, bool) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	folder, err := filepath.Abs(filepath.Dir(file))
	if real, err := filepath.EvalSymlinks(folder); err == nil {
		folder = real
	}
	path, relErr := filepath.Rel(top, filepath.Join(folder, filepath.Base(file)))
	return filepath.ToSlash(path), err == nil && relErr == nil && filepath.IsLocal(path)
}
