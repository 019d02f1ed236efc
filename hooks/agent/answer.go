package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Both leave a margin before the agent's own timeout, which it would report.
const (
	patience    = (timeout - 1) * time.Second
	logPatience = patience + 500*time.Millisecond
)

var errLate = fmt.Errorf("no answer within %v", patience)

// Answer returns what to print for one of an agent's events, whose JSON is in
// input. That is nothing if there is nothing new to say. Bad input, an error, a
// panic or a delay goes to the log, never to the agent. To mine, or to bring the
// index up to date, it starts binary in the background and does not wait.
func Answer(ctx context.Context, binary, agent, event string, input io.Reader) []byte {
	a := agentNamed(agent)
	if a == nil || a.moment(event) == 0 {
		return nil
	}
	logCtx, cancelLog := context.WithTimeout(ctx, logPatience)
	defer cancelLog()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errLate)
	defer cancel()

	v := &visit{agent: a, event: event, moment: a.moment(event), binary: binary}
	v.dir.Store(".")
	done := make(chan outcome, 1)
	go func() { done <- v.run(ctx, input) }()
	var result outcome
	select {
	case result = <-done:
	case <-ctx.Done():
		result.err = ctx.Err()
	}
	if result.err != nil {
		// Whatever a step says when it is cut short, the delay is the cause.
		hooks.LogFailure(logCtx, v.dir.Load().(string), a.name+" "+event, cmp.Or(context.Cause(ctx), result.err))
	}
	return result.reply
}

// A visit is one call of a hook by an agent.
type visit struct {
	agent  *agent
	event  string
	moment moment
	binary string
	in     *payload
	dir    atomic.Value // a string: where to log, which [Answer] may read while the visit goes on
}

// An outcome has both a reply and an error if one of two look-ups failed.
type outcome struct {
	reply []byte
	err   error
}

func (v *visit) run(ctx context.Context, input io.Reader) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			result.err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	in, err := readPayload(input)
	if err != nil {
		return outcome{err: fmt.Errorf("read the event: %w", err)}
	}
	if in.borrowed(v.agent) {
		return outcome{}
	}
	v.in = in
	v.dir.Store(in.dir())
	text, err := v.answer(ctx)
	if text == "" {
		return outcome{err: err}
	}
	return outcome{v.agent.reply(v.event, in, text).encode(), err}
}

func (v *visit) answer(ctx context.Context) (string, error) {
	var need need
	if v.moment == atResult || v.moment == atFailure {
		need = needOf(v.agent, v.in, v.moment)
		if need.none() {
			return "", nil
		}
	}
	store, err := gitstore.Open(ctx, existing(v.in.dir()))
	if err != nil {
		return "", err
	}
	defer store.Close()
	repo := store.Repo()
	if _, everywhere := v.agent.wiring.(hermesPlugin); everywhere && !slices.Contains(wired(repo), v.agent) {
		return "", nil
	}
	record := toldIn(local.Of(repo), v.agent, v.in.conversation())
	switch {
	case v.moment == atEnd:
		return "", hooks.Start(repo, v.binary, "post-commit")
	case v.moment == atCompact:
		record.forget()
		return "", nil
	case v.moment == atStart && (v.in.Source == "compact" || v.in.Source == "clear"):
		record.forget()
	}
	ix, current, err := index.Peek(store)
	if err != nil {
		return "", fmt.Errorf("open the index: %w", err)
	}
	defer ix.Close()
	var startErr error
	if !current {
		startErr = hooks.Start(repo, v.binary, "post-checkout")
	}
	if ix.Empty() {
		return "", startErr
	}
	request := need.request(ctx, ix, repo.Top, v.in.dir())
	if v.moment == atPrompt {
		request.Query = v.in.request()
	}
	text, err := v.tell(ctx, ix, record, request)
	return text, errors.Join(startErr, err)
}

// tell returns the blocks for a request, and the briefing if that is due,
// without what the conversation has had. If one fails it still returns the other.
func (v *visit) tell(ctx context.Context, ix *index.Index, record told, request index.Request) (text string, failed error) {
	defer record.hold(ctx)()
	had := record.load()
	changed := false
	add := func(request index.Request, as func(format.ID) format.ID) string {
		skip := request.Skip
		request.Skip = func(id format.ID) bool {
			// The briefing only names a pitfall. Its fix is news when the error is met.
			named := request.Failure == "" && had[inBriefing(id)]
			unwanted := skip != nil && skip(id)
			return had[id] || named || unwanted
		}
		found, err := ix.Context(ctx, request)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			failed = errors.Join(failed, fmt.Errorf("search the index: %w", err))
			return ""
		}
		for _, id := range found.IDs {
			had[as(id)] = true
			changed = true
		}
		return found.Text
	}
	if request.Query != "" || request.Failure != "" || len(request.Paths) > 0 {
		request.Budget = hitBudget
		text = add(request, func(id format.ID) format.ID { return id })
	}
	// A prompt makes up for a start that was not reported, or that found no index.
	makesUp := v.moment == atPrompt && record.name != ""
	if !had[briefed] && (v.moment == atStart || makesUp) {
		briefing := add(index.Request{}, inBriefing)
		if v.in.Source != "fork" { // a fork inherits it
			text = briefing + text
		}
		had[briefed] = true
		changed = true
	}
	if changed {
		record.save(had)
	}
	return strings.TrimSpace(text), failed
}

// hitBudget is in tokens. It is below the briefing's, as hits come many times in a session.
const hitBudget = 500

// existing returns the nearest folder at or above dir, which the agent may have removed.
func existing(dir string) string {
	for !local.Exists(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return dir
}
