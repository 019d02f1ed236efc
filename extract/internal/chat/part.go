package chat

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Part is one session of a file of chat records.
type Part struct {
	ID        string
	Head      Record // what its records say of it, without messages
	PromptDir string // see [PromptDir]

	from, to int64  // the lines that hold its records
	key      string // the recordKey of those records
	sum      uint64 // of those records
	damaged  int    // the file's damaged lines, if this is its first part

	opening  string // the fingerprint of its messages up to the first reply
	answered bool
	history  string // the fingerprint of all its messages
	count    int
	records  int // those that should be messages, known to us or not
}

func (p *Part) describe(r *Record) {
	if p.Head.Role == "" {
		p.Head.Role = cmp.Or(r.Role, "document")
		p.Head.Header = r.Header
		p.PromptDir = PromptDir(string(r.SystemPrompt))
	}
	if r.isDocument() {
		r.Session = cmp.Or(r.Session, r.ID)
	}
	h := &p.Head
	h.Session = cmp.Or(h.Session, r.Session)
	h.Cwd = cmp.Or(h.Cwd, r.Cwd)
	h.Model = cmp.Or(h.Model, r.Model)
	h.Branch = cmp.Or(h.Branch, r.Branch)
}

func (p *Part) take(m *Record) {
	p.Head.Cwd = cmp.Or(p.Head.Cwd, m.Cwd)
	if m.role() == "system" {
		return
	}
	text, blocks := content(m.Content)
	calls := m.Calls
	for i := range blocks {
		calls = append(calls, blocks[i].Call)
	}
	for _, call := range calls {
		name, _ := call.Parts()
		text += string(call.ID) + name
	}
	p.count++
	p.history = transcript.Fingerprint(p.history, m.role(), text)
	if !p.answered {
		p.opening = p.history
		p.answered = m.role() == "assistant"
		p.Head.Timestamp = cmp.Or(p.Head.Timestamp, m.Timestamp)
	}
}

// derivedID names a session by how and when it began, so that it keeps its id
// as it grows or is copied. Without a time, the file's name must tell two runs
// of one task apart.
func (p *Part) derivedID(file logfile.File) string {
	when := file.Stem()
	if start := p.Head.Timestamp.Time(); !start.IsZero() {
		when = strconv.FormatInt(start.UnixMicro(), 10)
	}
	sum := sha256.Sum256([]byte(p.opening + "\n" + when))
	return hex.EncodeToString(sum[:8])
}

// barren reports whether there are records, beyond opening ones, yet no message.
func (p *Part) barren() bool { return p.count == 0 && p.records > 2 }

// Stamp changes whenever the part does.
func (p *Part) Stamp() string { return fmt.Sprint(p.sum, p.damaged) }

// Read calls visit with each of the part's messages, and returns how much was damaged.
func (p *Part) Read(file logfile.File, visit func(*Record)) (damaged int, err error) {
	if p.barren() {
		return 0, logfile.ErrNoMessages
	}
	key := ""
	each := func(record []byte) error {
		var r Record
		if err := jsonval.Decode(record, &r); err != nil {
			return err
		}
		own := recordKey(&r, record, key)
		if own == p.key {
			damaged += r.messages(visit)
		}
		if !r.isDocument() {
			key = own
		} else if own == p.key {
			return logfile.ErrStop
		}
		return nil
	}
	err = logfile.ScanSpan(file, p.from, p.to, each)
	return damaged + p.damaged, err
}

// ErrGone means that a session was listed but is no longer in its file.
var ErrGone = errors.New("the session is no longer there; run this again")
