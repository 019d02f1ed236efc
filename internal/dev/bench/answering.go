//go:build unix

package main

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

func (b *bench) start() {
	here := place(b.dir)
	m := medians(101, func() usage { return here.run("git", "knowledge", "version") }, func() usage { return here.run("git", "version") })
	row("`git knowledge version`", timed(b.clock(m[0]), ""), timed(15*time.Millisecond, "allowed"), 1)
	row("… beside git's own start", timed(b.clock(m[0]), ""), timed(b.clock(m[1]), "for `git version`"), 0)
}

func (b *bench) search() {
	store, larger := b.store(10_000, 10_000), b.store(100_000, 10_000)
	known := finding(3) // a pitfall
	said := strings.Join(strings.Fields(conversation(7, 10_000).Turns[1].Messages[3].Text)[:12], " ")
	grep := medians(5, func() usage { return store.run("git", "grep", "-i", word(2000), "knowledge") })[0]
	for _, ask := range []struct {
		work, event, answer string
		args                []string
	}{
		{"`search` for a rare word", "", word(2000), []string{"search", word(2000)}},
		{"`search` for 18 words, many of them common", "", known.Fix, []string{"search", known.Content}},
		{"`search` for what an agent said", "", sessionID(7)[:8], []string{"search", "--json", said}},
		{"`inject`, a briefing", "", "\n- [", []string{"inject"}},
		{"`inject` for those 18 words", "", known.Fix, []string{"inject", known.Content}},
		{"An agent's hook, on those words as a prompt", `"prompt":"` + known.Content + `"`, known.Fix, []string{"hook", "claude-code", "UserPromptSubmit"}},
		{"An agent's hook, on a failed command", `"tool_name":"Bash","tool_input":{"command":"make"},"error":"Exit code 2\n` + known.Trigger + `"`,
			known.Fix, []string{"hook", "claude-code", "PostToolUseFailure"}},
	} {
		in := func(repo place) func() usage {
			return func() usage {
				// A hook tells a session nothing twice.
				return repo.feed(fmt.Sprintf(`{"session_id":"%s",%s}`, rand.Text(), ask.event), append([]string{"git-knowledge"}, ask.args...)...).saying(ask.answer)
			}
		}
		m := medians(21, in(store), in(larger))
		row(ask.work, timed(b.clock(m[0]), ""), timed(b.clock(grep), "for `git grep`"), 0.1)
		row("… with 100,000 findings", timed(b.clock(m[1]), ""), timed(b.clock(m[0]), "with 10,000"), 2)
	}
	for _, failure := range []struct {
		work string
		kind int
	}{{"The hook, on a failure among 100,000 episodes", 4001}, {"… on one that 10,000 of them had", 0}} {
		m := medians(21, func() usage {
			event := fmt.Sprintf(`{"session_id":"%s","tool_name":"Bash","tool_input":{"command":"make"},"error":%q}`, rand.Text(), "Exit code 2\n"+outputOf(failure.kind))
			return store.feed(event, "git-knowledge", "hook", "claude-code", "PostToolUseFailure").saying(cureOf(failure.kind))
		})
		row(failure.work, timed(b.clock(m[0]), ""), timed(b.clock(grep), "for `git grep`"), 0.05)
	}
}
