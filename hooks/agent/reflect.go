package agent

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/mine"
)

// occasions are in fixed words: a request carries authority, so it quotes nothing of the session.
var occasions = map[mine.Occasion]string{
	mine.Corrected: "the user corrected you or said how things are done here",
	mine.Recovered: "you got past a failure",
	mine.Explained: "you found a cause or made a choice",
}

const request = `In this turn %s. If that would spare the next agent in this repository a mistake, record it: at most two lessons, ` +
	`or none if it was about this task only, is a guess, or is already in the repository's files.
Use git-knowledge's remember tool if you have it, or else run, with single quotes:
%s add --from-agent --kind KIND --quote 'QUOTE' --trigger 'ERROR' --fix 'COMMAND' 'LESSON'
LESSON: one or two sentences that stand alone: the user's rule, close to their words, or else what happens and why. KIND: convention (the user's rule), pitfall or fact. ` +
	`QUOTE: the user's words or a line of a command's output that shows it, copied exactly. ` +
	`ERROR and COMMAND, for a failure only: the error line, copied exactly, and the command that worked.
Do nothing else, and do not repeat your answer. End with one short line that says what you recorded, if anything.`

// reflect returns the request to record a turn's lessons, or "" if the turn is to end.
func (v *visit) reflect(ctx context.Context, store *gitstore.Store) (string, error) {
	in := v.in
	session, log := in.session(v.agent), cmp.Or(in.Transcript, in.CamelTranscript)
	// With tasks in the background it has only paused, and in plan mode it may not write.
	able := !in.SentBack && len(in.Background) == 0 && in.Mode != "plan" && in.Subagent == ""
	if !v.agent.reflects(store.Repo()) || !able || session == "" || log == "" || archive.Skipping() || unattended() {
		return "", nil
	}
	r, err := mine.Reflect(ctx, store, session, log, in.LastReply)
	if err != nil || r == nil || v.agent.name == "gemini" && geminiRunsAlone(ctx) {
		return "", err
	}
	// Unless it is on record that we asked, we might ask for ever.
	if first, err := r.Ask(ctx); err != nil || !first {
		return "", err
	}
	var seen []string
	for _, occasion := range r.Occasions() {
		seen = append(seen, occasions[occasion])
	}
	program := "git knowledge"
	if _, err := exec.LookPath("git-knowledge"); err != nil && v.binary != "" {
		program = shell.Quote(v.binary)
	}
	return block.Request(fmt.Sprintf(request, strings.Join(seen, ", and "), program)), nil
}

// sendBack returns the reply that makes an agent take one more step.
func (a *agent) sendBack(reason string) reply {
	if a.name == "claude-code" { // it would show a block as an error
		return claudeReply(a.turnEnd, nil, reason)
	}
	return reply{Decision: "block", Reason: reason}
}
