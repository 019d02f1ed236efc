package gitstore_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// BenchmarkSync times a push and a pull between two clones that have each made
// 200 commits, of a finding and a session each, which the other lacks.
func BenchmarkSync(b *testing.B) {
	for range b.N {
		b.StopTimer()
		t := newTeam(b)
		ann, bob := t.clone("ann"), t.clone("bob")
		for n := range 400 {
			t.must([]*gitstore.Store{ann, bob}[n%2].Update(b.Context(), func(change *gitstore.Change) error {
				content := fmt.Sprintf("Shard %d holds tenant %[1]d", n)
				f := &format.Finding{ID: format.ContentID(content), Kind: format.Fact, Scope: format.Project, Content: content}
				t.must(change.AddFinding(f))
				change.Message = "Learned 1 finding from 1 session"
				_, err := change.PutSession(&format.Session{Name: fmt.Sprint("codex/s", n), Started: time.Unix(int64(n)*9000, 0), Task: content,
					Observed: []format.Observation{{ID: f.ID, At: "call_1"}}})
				return err
			}))
		}
		t.git("ann", "push", "-q", "origin", "knowledge")
		b.StartTimer()
		pushed, err := bob.Push(b.Context(), gitstore.ShareOptions{})
		t.must(err)
		pulled, err := ann.Pull(b.Context())
		t.must(err)
		if len(pushed.Findings) != 200 || len(pulled.Received.Findings) != 200 {
			b.Fatalf("pushed %s and pulled %s", pushed.Summary(), pulled.Received.Summary())
		}
	}
}
