package stats

import (
	"fmt"
	"math/rand"
	"testing"
	"testing/quick"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

func day(n int) time.Time { return time.Date(2026, 3, 1+n, 12, 0, 0, 0, time.UTC) }

func failure(n, kind, calls int) archive.Episode {
	return archive.Episode{Time: day(n), Command: "make", Tool: "make", Ending: archive.Left, Calls: calls, Seconds: 10 * calls,
		Signs: []diagnose.Sign{{Kind: diagnose.ErrorSign, Shape: fmt.Sprint("error of kind ", kind)}}}
}

func linked(t *testing.T, p *past) *past {
	if err := p.link(func(string) (format.ID, error) { return "", nil }); err != nil {
		t.Fatal(err)
	}
	return p
}

// The weeks, the failures and two periods that meet each add up to the whole.
func TestPartsAddUp(t *testing.T) {
	property := func(sessions [][][2]uint8, cut uint8) bool {
		p, kinds, want := newPast(nil), map[uint8]int{}, 0
		for n, met := range sessions {
			var episodes []archive.Episode
			for _, m := range met {
				kind := m[0] % 40
				episodes = append(episodes, failure(n, int(kind), int(m[1])))
				if first, seen := kinds[kind]; !seen {
					kinds[kind] = n
				} else if first != n {
					want++
				}
			}
			p.addConversation(archive.Header{Session: fmt.Sprint("a/", n), Started: day(n)}, episodes)
		}
		whole := count(linked(t, p), nil, nil, Period{})
		var weeks, failures, halves Cost
		sum := func(to *Cost, c Cost) { *to = Cost{to.Repeats + c.Repeats, to.Steps + c.Steps, to.Seconds + c.Seconds} }
		for _, w := range whole.Weeks {
			sum(&weeks, w.Cost)
		}
		for _, f := range whole.Failures {
			sum(&failures, f.Cost)
		}
		sum(&halves, count(p, nil, nil, Period{Until: format.DateOf(day(int(cut % 50)))}).Repeated.Cost)
		sum(&halves, count(p, nil, nil, Period{Since: format.DateOf(day(int(cut%50) + 1))}).Repeated.Cost)
		all := whole.Repeated.Cost
		return all.Repeats == want && weeks == all && failures == all && halves == all
	}
	if err := quick.Check(property, &quick.Config{Rand: rand.New(rand.NewSource(1)), MaxCount: 30}); err != nil {
		t.Error(err)
	}
}

func TestWhatIsNoRepeat(t *testing.T) {
	slip, inProgress := failure(0, 2, 1), failure(0, 3, 1)
	slip.Tool, slip.Command, slip.Path, inProgress.Ending = "", "Edit", "a.go", archive.InProgress
	p := newPast(nil)
	p.addConversation(archive.Header{Session: "a/root", Started: day(0)}, []archive.Episode{failure(0, 1, 1), failure(0, 1, 1), slip, inProgress})
	p.addConversation(archive.Header{Session: "a/fork", Started: day(1)}, []archive.Episode{failure(1, 1, 1)})
	p.addConversation(archive.Header{Session: "a/other", Started: day(2)}, []archive.Episode{slip, inProgress})
	p.addRecord(&format.Session{Name: "a/fork", Root: "a/root"})
	got := count(linked(t, p), nil, nil, Period{})
	if want := (Repeated{Slips: Cost{1, 1, 10}}); got.Repeated != want || got.Sessions != 2 {
		t.Errorf("got %+v in %d sessions, want %+v in 2", got.Repeated, got.Sessions, want)
	}
}
