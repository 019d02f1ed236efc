package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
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
func Answer(ctx context.Context, binary, agent, event string, input io.Reader, flags ...string) []byte {
	a := agentNamed(agent)
	if a == nil || a.moment(event) == 0 {
		return nil
	}
	logCtx, cancelLog := context.WithTimeout(ctx, logPatience)
	defer cancelLog()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errLate)
	defer cancel()

	v := &visit{agent: a, event: event, moment: a.moment(event), binary: binary, flag: flagOf(a, flags)}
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
	agent    *agent
	event    string
	moment   moment
	binary   string
	flag     string // says where the hook is installed
	in       *payload
	reads    []string       // the files that the call displayed
	receipts []ledger.Entry // for the parts of the answer that come from the index
	state    local.Dir      // set once the repository is known
	dir      atomic.Value   // a string: where to log, which [Answer] may read while the visit goes on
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
	// Gemini and Copilot report our own request as a prompt.
	if in.borrowed(v.agent) || v.moment == atPrompt && block.HasRequest(in.Prompt) {
		return outcome{}
	}
	v.in = in
	v.dir.Store(in.dir())
	if in.Probe {
		return v.answerProbe(ctx)
	}
	text, err := v.answer(ctx)
	if text == "" {
		return outcome{err: err}
	}
	if ctx.Err() == nil { // else the agent has had no answer
		v.note(text)
	}
	if v.moment == atTurnEnd {
		return outcome{v.agent.sendBack(text).encode(), err}
	}
	return outcome{v.agent.reply(v.event, in, text).encode(), err}
}

func (v *visit) answer(ctx context.Context) (string, error) {
	var need need
	if v.moment == atResult || v.moment == atFailure {
		need = needOf(v.agent, v.in, v.moment)
		if v.moment == atResult {
			v.reads = v.in.filesRead()
		}
		if need.none() && v.reads == nil && !v.owesReminder() {
			return "", nil
		}
	}
	store, err := gitstore.Open(ctx, existing(v.in.dir()))
	if err != nil {
		return "", err
	}
	defer store.Close()
	repo := store.Repo()
	v.state = local.Of(repo)
	if admitted, err := v.admit(ctx, repo); !admitted {
		return "", err
	}
	defer v.catchUp(repo) // last, as a handover waits while a run is at work
	record := toldIn(local.Of(repo), v.agent, v.in.conversation())
	switch {
	case v.moment == atEnd:
		presenceIn(repo).leave(v.in.session(v.agent))
		return "", hooks.Start(repo, v.binary, "post-commit")
	case v.moment == atTurnEnd:
		return v.reflect(ctx, store)
	case v.moment == atCompact:
		record.compact()
		return "", nil
	case v.moment != atStart:
		presenceIn(repo).attend(v.in.session(v.agent), handover.WorktreeOf(ctx, repo).Branch)
	case v.in.Source == "compact":
		record.compact()
	case v.in.Source == "clear":
		record.forget()
	}
	ix, current, err := index.Peek(store)
	if err != nil {
		return "", fmt.Errorf("open the index: %w", err)
	}
	defer ix.Close()
	var startErr, glimpseErr error
	if !current {
		startErr = hooks.Start(repo, v.binary, "post-checkout")
		glimpseErr = ix.Glimpse(ctx)
	}
	text, err := v.speak(ctx, knowledge{store, ix, current}, record, need)
	if current && ix.Unprepared() {
		startErr = hooks.Start(repo, v.binary, "post-checkout")
	}
	return text, errors.Join(startErr, glimpseErr, err)
}

// catchUp has sessions mined that reported no end, and that no commit followed.
func (v *visit) catchUp(repo *git.Repo) {
	switch v.moment {
	case atEnd: // it has started a run
	case atStart:
		hooks.CatchUp(repo, v.binary, 0)
	default:
		hooks.CatchUp(repo, v.binary, hooks.Seldom)
	}
}

// knowledge is what a visit answers from.
type knowledge struct {
	store   *gitstore.Store
	ix      *index.Index
	current bool // the index does not lag
}

// speak returns all that is due to the conversation, and notes that it has had it.
func (v *visit) speak(ctx context.Context, k knowledge, record told, need need) (string, error) {
	if k.ix.Empty() && !record.load()[compacted] && !presenceIn(k.store.Repo()).abandoned() {
		return "", nil
	}
	request := need.request(ctx, k.ix, k.store.Repo().Top, v.in.dir())
	request = v.withReads(ctx, k, request)
	request.Session = v.in.session(v.agent)
	if v.moment == atPrompt {
		request.Query = v.in.request()
	}
	defer record.hold(ctx)()
	before := record.load()
	had := maps.Clone(before)
	text, tellErr := v.tell(ctx, k.ix, had, request)
	unfinished, handErr := v.handOver(ctx, k, had)
	lessons, remindErr := v.remind(ctx, k, had)
	if !maps.Equal(had, before) {
		record.save(had)
	}
	return withLines(text, append(unfinished, lessons...)), errors.Join(tellErr, handErr, remindErr)
}

// withLines adds lines to the last block of a text, or makes a block of them.
func withLines(text string, lines []string) string {
	start, ends := strings.CutSuffix(text, block.Close)
	if !ends {
		return strings.TrimSpace(block.Of(lines))
	}
	for _, line := range lines {
		start += block.Line(line) + "\n"
	}
	return start + block.Close
}

// tell returns the blocks for a request, and the briefing if that is due,
// without what the conversation has had. If one fails it still returns the other.
func (v *visit) tell(ctx context.Context, ix *index.Index, had map[format.ID]bool, request index.Request) (text string, failed error) {
	if ix.Empty() {
		return "", nil
	}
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
		}
		if inherited := v.in.Source == "fork"; !inherited {
			v.receipts = append(v.receipts, found.Receipt(ledger.Hook, request))
		}
		return found.Text
	}
	if request.Query != "" || request.Failure != "" || len(request.Paths) > 0 {
		request.Budget = hitBudget
		text = add(request, func(id format.ID) format.ID { return id })
	}
	// A prompt makes up for a start that was not reported, or that found no index.
	makesUp := v.moment == atPrompt && v.in.conversation() != ""
	if !had[briefed] && (v.moment == atStart || makesUp) {
		briefing := add(index.Request{Session: request.Session, Greet: v.moment == atStart || !v.agent.reportsStart()}, inBriefing)
		if v.in.Source != "fork" { // a fork inherits it
			text = briefing + text
		}
		had[briefed] = true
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
