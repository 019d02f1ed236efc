package insight

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/storytest"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

func noHistory([]format.ID) (met, read int) { return 0, 0 }

// rich returns sessions with far more moments than can be sent.
func rich(n int) (readings []*Reading) {
	for i := range n {
		s := &transcript.Session{Agent: "test", ID: fmt.Sprint(i)}
		for j := range 60 {
			s.Events = append(s.Events, transcript.Event{Kind: transcript.Prompt, At: fmt.Sprint(j),
				Text: fmt.Sprintf("Never let worker %d of pool %d hold a lock while it waits, because the queue then hangs without a word in the log.", j, i)})
		}
		readings = append(readings, unread(s))
	}
	return readings
}

// fullCheckout has more instructions than can be shown, and nothing against any claim.
type fullCheckout struct{}

func (fullCheckout) Lacks(*transcript.Session) []string { return nil }
func (fullCheckout) Check(*format.Finding) gate.Doubt   { return "" }
func (fullCheckout) Instructions() (list []string) {
	for i := range 200 {
		list = append(list, fmt.Sprintf("A worker of pool %d waits on the queue, holds the lock and writes a word in the log.", i%16)+strings.Repeat(".", i/16))
	}
	return list
}

func TestAHundredSessionsFitADaysBudget(t *testing.T) {
	const answer = 2000 // tokens, for a dozen lessons
	config, err := model.Configure(func(key string) string { return map[string]string{model.ProviderKey: "claude"}[key] })
	if err != nil {
		t.Fatal(err)
	}
	spent := 0
	r, err := NewReader(config, func(string) string { return "" }, "", func(_ context.Context, _ string, req model.Request, into model.Answer) error {
		if spent+req.Tokens()+req.MaxOutput > config.Budget {
			return model.ErrBudget
		}
		spent += req.Tokens() + answer
		return json.Unmarshal([]byte(`{"knowledge":[]}`), into)
	})
	if err != nil {
		t.Fatal(err)
	}
	r.Checkout = fullCheckout{}
	for i := range 200 {
		content := fmt.Sprintf("Worker %d takes the lock of its queue before it writes to the log.", i)
		r.Known.Add(&format.Finding{ID: format.ContentID(content), Content: content}, gate.Current)
	}
	for group := range slices.Chunk(rich(100), r.SessionsInACall()) {
		if _, err := r.Moments(t.Context(), group, noHistory); err != nil || group[0].Lacks(Skimmed) || !group[0].Lacks(Whole) {
			t.Fatalf("after %d tokens: %v, %v", spent, err, group[0].Read)
		}
	}
	t.Log(spent)
	if spent < config.Budget*3/4 {
		t.Errorf("only %d tokens were spent, so this is not the worst case", spent)
	}
}

func TestSessionsThatOverflowAreHalved(t *testing.T) {
	var sent strings.Builder
	r := readerOf(t, func(_ context.Context, _ string, req model.Request, answer model.Answer) error {
		if req.Tokens() > 4000 {
			return model.ErrOverflow
		}
		sent.WriteString(req.User)
		return json.Unmarshal([]byte(`{"knowledge":[]}`), answer)
	})
	readings := rich(5)
	if _, err := r.Moments(t.Context(), readings, noHistory); err != nil {
		t.Fatal(err)
	}
	for i, reading := range readings {
		if reading.Lacks(Skimmed) || !strings.Contains(sent.String(), fmt.Sprintf("worker 59 of pool %d ", i)) {
			t.Errorf("session %d was not read", i)
		}
	}
}

func TestACutOffAnswerGetsMoreRoomFirst(t *testing.T) {
	for answer, want := range map[int][]int{0: {8000, 16000}, 9000: {9000, 9000}} {
		var limits, sizes []int
		r, _ := NewReader(model.Config{Context: 128000, Budget: 1e6, Answer: answer}, func(string) string { return "" }, "",
			func(_ context.Context, _ string, req model.Request, into model.Answer) error {
				limits, sizes = append(limits, req.MaxOutput), append(sizes, req.Tokens())
				if len(limits) == 1 {
					return model.ErrTruncated
				}
				return json.Unmarshal([]byte(`{"knowledge":[]}`), into)
			})
		if _, err := r.Moments(t.Context(), rich(1), noHistory); err != nil || !slices.Equal(limits, want) || (sizes[1] == sizes[0]) != (answer == 0) {
			t.Errorf("with %d: %v after limits of %v and requests of %v", answer, err, limits, sizes)
		}
	}
}

func TestTriggerAndFix(t *testing.T) {
	s := storytest.Session(t, `> Build it
		$ make bundle
		$ make build
		| error: the schema bundle is out of date
		! 2
		$ curl https://example.com/help
		| Run make doctor to mend it.
		$ make doctor
		$ make fetch-schemas && make build
		| built the schema bundle afresh
		$ git reset --hard
		$ make broken
		! 1
		< The schema bundle goes stale after a pull.`)
	const stale = "schema bundle is out of date"
	for _, c := range []struct{ trigger, fix, want string }{
		{"Schema bundle is  out of date", "`make fetch-schemas && make build`", stale + "|make fetch-schemas && make build"},
		{stale, "", stale + "|"},
		{stale, "make fetch", stale + "|"},
		{stale, "make bundle", stale + "|"}, // it ran before
		{stale, "make broken", stale + "|"},
		{stale, "make doctor", stale + "|"},
		{stale, "git reset --hard", stale + "|"},
		{"the schema is corrupt", "make fetch-schemas", "|"},
		{"built the schema bundle", "make fetch-schemas", "|"},
		{"error: the", "make fetch-schemas", "|"},
	} {
		found, _ := read(t, s, nil, item{"The schema bundle goes stale after a pull.", "pitfall", "The schema bundle goes stale", 0.7, links{Trigger: c.trigger, Fix: c.fix}})
		if got := found[0].Trigger + "|" + found[0].Fix; got != c.want {
			t.Errorf("%q and %q give %q", c.trigger, c.fix, got)
		}
	}
}

func TestWhatMayBeSuperseded(t *testing.T) {
	const old = "The queue drops jobs when the worker restarts."
	const byAgent, byPerson = "a restart of the worker loses unacknowledged jobs", "Acknowledge jobs late, as a worker may restart"
	s := storytest.Session(t, "> "+byPerson+".\n< So "+byAgent+" in the queue.")
	for i := range s.Events {
		s.Events[i].Time = s.Events[i].Time.AddDate(2025, 0, 0) // 2026
	}
	rule := format.Miner("rule/cause")
	for _, c := range []struct {
		known format.Finding
		quote string
		want  bool
	}{
		{format.Finding{Miner: rule, Trigger: "job lost", Date: "2027-01-01"}, byAgent, true},
		{format.Finding{Miner: format.ModelMiner("m"), Date: "2025-01-01"}, byAgent, true},
		{format.Finding{Miner: rule, Kind: format.Convention}, byPerson, true},
		{format.Finding{Miner: rule, Kind: format.Convention}, byAgent, false},
		{format.Finding{Miner: format.ModelMiner("m"), Date: "2027-01-01"}, byAgent, false},
		{format.Finding{Miner: rule, Edited: true}, byAgent, false},
		{format.Finding{Miner: rule, Key: format.TopicTest.Key("TestQueue")}, byAgent, false},
		{format.Finding{Miner: "person"}, byPerson, false},
	} {
		c.known.ID, c.known.Content = format.ContentID(old), old
		r := readerOf(t, func(_ context.Context, _ string, _ model.Request, answer model.Answer) error {
			data, _ := json.Marshal(map[string][]item{"knowledge": {{"Unacknowledged jobs are lost in a restart of the worker, so acknowledge them late.", "pitfall", c.quote, 0.7,
				links{Supersedes: string(c.known.ID[:8])}}}})
			return json.Unmarshal(data, answer)
		})
		r.Known.Add(&c.known, gate.Current)
		r.Known.noteMined(&c.known)
		found, err := r.Rest(t.Context(), unread(s))
		if err != nil || len(found) != 1 {
			t.Fatal(err, r.Dropped)
		}
		f := found[0]
		if replaces := slices.Contains(f.Supersedes, c.known.ID); replaces != c.want || replaces == (f.ID == c.known.ID) || replaces && f.Trigger != c.known.Trigger {
			t.Errorf("beside %+v, quoting %q: %+v", c.known, c.quote, f)
		}
	}
}

func TestAClaimInAnotherLanguageThanItsQuote(t *testing.T) {
	const said = "Rechnungen dürfen nachträglich nie geändert werden"
	s := storytest.Session(t, "> "+said+".\n< Understood: an invoice stays as it is, and I will issue a credit note.")
	for fact, want := range map[string]int{"Never change an invoice; issue a credit note.": 1, "Deployments happen on Fridays by hand.": 0} {
		if found, dropped := read(t, s, nil, item{Fact: fact, Category: "convention", Evidence: said, Confidence: 0.7}); len(found) != want {
			t.Errorf("%q: dropped %v", fact, dropped)
		}
	}
}
