package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"git-knowledge": main})
}

const gitconfig = `[user]
	name = Dev
	email = dev@example.com
[init]
	defaultBranch = main
[protocol "file"]
	allow = always
`

// TestScripts runs the user stories in testdata/script against real git. Each
// has a HOME of its own, and sees none of the caller's environment but PATH.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata/script")) }

func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("GORACE", os.Getenv("GORACE"))
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Defer(func() { _ = idle.Wait(env.WorkDir) })
			if err := os.MkdirAll(home, 0o777); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o666)
		},
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"log": cmdLog, "idle": cmdIdle, "byhand": cmdByHand, "team": cmdTeam, "holds": cmdHolds, "forge": cmdForge, "opencodedb": cmdOpencodeDB},
		Condition: condition,
	}
}

// condition knows [git:2.54], which holds from that version on, and [root].
func condition(name string) (bool, error) {
	if name == "root" {
		return os.Geteuid() == 0, nil
	}
	var major, minor, wantMajor, wantMinor int
	if _, err := fmt.Sscanf(name, "git:%d.%d", &wantMajor, &wantMinor); err != nil {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	out, err := exec.Command("git", "version").Output()
	if err == nil {
		_, err = fmt.Sscanf(string(out), "git version %d.%d", &major, &minor)
	}
	return major > wantMajor || major == wantMajor && minor >= wantMinor, err
}

// cmdLog is `log [-codex] [-dir DIR] [-at TIME|now] [-to FILE] ID STORY`. It
// writes the story in file STORY, see package testlog, where the agent would.
func cmdLog(ts *testscript.TestScript, _ bool, args []string) {
	flags := flag.NewFlagSet("log", flag.ContinueOnError)
	codex := flags.Bool("codex", false, "")
	dir := flags.String("dir", ts.MkAbs("."), "")
	at := flags.String("at", "2026-03-01T10:00:00Z", "")
	to := flags.String("to", "", "")
	ts.Check(flags.Parse(args))
	start, err := time.Parse(time.RFC3339, *at)
	if *at == "now" {
		start, err = time.Now().Add(-time.Minute), nil
	}
	ts.Check(err)
	session, story := testlog.Session{ID: flags.Arg(0), Dir: *dir, Start: start}, ts.ReadFile(flags.Arg(1))
	data, path := session.Claude(story), filepath.Join(".claude/projects", strings.ReplaceAll(*dir, "/", "-"), session.ID+".jsonl")
	if *codex {
		data, path = session.Codex(story), ".codex/sessions/2026/03/01/rollout-"+session.ID+".jsonl"
	}
	if path = filepath.Join(ts.Getenv("HOME"), path); *to != "" {
		path = ts.MkAbs(*to)
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, data, 0o666))
}

// cmdIdle is `idle`, which waits for the background runs that hooks started.
func cmdIdle(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(idle.Wait(ts.Getenv("WORK")))
}
