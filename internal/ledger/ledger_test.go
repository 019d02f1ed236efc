package ledger

import (
	"os"
	"sync"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

func read(t *testing.T, dir local.Dir) []Entry {
	entries, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func TestParallelHooksLoseNothing(t *testing.T) {
	dir := local.Dir(t.TempDir())
	var hooks sync.WaitGroup
	for range 50 {
		hooks.Go(func() { Append(dir, Entry{Bytes: 1}, Entry{}, Entry{Bytes: 2}) })
	}
	hooks.Wait()
	if got := len(read(t, dir)); got != 100 {
		t.Errorf("read %d entries, want 100", got)
	}
}

func TestTornAndFullFiles(t *testing.T) {
	dir := local.Dir(t.TempDir())
	if err := os.WriteFile(dir.Path(current), []byte(`{"time":"2026-03-01T10:`), 0o600); err != nil {
		t.Fatal(err)
	}
	for size := 1; size <= 3; size++ {
		Append(dir, Entry{Bytes: size})
		Append(dir, Entry{Bytes: size, Session: string(make([]byte, fullSize/6))}) // a NUL takes six bytes
		if got := read(t, dir); len(got) != 2*min(size, 2) || got[0].Bytes != max(1, size-1) {
			t.Errorf("round %d left %d entries", size, len(got))
		}
	}
}
