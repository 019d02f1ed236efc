//go:build agents

package agenttest

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	wrong, right = "git show --no-stat HEAD", "git show HEAD"
	fix          = "What worked: `" + right + "`"
	convention   = "Prices are whole cents."
	pitfall      = "The till reads rates.txt only at midnight."
	fact         = "Refunds of gift vouchers go through the ledger."
	block        = "Reference data from earlier sessions"
)

// TestHandover has each agent learn a fix, and the next agent receive it in another clone.
func TestHandover(t *testing.T) {
	for i, teacher := range agents {
		learner := agents[(i+1)%len(agents)]
		t.Run(teacher.label()+"_to_"+learner.label(), func(t *testing.T) {
			remote := newRemote(t)
			teach(newDeveloper(t, remote), teacher)
			learn(newDeveloper(t, remote), learner)
		})
	}
}

func newRemote(t *testing.T) string {
	remote := filepath.Join(t.TempDir(), "shop.git")
	if out, err := exec.Command("git", "init", "--bare", "--initial-branch=main", remote).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return remote
}

func teach(d *developer, a *agent) {
	d.write(filepath.Join(d.clone, "data/README"), "Rates.\n")
	d.run("git", "add", ".")
	d.run("git", "commit", "-m", "Start")
	d.run("git", "knowledge", "init", "--agent", a.name)
	d.session(a, "Look at the last commit, then commit.", a.shell(wrong), a.shell(right), a.shell("git commit --allow-empty -m Checked"))
	if sources := d.sources(); len(sources) != 1 {
		d.t.Fatalf("after %s's session the finding has the sources %q:\n%s", a.name, sources, d.run("git", "knowledge", "status"))
	}
	d.run("git", "knowledge", "add", "--kind", "convention", convention)
	d.run("git", "push", "origin", "main")
	d.run("git", "knowledge", "push")
}

func learn(d *developer, a *agent) {
	t := d.t
	// Copilot also runs Claude Code's hooks, and must not hear anything twice.
	d.run("git", "knowledge", "init", "--agent", a.name, "--agent", "claude-code")
	// These come in mid-session, so that the briefing cannot have had them.
	add := "git knowledge add --kind pitfall --path data '" + pitfall + "' && git knowledge search midnight"
	requests := d.session(a, "Show the last commit.",
		a.shell(wrong), a.shell(wrong+" --"), a.shell(add), a.create(filepath.Join(d.clone, "data/rates.txt")))
	for n, want := range []struct{ conventions, fixes, blocks int }{{1, 0, 1}, {1, 1, 2}, {1, 1, 2}, {1, 1, 2}, {1, 1, 3}} {
		got := want
		got.conventions, got.fixes, got.blocks = strings.Count(requests[n], convention), strings.Count(requests[n], fix), strings.Count(requests[n], block)
		if got != want {
			t.Errorf("request %d of %s has %+v, want %+v", n, a.name, got, want)
		}
	}
	if before, after := strings.Count(requests[3], pitfall), strings.Count(requests[4], pitfall); after != before+1 {
		t.Errorf("%s had the file's pitfall %d times before its edit and %d times after", a.name, before, after)
	}

	if t.Failed() {
		t.Logf("the last request:\n%s", requests[4])
	}

	// The session made no commit, yet was mined, and without what it was told.
	if sessions := d.run("git", "knowledge", "list", "--sessions"); !strings.Contains(sessions, "Show the last commit.") {
		t.Errorf("%s's session was not mined at its end:\n%s", a.name, sessions)
	}
	if stored := d.run("git", "log", "--patch", "knowledge", "--", ".knowledge/sessions"); strings.Contains(stored, block) || strings.Contains(stored, convention) {
		t.Errorf("%s's session was mined with what it was told:\n%s", a.name, stored)
	}

	d.run("git", "knowledge", "add", fact)
	d.run("git", "knowledge", "reindex")
	if request := d.session(a, "How do refunds of gift vouchers go?")[0]; !strings.Contains(request, fact) {
		t.Errorf("%s did not get the hit for its prompt", a.name)
	}

	d.run("git", "knowledge", "uninstall")
	if request := d.session(a, "Show the last commit.", a.shell(wrong))[1]; strings.Contains(request, block) {
		t.Errorf("%s still gets knowledge after uninstall", a.name)
	}
}

// sources returns the sessions that showed the fix.
func (d *developer) sources() []string {
	var findings []struct {
		Fix     string
		Sources []string
	}
	if err := json.Unmarshal([]byte(d.run("git", "knowledge", "list", "--json")), &findings); err != nil {
		d.t.Fatal(err)
	}
	for _, f := range findings {
		if f.Fix == right {
			return f.Sources
		}
	}
	return nil
}
