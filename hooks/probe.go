package hooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/hooks/internal/fence"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A hook that is given ProbeFlag prints ProbeAnswer, and does no work.
const ProbeFlag, ProbeAnswer = "--probe", "git-knowledge is listening."

// Answers runs a hook's command, and reports whether it printed [ProbeAnswer].
func Answers(ctx context.Context, repo *git.Repo, command, stdin string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	out, _ := repo.Shell(ctx, command, stdin) // a failure is no answer
	return strings.Contains(out, ProbeAnswer)
}

// Probe is [Status], but it also fires each hook that git would run. Of a
// script it runs only our own command, since the rest may do anything.
func Probe(ctx context.Context, repo *git.Repo) ([]Hook, error) {
	hooks, err := Status(ctx, repo)
	answered := map[string]bool{} // one script may serve two events
	for i, hook := range hooks {
		if hook.launch == "" {
			continue
		}
		if _, fired := answered[hook.launch]; !fired {
			command := inForeground(hook.launch)
			answered[hook.launch] = command != "" && Answers(ctx, repo, command+" "+ProbeFlag, "")
		}
		hooks[i].Answered = new(answered[hook.launch])
	}
	return hooks, err
}

// launchIn returns our block in the first of some scripts that will start us, or "".
func launchIn(dir string, names []string) string {
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !runsBlock(path) {
			continue
		}
		legacy, _ := chained(path)
		for _, path := range []string{path, legacy} {
			script, _ := os.ReadFile(path) // one that cannot be read has no block
			if _, block := fence.Cut(string(script)); block != "" {
				return block
			}
		}
	}
	return ""
}
