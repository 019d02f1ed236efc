package agent

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// patience leaves a margin before the agent's own timeout, which it would report.
const patience = (timeout - 1) * time.Second

// Answer returns what to print for one of an agent's events, whose JSON is in
// input. That is nothing if there is nothing new to say, and on any bad input,
// error, panic or delay. To mine, or to bring the index up to date, it starts
// binary in the background and does not wait.
func Answer(ctx context.Context, binary, agent, event string, input io.Reader) []byte {
	a := agentNamed(agent)
	if a == nil || a.moment(event) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answered := make(chan []byte, 1)
	go func() {
		defer close(answered)
		defer func() { _ = recover() }()
		in, err := readPayload(input)
		if err != nil || in.borrowed(a) {
			return
		}
		v := &visit{agent: a, moment: a.moment(event), in: in, binary: binary}
		if text := v.answer(ctx); text != "" {
			answered <- a.reply(event, in, text).encode()
		}
	}()
	select {
	case answer := <-answered:
		return answer
	case <-ctx.Done():
		return nil
	}
}

// A visit is one call of a hook by an agent.
type visit struct {
	agent  *agent
	moment moment
	in     *payload
	binary string
}

func (v *visit) answer(ctx context.Context) string {
	var need need
	if v.moment == atResult || v.moment == atFailure {
		if need = needOf(v.agent, v.in, v.moment); need.none() {
			return ""
		}
	}
	store, err := gitstore.Open(ctx, existing(v.in.dir()))
	if err != nil {
		return ""
	}
	defer store.Close()
	repo := store.Repo()
	if _, everywhere := v.agent.wiring.(hermesPlugin); everywhere && !slices.Contains(wired(repo), v.agent) {
		return ""
	}
	record := toldIn(local.Of(repo), v.agent, v.in.conversation())
	switch {
	case v.moment == atEnd:
		hooks.Start(repo, v.binary, "post-commit")
		return ""
	case v.moment == atCompact:
		record.forget()
		return ""
	case v.moment == atStart && (v.in.Source == "compact" || v.in.Source == "clear"):
		record.forget()
	}
	ix, current, err := index.Peek(store)
	if err != nil {
		return ""
	}
	defer ix.Close()
	if !current {
		hooks.Start(repo, v.binary, "post-checkout")
	}
	if ix.Empty() {
		return ""
	}
	request := need.request(ctx, ix, repo.Top, v.in.dir())
	if v.moment == atPrompt {
		request.Query = v.in.request()
	}
	return v.tell(ctx, ix, record, request)
}

// tell returns the blocks for a request, and the briefing if that is due,
// without what the conversation has had.
func (v *visit) tell(ctx context.Context, ix *index.Index, record told, request index.Request) (text string) {
	defer record.hold(ctx)()
	had, changed := record.load(), false
	add := func(request index.Request, as func(format.ID) format.ID) string {
		// The briefing only names a pitfall. Its fix is news when the error is met.
		skip := request.Skip
		request.Skip = func(id format.ID) bool {
			return had[id] || request.Failure == "" && had[inBriefing(id)] || skip != nil && skip(id)
		}
		found, err := ix.Context(ctx, request)
		if err != nil || ctx.Err() != nil {
			return ""
		}
		for _, id := range found.IDs {
			had[as(id)], changed = true, true
		}
		return found.Text
	}
	if request.Query != "" || request.Failure != "" || len(request.Paths) > 0 {
		request.Budget = hitBudget
		text = add(request, func(id format.ID) format.ID { return id })
	}
	// A prompt makes up for a start that was not reported, or that found no index.
	if !had[briefed] && (v.moment == atStart || v.moment == atPrompt && record.name != "") {
		if briefing := add(index.Request{}, inBriefing); v.in.Source != "fork" { // a fork inherits it
			text = briefing + text
		}
		had[briefed], changed = true, true
	}
	if changed {
		record.save(had)
	}
	return strings.TrimSpace(text)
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
