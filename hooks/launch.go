package hooks

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// events are what we want to hear of, by the names of git's hooks for them.
var events = []string{"post-commit", "post-checkout", "post-merge", "post-rewrite"}

// indexHook runs whenever git writes the index, and is told if files changed too.
const indexHook = "post-index-change"

// A folder has room for one script of each name, and Git LFS will not share
// those that it uses. So we hear of their events through other hooks, which
// run before git has finished.
var (
	lfsHooks    = []string{"pre-push", "post-commit", "post-checkout", "post-merge"}
	commitHooks = []string{"prepare-commit-msg", "commit-msg"} // one is enough, and the first is better

	preferredScripts = []string{commitHooks[0], indexHook, "post-rewrite"}
	ourScripts       = slices.Concat(preferredScripts, commitHooks[1:])
)

// scriptsFor returns the scripts of which any one tells us of an event.
func scriptsFor(event string) []string {
	if event == "post-checkout" || event == "post-merge" {
		return []string{event, indexHook}
	}
	return append([]string{event}, commitHooks...) // an amend runs these too
}

// afterVariable holds the id of a git process whose work the run is to wait for.
const afterVariable = "GIT_KNOWLEDGE_AFTER"

// callsBinary is in every command of [launch].
const callsBinary = `"$k" hook`

// These stand around the part of a command that runs in the background.
const detachOpen, detachClose = `(trap '' HUP; `, ` &)`

// inForeground returns that part of what [launch] wrote, or "".
func inForeground(lines string) string {
	_, rest, _ := strings.Cut(lines, detachOpen)
	line, _, _ := strings.Cut(rest, "\n")
	return line[:max(0, strings.LastIndex(line, detachClose))]
}

// launch returns the shell command by which a hook starts the binary. If that
// has moved it looks on PATH, and if it is gone it does nothing. The trap covers
// a terminal that closes before the binary has had time to detach. Git would wait
// for us to close its pipes to filters, so the shell closes all that it can name.
func launch(binary, hook string) string {
	// A process for each commit would slow a rebase, and post-rewrite follows it.
	const unlessRebasing = `[ -d "${GIT_DIR:-.git}/rebase-merge" ] || `
	event, guard, after := hook, "", ""
	switch {
	case hook == "post-commit" || hook == globalEvent:
		guard = unlessRebasing
	case hook == indexHook:
		guard, after = `[ "${1-}" != 1 ] || `+unlessRebasing, afterVariable+"=$PPID "
	case slices.Contains(commitHooks, hook):
		event, guard, after = "post-commit", unlessRebasing, afterVariable+"=$PPID "
	}
	return fmt.Sprintf(`%s`+detachOpen+`k=%s; [ -x "$k" ] || k=git-knowledge; %s%s %s`+detachClose+` </dev/null >/dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&- || :`,
		guard, shell.Quote(filepath.ToSlash(binary)), after, callsBinary, event)
}
