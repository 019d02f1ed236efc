//go:build agents

package agenttest

import (
	"strings"
	"testing"
)

// TestKeptOnly has each agent search for itself, where the team lets it be told only what a person stands behind.
func TestKeptOnly(t *testing.T) {
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			d := newDeveloper(t, newRemote(t))
			d.run("git", "knowledge", "add", "Refunds are paid within a week.")
			d.run("git", "knowledge", "add", "--from-agent", fact)
			d.run("git", "knowledge", "trust", "kept")
			told := d.session(a, "Look it up.", a.shell("git knowledge search refunds"))[1]
			if !strings.Contains(told, "within a week") || strings.Contains(told, fact) {
				t.Errorf("%s was not told just the person's finding:\n%s", a.name, d.session(a, "Look.", a.shell("env | cut -d= -f1 | xargs"))[1])
			}
		})
	}
}
