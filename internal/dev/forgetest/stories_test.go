//go:build forge

package forgetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

const gitconfig = `[init]
	defaultBranch = main
[credential]
	helper = "!f() { echo password=` + password + `; }; f"
[knowledge]
	forge = gitea
`

// TestStories gives each script a HOME, and on the forge an empty repository, $REPO.
func TestStories(t *testing.T) {
	if os.Getenv("FORGE_TOOLS") == "" {
		t.Fatal("run this with `make test-forge`")
	}
	startGitea(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"api": cmdAPI, "clone": cmdClone, "defaultbranch": cmdDefaultBranch, "team": cmdTeam, "log": cmdLog, "pr": cmdPR, "workflow": cmdWorkflow,
		},
	})
}

func setUp(env *testscript.Env) error {
	name := strings.TrimPrefix(filepath.Base(env.WorkDir), "script-")
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars, "HOME="+home, "GIT_CONFIG_NOSYSTEM=1", "SITE="+site, "SSH_PORT="+sshPort, "NAME="+name, "REPO="+reviewer+"/"+name)
	env.Defer(func() { _ = idle.Wait(env.WorkDir) })
	if err := api(reviewer, "POST", "/user/repos", fields{"name": name}, nil); err != nil {
		return err
	}
	for _, member := range members {
		if err := api(reviewer, "PUT", "/repos/"+reviewer+"/"+name+"/collaborators/"+member, fields{"permission": "write"}, nil); err != nil {
			return err
		}
	}
	if err := os.Mkdir(home, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitconfig), 0o666)
}

// cmdAPI is `api USER METHOD PATH [JSON|@FILE]`. It prints Gitea's answer.
func cmdAPI(ts *testscript.TestScript, _ bool, args []string) {
	body := strings.Join(args[3:], "")
	if file, ok := strings.CutPrefix(body, "@"); ok {
		body = ts.ReadFile(file)
	}
	answer, err := request(args[0], args[1], site+"/api/v1"+args[2], []byte(body))
	ts.Check(err)
	_, _ = fmt.Fprintln(ts.Stdout(), string(answer))
}

// cmdDefaultBranch is `defaultbranch REPO`. It prints that, once Gitea has taken in the first push.
func cmdDefaultBranch(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(eventually(func() error {
		var repo struct {
			Empty  bool
			Branch string `json:"default_branch"`
		}
		if err := api(reviewer, "GET", "/repos/"+args[0], nil, &repo); err != nil {
			return err
		}
		if repo.Empty {
			return fmt.Errorf("%s is still empty", args[0])
		}
		_, err := fmt.Fprintln(ts.Stdout(), repo.Branch)
		return err
	}))
}

// cmdClone is `clone USER [REPO [FOLDER]]`. By default it clones $REPO to $WORK/USER.
func cmdClone(ts *testscript.TestScript, _ bool, args []string) {
	user := args[0]
	args = append(args, []string{user, ts.Getenv("REPO"), user}[len(args):]...)
	ts.Check(ts.Exec("git", "clone", "-q", "-c", "user.name="+user, "-c", "user.email="+user+"@example.com", "-c", "credential.username="+user,
		site+"/"+args[1]+".git", filepath.Join(ts.Getenv("WORK"), args[2])))
}

// cmdTeam is `team`. It gives $REPO a main branch, and each member a clone.
func cmdTeam(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(api(reviewer, "POST", "/repos/"+ts.Getenv("REPO")+"/contents/README.md", json.RawMessage(`{"content": "", "new_branch": "main"}`), nil))
	for _, member := range members {
		cmdClone(ts, false, []string{member})
	}
}

// cmdLog is `log STORY ID...`. It writes sessions of the current folder where
// Claude Code would, each with the story in file STORY; see package testlog.
func cmdLog(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(".")
	logs := filepath.Join(ts.Getenv("HOME"), ".claude/projects", strings.ReplaceAll(dir, "/", "-"))
	ts.Check(os.MkdirAll(logs, 0o777))
	for i, id := range args[1:] {
		session := testlog.Session{ID: id, Dir: dir, Start: time.Now().Add(-time.Duration(i+1) * time.Hour)}
		ts.Check(os.WriteFile(filepath.Join(logs, id+".jsonl"), session.Claude(ts.ReadFile(args[0])), 0o666))
	}
}
