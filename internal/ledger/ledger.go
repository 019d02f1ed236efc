// Package ledger notes what was handed to agents, for `stats`. An [Entry] has
// ids, sizes and short hashes, and no text. [Append] adds some, and [Read] returns all.
package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An Entry is one thing that was handed over.
type Entry struct {
	Time     time.Time   `json:"time"`
	Via      Channel     `json:"via"`
	Occasion Occasion    `json:"occasion"`
	Session  string      `json:"session,omitempty"` // agent/id; only a hook knows it
	IDs      []format.ID `json:"ids,omitempty"`     // of findings and passages
	Bytes    int         `json:"bytes"`
	Signs    []Hash      `json:"signs,omitempty"` // of the failure that it answered
	Cures    [][]Hash    `json:"cures,omitempty"` // the words of each cure that it gave
}

// Channel says how something reached an agent.
type Channel string

// The channels.
const (
	Hook   Channel = "hook"
	Inject Channel = "inject"
	MCP    Channel = "mcp"
)

// Occasion says what something was handed over for.
type Occasion string

// The occasions.
const (
	Briefing Occasion = "briefing"
	Task     Occasion = "task"
	File     Occasion = "file"
	Failure  Occasion = "failure"
	Lookup   Occasion = "lookup"   // the agent's own search, or reading on
	Reminder Occasion = "reminder" // unfinished work, its own lessons, or a request to reflect
)

// The ledger is JSON lines. A file that is full replaces the older one, so there are two at most.
const (
	current, older = "handed.jsonl", "handed.old.jsonl"
	fullSize       = 4 << 20
)

// Append adds the entries that handed anything over, with the present time. It
// is best effort, as no answer should fail for want of a record.
func Append(dir local.Dir, entries ...Entry) {
	var lines bytes.Buffer
	for _, e := range entries {
		if e.Bytes > 0 {
			e.Time = time.Now().UTC().Truncate(time.Second)
			_ = json.NewEncoder(&lines).Encode(e) // its types always encode
		}
	}
	if lines.Len() == 0 {
		return
	}
	rotate(dir)
	file, err := os.OpenFile(dir.Path(current), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	// One write keeps parallel hooks apart, and its first byte ends any line that a full disk tore.
	_, _ = file.Write(append([]byte("\n"), bytes.TrimSpace(lines.Bytes())...))
	_ = file.Close()
	dir.SetMode(dir.Path(current))
}

func rotate(dir local.Dir) {
	full := func() bool {
		info, err := os.Stat(dir.Path(current))
		return err == nil && info.Size() >= fullSize
	}
	if !full() {
		return
	}
	unlock, err := dir.TryLock("handed")
	if err != nil {
		return // another process is at it
	}
	defer unlock()
	if full() {
		_ = os.Rename(dir.Path(current), dir.Path(older))
	}
}

// Read returns the entries, oldest first, without any that is damaged.
func Read(dir local.Dir) (entries []Entry, err error) {
	for _, name := range []string{older, current} {
		data, err := os.ReadFile(dir.Path(name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var e Entry
			if json.Unmarshal(line, &e) == nil && format.Datable(e.Time) && e.Bytes > 0 {
				entries = append(entries, e)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries, nil
}
