//go:build forge

package forgetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"gopkg.in/yaml.v3"
)

type step struct {
	Uses, Run string
	With, Env map[string]string
}

// cmdWorkflow is `workflow`. It lints the workflow in docs/sharing.md, and runs
// it for the pull request $PR as a runner would that has git and Go, and no git-knowledge.
func cmdWorkflow(ts *testscript.TestScript, fails bool, _ []string) {
	source, err := filepath.Abs("../../..")
	ts.Check(err)
	_, text, _ := strings.Cut(ts.ReadFile(filepath.Join(source, "docs/sharing.md")), "### Checking proposals in CI")
	_, text, _ = strings.Cut(text, "```yaml\n")
	text, _, _ = strings.Cut(text, "```")
	lint := exec.Command(tool("actionlint"), "-")
	lint.Stdin = strings.NewReader(text)
	if out, err := lint.CombinedOutput(); err != nil {
		ts.Fatalf("actionlint: %v\n%s", err, out)
	}
	var workflow struct {
		Jobs struct{ Fsck struct{ Steps []step } }
	}
	ts.Check(yaml.Unmarshal([]byte(text), &workflow))
	awaitRequest(ts, "/repos/"+ts.Getenv("REPO")+"/pulls/"+ts.Getenv("PR"))

	temp, err := os.MkdirTemp(ts.Getenv("WORK"), "runner")
	ts.Check(err)
	r := runner{ts, temp, strings.NewReplacer("${{ vars.GIT_KNOWLEDGE_URL }}", "file://"+source, "${{ github.event.pull_request.number }}", ts.Getenv("PR"))}
	ts.Check(os.Mkdir(r.workspace(), 0o777))
	for _, step := range workflow.Jobs.Fsck.Steps {
		if err = r.run(step); err != nil {
			break
		}
	}
	if fails != (err != nil) {
		ts.Fatalf("the workflow ended with %v", err)
	}
}

type runner struct {
	ts          *testscript.TestScript
	temp        string
	expressions *strings.Replacer
}

func (r runner) workspace() string { return filepath.Join(r.temp, "workspace") }

func (r runner) run(s step) error {
	switch action, _, _ := strings.Cut(s.Uses, "@"); {
	case action == "actions/checkout" && s.With["fetch-depth"] == "0":
		s.Run = fmt.Sprintf("git clone -q %s/%s.git .", site, r.ts.Getenv("REPO"))
	case action == "actions/setup-go":
		s.Run = "go telemetry off"
	case action != "":
		r.ts.Fatalf("the test knows no action like %v", s)
	}
	pathFile := filepath.Join(r.temp, "path")
	added, _ := os.ReadFile(pathFile) // no step may have written it yet
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "git-knowledge"))
		return err == nil
	})
	cmd := exec.Command("bash", "-e", "-c", s.Run)
	cmd.Dir, cmd.Stdout, cmd.Stderr = r.workspace(), r.ts.Stdout(), r.ts.Stderr()
	cmd.Env = []string{"HOME=" + r.temp, "RUNNER_TEMP=" + r.temp, "GITHUB_PATH=" + pathFile, "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + strings.Join(append(strings.Fields(string(added)), path...), ":"),
		"GOCACHE=" + os.Getenv("GOCACHE"), "GOMODCACHE=" + os.Getenv("GOMODCACHE"), "GOPROXY=off"}
	for name, value := range s.Env {
		cmd.Env = append(cmd.Env, name+"="+r.expressions.Replace(value))
	}
	return cmd.Run()
}
