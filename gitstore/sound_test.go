package gitstore_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Whatever a writer makes of redacted text, and whenever a log says it was, what is stored passes the check.
func TestWhatIsWrittenPassesTheCheck(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	awkward := func() string {
		var s string
		for range 1 + r.IntN(6) {
			s += pick("RATES_API_KEY", "password", "--token", "the password is", "Bearer", "mysql -p", "<private>", "</private>", "==========",
				"MadeUp7pw7", "swordfish", "null", "2026-13-45", "- a", "é\u2028", `"`, "'", "#") + pick(":", ": ", "=", " ", "\n", ": \n", "\n\n", "")
		}
		s = redact.String(s)
		return text.Clip(pick(s, text.OneLine(s), text.FirstLine(s), strings.ToLower(s)), 1+r.IntN(80))
	}
	times := []time.Time{{}, time.Unix(0, 0), time.Unix(-1<<36, 0), time.UnixMilli(1 << 60), time.Unix(1<<40, 0), time.Unix(1772359200, 0),
		time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -5*3600)), time.Date(10000, 1, 1, 1, 0, 0, 0, time.FixedZone("", 5*3600)),
		time.Date(0, 1, 1, 0, 0, 0, 0, time.FixedZone("", 3600)), time.Date(2026, 3, 1, 0, 0, 0, 0, time.FixedZone("", 99*3600))}
	anyTime := func() time.Time { return times[r.IntN(len(times))] }

	tm := newTeam(t)
	store := tm.clone("ann")
	tm.git("ann", "config", "knowledge.slices", "true")
	const each = 300
	written := 0
	count := func(err error) {
		if !errors.Is(err, gitstore.ErrUnfit) {
			tm.must(err)
			written++
		}
	}
	tm.must(store.Update(t.Context(), func(change *gitstore.Change) error {
		change.Message = "Record"
		for n := range each {
			name := fmt.Sprint("codex/s", n)
			_, err := change.PutSession(&format.Session{Name: name, Agent: "codex", Model: awkward(), Started: anyTime(), Ended: anyTime(), Task: awkward(),
				Tools: []format.ToolUse{{Name: awkward()}}, Observed: []format.Observation{{ID: format.ContentID(name), At: awkward()}}})
			count(err)
			f := &format.Finding{Kind: format.Fact, Scope: format.Project, Content: fmt.Sprint("Claim ", n, ": ", awkward()), Key: format.Key(pick("", name+awkward())),
				Trigger: awkward(), Fix: awkward(), Tags: []string{awkward()}, Miner: format.PersonMiner, Date: format.DateOf(anyTime()),
				Evidence: []format.Evidence{{Session: name, At: awkward(), Quote: awkward()}}}
			f.ID = f.ClaimID()
			count(change.AddFinding(f))
		}
		return nil
	}))
	checked, err := store.Check(t.Context(), "", "")
	tm.must(err)
	if len(checked.Faults) > 0 || written != 2*each {
		t.Errorf("%d of %d records were written, with the faults %v", written, 2*each, checked.Faults)
	}
}
