package archive

import (
	"bytes"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestTurnOfALargeFile(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	c := &Conversation{Header: Header{Session: name, Started: noon, Ended: noon}}
	for n := range 200 {
		c.Turns = append(c.Turns, Turn{Number: n + 1, Messages: []Message{{Role: Prompt, Text: strings.Repeat("{\"turn\":1,\n", r.IntN(1500))}}})
	}
	a := newArchive(t)
	must(t, a.Put(c))
	for _, want := range c.Turns {
		if got := a.seekTurn(name, want.Number); got == nil || !reflect.DeepEqual(*got, Conversation{c.Header, []Turn{want}}) {
			t.Fatalf("turn %d was not found as it was put", want.Number)
		}
	}
	if got, err := a.ReadTurn(name, 201); err != nil || len(got.Turns) != 0 {
		t.Errorf("a turn past the end: %d turns, %v", len(got.Turns), err)
	}

	must(t, os.WriteFile(a.Path(name), bytes.Replace(contents(t, a.Path(name)), []byte(`{"turn":100,`), []byte("torn"), 1), fileMode))
	if _, err := a.ReadTurn(name, 100); err == nil {
		t.Error("a damaged turn gave no error")
	}
	if got, _ := a.ReadTurn(name, 150); len(got.Turns) != 1 || got.Turns[0].Number != 150 {
		t.Error("a turn after the damage was not found")
	}
}
