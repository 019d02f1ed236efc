package archive

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var sharedAt = time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)

func sharedSample(t *testing.T) (*Conversation, []byte) {
	c := &Conversation{Header{Session: "codex/till", Branch: "main", Started: sharedAt, Ended: sharedAt, Outcome: "success", Author: "Ann"}, []Turn{{
		Number: 1, Messages: []Message{{Role: Prompt, Text: `Sync the "till", \ now`}}, Edits: []Edit{{"till.go", []uint32{7}}}, Read: []string{"a/b.go"}, Commits: []string{"1a2b3c4"},
		Episodes: []Episode{{Command: "till sync", Error: "asleep", Signs: []diagnose.Sign{{Kind: diagnose.ErrorSign, Shape: "asleep"}},
			Ending: Borrowed, Worked: []string{"till wake"}, Cause: []Message{{Role: Remark, Text: "It sleeps."}}}},
	}}}
	data, err := Offer(c, "Ann", "ann@example.com")
	if err != nil {
		t.Fatal(err)
	}
	return c, data
}

func TestASoundConversationArrivesAsItLeft(t *testing.T) {
	want, data := sharedSample(t)
	if got, err := Accept(data, want.Session, sharedAt); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWhateverIsAcceptedCanBeStoredAndTold(t *testing.T) {
	sample, data := sharedSample(t)
	pieces := strings.Fields(`null [] {} "" -1 1e99 "\u001b[2J" "../x" "9999-01-01T00:00:00Z" "0000-01-01T00:00:00+23:00" true`)
	values := text.Pattern(`:("[^"]*"|\d+|\["[^\]]*\])`)().FindAllSubmatchIndex(data, -1)
	random, kept, accepted := rand.New(rand.NewPCG(1, 1)), Archive(t.TempDir()), 0
	for range 500 {
		at := values[random.IntN(len(values))]
		changed := slices.Concat(data[:at[2]], []byte(pieces[random.IntN(len(pieces))]), data[at[3]:])
		c, err := Accept(changed, sample.Session, sharedAt)
		if err != nil {
			continue
		}
		accepted++
		err = kept.Receive(c)
		stored, readErr := kept.Read(sample.Session)
		if err != nil || readErr != nil || stored.Author == "" || stored.Ended.After(sharedAt) {
			t.Fatalf("%s gives %+v, %v, %v", changed, stored, err, readErr)
		}
		told := stored.Author + stored.Branch + stored.Turns[0].Request()
		for _, e := range stored.Turns[0].Episodes {
			told += e.Problem() + e.Remedy() + e.Account() + e.Signs[0].Shape
		}
		if told != text.Plain(told) || slices.ContainsFunc(stored.Turns[0].Edited(), strayPath) {
			t.Fatalf("%s gives %+v", changed, stored)
		}
	}
	if accepted < 50 {
		t.Errorf("only %d were accepted", accepted)
	}
}

func TestOnlyAWholeConversationOfOurOwnHidesAReceivedOne(t *testing.T) {
	received, _ := sharedSample(t)
	kept := Archive(t.TempDir())
	own := &Conversation{received.Header, received.Turns}
	own.Author, own.Excerpt = "", true
	for _, step := range []struct {
		store  func() error
		author string
	}{
		{func() error { return kept.Put(own) }, ""},
		{func() error { return kept.Receive(received) }, "Ann"},
		{func() error { own.Excerpt = false; return kept.Put(own) }, ""},
		{func() error { return kept.Receive(received) }, ""},
		{func() error { return kept.RemoveReceived(own.Session) }, ""},
	} {
		if err := step.store(); err != nil {
			t.Fatal(err)
		}
		if c, err := kept.Read(own.Session); err != nil || c.Author != step.author {
			t.Fatalf("got %+v, %v; want the one by %q", c, err, step.author)
		}
	}
}
