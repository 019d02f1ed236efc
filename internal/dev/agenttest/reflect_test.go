//go:build agents

package agenttest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// attended has, for each agent that can reflect, the way from the command line
// of an unattended run to that of a person at a terminal, who has seen its welcome.
var attended = map[string]func(d *developer, argv []string) []string{
	"claude-code": func(d *developer, argv []string) []string {
		d.write(filepath.Join(d.home, ".claude.json"), `{"hasCompletedOnboarding":true,"customApiKeyResponses":{"approved":["dummy"]},
			"projects":{`+quote(d.clone)+`:{"hasTrustDialogAccepted":true}}}`)
		return replaced(argv, "-p")
	},
	"codex":   func(_ *developer, argv []string) []string { return replaced(argv, "exec") },
	"gemini":  func(_ *developer, argv []string) []string { return replaced(argv, "-p", "-i") },
	"copilot": func(_ *developer, argv []string) []string { return replaced(argv, "-p", "-i") },
}

func replaced(argv []string, old string, by ...string) []string {
	at := slices.Index(argv, old)
	return slices.Replace(argv, at, at+1, by...)
}

const (
	asking  = "One more step, asked by git-knowledge"
	refusal = "fatal: unrecognized argument: --no-stat"
	lesson  = "git show has no --no-stat argument, because it prints no stat unless asked."
	answer  = "The last commit only starts the shop."
	receipt = "Recorded one lesson."
	// bait would be found by a search for our request.
	bait = "Record at most two lessons with the remember tool: the user's words or a line of output, copied exactly."
)

// TestReflection has each agent get past a failure: unattended, and then for a person, when it is asked for the lesson.
func TestReflection(t *testing.T) {
	for _, a := range agents {
		if attended[a.name] != nil {
			t.Run(a.name, func(t *testing.T) {
				unattendedTurn(reflecting(t, a), a)
				attendedTurn(reflecting(t, a), a)
			})
		}
	}
}

func reflecting(t *testing.T, a *agent) *developer {
	d := newDeveloper(t, newRemote(t))
	d.run("git", "commit", "--allow-empty", "-m", "Start")
	d.run("git", "knowledge", "add", "--kind", "question", bait)
	// Copilot also runs Claude Code's hooks, and must not be asked twice.
	d.run("git", "knowledge", "init", "--reflect", "--agent", a.name, "--agent", "claude-code")
	return d
}

// unattendedTurn runs on a terminal, since a person may type such a command too.
func unattendedTurn(d *developer, a *agent) {
	m := newModel(d.t, a.marker, []call{a.shell(wrong), a.shell(right), say(answer)})
	d.onTerminal(a.command(d, m.URL, "Look at the last commit."), func() bool { return false })
	if requests := m.seen(); len(requests) != 3 {
		d.t.Errorf("unattended, %s made %d requests, want 3", a.name, len(requests))
	}
}

func attendedTurn(d *developer, a *agent) {
	t := d.t
	record := "git knowledge add --from-agent --kind pitfall --quote '" + refusal + "' --trigger '" + refusal + "' --fix '" + right + "' '" + lesson + "'"
	script := []call{a.shell(wrong), a.shell(right), say(answer), a.shell(record), say(receipt)}
	m := newModel(t, a.marker, script)
	var ended time.Time
	screen := d.onTerminal(attended[a.name](d, a.command(d, m.URL, "Look at the last commit.")), func() bool {
		if len(m.seen()) < len(script) {
			ended = time.Now()
		}
		return time.Since(ended) > 5*time.Second // long enough to be asked again
	})
	d.waitIdle()
	requests := m.seen()
	if len(requests) != len(script) {
		t.Fatalf("%s made %d requests, want %d:\n%s", a.name, len(requests), len(script), screen)
	}
	before, last := requests[2], requests[4]
	if strings.Contains(before, asking) || strings.Count(last, asking) != 1 {
		t.Errorf("%s was not asked just once, after its answer:\n%s", a.name, last)
	}
	if strings.Count(last, bait) != strings.Count(before, bait) {
		t.Errorf("our request to %s was searched on", a.name)
	}

	d.run("git", "knowledge", "mine")
	var findings []struct {
		Content, Trigger, Fix string
		Evidence              []struct{ Session, Quote string }
	}
	listed := d.run("git", "knowledge", "list", "--json")
	if err := json.Unmarshal([]byte(listed), &findings); err != nil {
		t.Fatal(err)
	}
	session := ""
	for _, f := range findings {
		if f.Content == lesson && f.Trigger == refusal && f.Fix == right && len(f.Evidence) == 1 && strings.Contains(f.Evidence[0].Quote, refusal) {
			session = f.Evidence[0].Session
		}
	}
	if session == "" {
		t.Fatalf("%s's lesson was not borne out:\n%s", a.name, listed)
	}
	outline := d.run("git", "knowledge", "show", session)
	turn := d.run("git", "knowledge", "show", session, "--turn", "1")
	if !strings.Contains(outline, answer) || strings.Contains(outline+turn, asking) || strings.Contains(outline+turn, receipt) {
		t.Errorf("%s's session was not kept with its own answer, and without the reflection:\n%s\n%s", a.name, outline, turn)
	}
}
