package index

import (
	"os"
	"os/exec"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/modeltest"
)

func TestOnlyAnOpenedIndexReachesTheServer(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	server, dir := modeltest.New(), t.TempDir()
	defer server.Close()
	for _, args := range [][]string{{"init", "-q"}, {"config", "knowledge.embed.url", server.URL + "/v1"}, {"config", "knowledge.embed.name", "m"}} {
		if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	store, err := gitstore.Open(t.Context(), dir)
	must(err)
	defer store.Close()
	const content = "Prices are stored as integer cents."
	must(store.Update(t.Context(), func(c *gitstore.Change) error {
		return c.AddFinding(&format.Finding{ID: format.ContentID(content), Kind: format.Fact, Scope: format.Project, Content: content})
	}))
	opened, err := Open(t.Context(), store)
	must(err)
	defer opened.Close()
	peeked, _, err := Peek(store)
	must(err)
	defer peeked.Close()
	for _, ix := range []*Index{peeked, opened} {
		must(ix.Embed(t.Context()))
		results, err := ix.Search(t.Context(), Query{Text: "integer cents"})
		must(err)
		server.Do(func(b *modeltest.Behaviour) {
			if len(results) != 1 || (len(b.Calls) == 0) != ix.peeked {
				t.Errorf("peeked: %v; %d results after %d calls", ix.peeked, len(results), len(b.Calls))
			}
		})
	}
}
