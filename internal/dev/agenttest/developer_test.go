//go:build agents

package agenttest

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/idle"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// A developer has a home and a clone, and nothing of the caller's environment but PATH.
type developer struct {
	t           *testing.T
	installed   string // the folder with the agents
	home, clone string
}

func newDeveloper(t *testing.T, remote string) *developer {
	installed := os.Getenv("AGENTS")
	interfaces, err := net.Interfaces()
	if installed == "" || err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		t.Fatal("run `make test-agents`, which installs the agents and cuts them off from the network")
	}
	dir := t.TempDir()
	d := &developer{t, installed, filepath.Join(dir, "home"), filepath.Join(dir, "shop")}
	d.write(filepath.Join(d.home, ".gitconfig"), "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	d.write(filepath.Join(d.home, ".profile"), "PATH="+shell.Quote(os.Getenv("PATH"))+"\n") // some agents use a login shell
	// This comes before init, which adds its hooks to the file.
	d.write(filepath.Join(d.home, ".gemini/settings.json"), `{"security":{"auth":{"selectedType":"gemini-api-key"}},
		"privacy":{"usageStatisticsEnabled":false},"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}`)
	if err := os.Mkdir(d.clone, 0o777); err != nil {
		t.Fatal(err)
	}
	d.run("git", "clone", "--quiet", remote, ".")
	t.Cleanup(d.waitIdle)
	return d
}

func (d *developer) write(path, content string) {
	d.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		d.t.Fatal(err)
	}
}

// run runs a command in the clone and returns all that it printed.
func (d *developer) run(argv ...string) string {
	d.t.Helper()
	ctx, cancel := context.WithTimeout(d.t.Context(), 5*time.Minute)
	defer cancel()
	out, err := d.command(ctx, argv).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return string(out)
}

func (d *developer) command(ctx context.Context, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.WaitDelay = d.clone, 10*time.Second
	cmd.Env = []string{"HOME=" + d.home, "PATH=" + os.Getenv("PATH"), "PWD=" + d.clone, "SHELL=/bin/bash", "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

// session has an agent carry out a script. It returns the requests to the model:
// one before each call, and one after the last.
func (d *developer) session(a *agent, prompt string, script ...call) []string {
	d.t.Helper()
	m := newModel(d.t, a.marker, script)
	out := d.run(a.command(d, m.URL, prompt)...)
	d.waitIdle()
	requests := m.seen()
	if len(requests) <= len(script) {
		d.t.Fatalf("%s made %d requests for %d calls:\n%s", a.name, len(requests), len(script), out)
	}
	return requests
}

// waitIdle waits until no process works in the clone, as background runs do.
func (d *developer) waitIdle() {
	if err := idle.WaitCalm(d.clone, 150*time.Millisecond); err != nil {
		d.t.Fatal(err)
	}
}
