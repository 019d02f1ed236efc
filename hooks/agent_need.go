package hooks

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// A need is what a tool call gives cause to look up. Most calls give none, and
// that is known before git is started.
type need struct {
	failure string   // the output of a command that failed
	files   []string // that were edited, as the agent names them
	fetched bool     // the index may have fallen behind
}

func (n need) none() bool { return n.failure == "" && n.files == nil && !n.fetched }

func needOf(a *agent, in *payload, at moment) (n need) {
	if in.Interrupted {
		return n
	}
	for _, call := range in.calls() {
		if call.Kind == extract.Edit {
			n.files = append(n.files, call.Path)
		}
		if call.Kind != extract.Shell || call.Status == extract.Refused || call.ShowsKnowledge() {
			continue
		}
		exit := diagnose.Unclear
		switch {
		case at == atFailure || call.Status == extract.Failed:
			exit = diagnose.Failed
		case call.Status == extract.OK || a.name == "claude-code": // its failures are another event
			exit = diagnose.Passed
		}
		runs := diagnose.Blame(call.Command, call.Output, exit)
		n.fetched = slices.ContainsFunc(runs, func(run diagnose.Run) bool { return run.Tool.Head() == "git fetch" || run.Tool.Head() == "git pull" })
		// A pipe hides a failure's exit status, and Codex reports none. Then the output must tell.
		if exit == diagnose.Failed || slices.ContainsFunc(runs, func(run diagnose.Run) bool {
			return run.Result == diagnose.Failed || exit == diagnose.Unclear && run.Result == diagnose.Unclear && run.Works()
		}) {
			n.failure = call.Output
		}
	}
	return n
}
