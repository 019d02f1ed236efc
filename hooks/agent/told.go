package agent

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

const (
	toldFolder = "told"
	// briefed stands among the ids once a conversation has had its briefing.
	briefed format.ID = "briefed"
	// handedOver stands there once it is too late to tell it of another session's unfinished work.
	handedOver format.ID = "handed-over"
	// compacted stands there from a compaction until the conversation is reminded of its lessons.
	compacted format.ID = "compacted"
	// A conversation may be resumed, so its record outlives it, until this many newer ones exist.
	mostTold = 200
)

// told is the file that lists what one conversation has been told, an id on each line.
type told struct {
	state local.Dir
	name  string // empty if the agent did not name the conversation
}

func toldIn(state local.Dir, a *agent, conversation string) told {
	if conversation == "" {
		return told{state: state}
	}
	sum := sha256.Sum256([]byte(a.name + "/" + conversation))
	return told{state, filepath.Join(toldFolder, hex.EncodeToString(sum[:8]))}
}

// inBriefing is how an id is listed if only the briefing had it.
func inBriefing(id format.ID) format.ID { return briefed + ":" + id }

// hold keeps the hooks of parallel calls from both saying one thing. It goes on
// without the lock rather than be late.
func (t told) hold(ctx context.Context) (release func()) {
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	release, err := t.state.Lock(ctx, toldFolder)
	if err != nil {
		return func() {}
	}
	return release
}

func (t told) load() map[format.ID]bool {
	ids := map[format.ID]bool{}
	if t.name != "" {
		data, _ := os.ReadFile(t.state.Path(t.name)) // there may be none yet
		for id := range strings.FieldsSeq(string(data)) {
			ids[format.ID(id)] = true
		}
	}
	return ids
}

// save is best effort: where nothing can be written, repeating beats silence.
func (t told) save(ids map[format.ID]bool) {
	if t.name == "" || t.state.Make() != nil {
		return
	}
	if !local.Exists(t.state.Path(t.name)) {
		_ = t.state.Make(toldFolder)
		dropOldest(t.state.Path(toldFolder), mostTold-1)
	}
	var lines strings.Builder
	for id := range ids {
		lines.WriteString(string(id) + "\n")
	}
	_ = t.state.Write(t.name, []byte(lines.String()))
}

// compact starts the list afresh, as the model no longer has what it was told.
func (t told) compact() { t.save(map[format.ID]bool{compacted: true, handedOver: true}) }

func (t told) forget() {
	if t.name != "" {
		_ = os.Remove(t.state.Path(t.name)) // there may be none
	}
}

// dropOldest leaves the newest files of a folder, once it has a quarter more. Finding those takes a look at each.
func dropOldest(dir string, keep int) {
	entries, _ := os.ReadDir(dir) // what cannot be listed cannot be removed
	if len(entries) <= keep+keep/4 {
		return
	}
	changed := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			changed[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return changed[b.Name()].Compare(changed[a.Name()]) })
	for _, entry := range entries[keep:] {
		_ = os.Remove(filepath.Join(dir, entry.Name()))
	}
}
