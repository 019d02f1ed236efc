package main

import "github.com/rogpeppe/go-internal/testscript"

// cmdByHand is `byhand SHELL`. It runs the shell command in .knowledge of a
// checkout of the knowledge branch and commits the result, as a reviewer would.
func cmdByHand(ts *testscript.TestScript, _ bool, args []string) {
	const script = `git worktree add -q "$WORK/byhand" knowledge
(cd "$WORK/byhand/.knowledge"; eval "$1"; git add -A; git commit -qm 'Edit by hand')
git worktree remove "$WORK/byhand"`
	ts.Check(ts.Exec("sh", "-ec", script, "byhand", args[0]))
}
