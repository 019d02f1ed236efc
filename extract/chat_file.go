package extract

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc64"
	"strconv"
	"sync"
)

// chatPart is one session of a file of chat records.
type chatPart struct {
	id        string
	head      chatRecord // what its records say of it, without messages
	promptDir string     // see [PromptDir]

	from, to int64  // the lines that hold its records
	key      string // the chatKey of those records
	sum      uint64 // of those records
	damaged  int    // the file's damaged lines, if this is its first part

	opening  string // the fingerprint of its messages up to the first reply
	answered bool
	history  string // the fingerprint of all its messages
	count    int
	records  int // those that should be messages, known to us or not
}

var chatTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

// chatKey tells which records belong together. A document stands alone, and a
// message that names no session is of the same as the message before it.
func chatKey(r *chatRecord, record []byte, before string) string {
	switch {
	case r.isDocument():
		return "document " + strconv.FormatUint(crc64.Checksum(record, chatTable()), 36)
	case r.Session != "":
		return "session " + string(r.Session)
	}
	return before
}

// chatIndex finds the sessions in a file. Of documents that repeat a session as
// it grows, it keeps the last.
func chatIndex(file File) (parts []*chatPart, err error) {
	byKey, key := map[string]*chatPart{}, ""
	var all []*chatPart
	byOpening := map[string][]*chatPart{}
	damaged, err := chatScan(file, func(record []byte, from, to int64) error {
		var r chatRecord
		if err := decode(record, &r); err != nil {
			return chatMisshapen(record, err)
		}
		own := chatKey(&r, record, key)
		part := byKey[own]
		if r.isDocument() && part != nil {
			return nil
		}
		if !r.isDocument() {
			key = own
		}
		if part == nil {
			part = &chatPart{key: own, from: from}
			byKey[own], all = part, append(all, part)
		}
		part.to, part.sum = to, crc64.Update(part.sum, chatTable(), record)
		part.describe(&r)
		part.records += len(r.Messages) + min(1, len(r.Role))
		var earlier *chatPart
		r.messages(func(m *chatRecord) {
			part.take(m)
			if r.isDocument() && part.answered {
				for _, other := range byOpening[part.opening] {
					if other.history == part.history && other.head.Session == part.head.Session {
						earlier = other
					}
				}
			}
		})
		if earlier != nil {
			*earlier, all = *part, all[:len(all)-1]
		} else if r.isDocument() {
			byOpening[part.opening] = append(byOpening[part.opening], part)
		}
		return nil
	})
	numbers := map[string]int{}
	for _, part := range all {
		// Until the first reply, the id that would be derived is not final. A part
		// of which nothing is understood stays, so that reading it raises a warning.
		if part.id = string(part.head.Session); !part.barren() && (part.count == 0 || part.id == "" && !part.answered) {
			continue
		}
		if part.id == "" {
			part.id = part.derivedID(file)
		}
		if numbers[part.id]++; numbers[part.id] > 1 {
			part.id += "-" + strconv.Itoa(numbers[part.id])
		}
		parts = append(parts, part)
	}
	if len(parts) > 0 {
		parts[0].damaged = damaged
	}
	return parts, err
}

func (p *chatPart) describe(r *chatRecord) {
	if p.head.Role == "" {
		p.head.Role = cmp.Or(r.Role, "document")
		p.head.Header = r.Header
		p.promptDir = PromptDir(string(r.SystemPrompt))
	}
	if r.isDocument() {
		r.Session = cmp.Or(r.Session, r.ID)
	}
	h := &p.head
	h.Session, h.Cwd, h.Model, h.Branch = cmp.Or(h.Session, r.Session), cmp.Or(h.Cwd, r.Cwd), cmp.Or(h.Model, r.Model), cmp.Or(h.Branch, r.Branch)
}

func (p *chatPart) take(m *chatRecord) {
	p.head.Cwd = cmp.Or(p.head.Cwd, m.Cwd)
	if m.role() == "system" {
		return
	}
	text, blocks := chatContent(m.Content)
	calls := m.Calls
	for i := range blocks {
		calls = append(calls, blocks[i].chatCall)
	}
	for _, call := range calls {
		name, _ := call.parts()
		text += string(call.ID) + name
	}
	p.count, p.history = p.count+1, fingerprint(p.history, m.role(), text)
	if !p.answered {
		p.opening, p.answered = p.history, m.role() == "assistant"
		p.head.Timestamp = cmp.Or(p.head.Timestamp, m.Timestamp)
	}
}

// derivedID names a session by how and when it began, so that it keeps its id
// as it grows or is copied. Without a time, the file's name must tell two runs
// of one task apart.
func (p *chatPart) derivedID(file File) string {
	when := file.stem()
	if start := p.head.Timestamp.time(); !start.IsZero() {
		when = strconv.FormatInt(start.UnixMicro(), 10)
	}
	sum := sha256.Sum256([]byte(p.opening + "\n" + when))
	return hex.EncodeToString(sum[:8])
}

// barren reports whether there are records, beyond opening ones, yet no message.
func (p *chatPart) barren() bool { return p.count == 0 && p.records > 2 }

func (p *chatPart) stamp() string { return fmt.Sprint(p.sum, p.damaged) }

// chatMisshapen marks the error of decoding a record that is of a conversation.
func chatMisshapen(record []byte, err error) error {
	var head struct {
		Role scalar `json:"role"`
	}
	if decode(record, &head) == nil && head.Role != "" {
		return fmt.Errorf("%w: %w", errMisshapen, err)
	}
	return err
}

// read calls visit with each of the part's messages, and returns how much was damaged.
func (p *chatPart) read(file File, visit func(*chatRecord)) (damaged int, err error) {
	if p.barren() {
		return 0, ErrNoMessages
	}
	key := ""
	each := func(record []byte) error {
		var r chatRecord
		if err := decode(record, &r); err != nil {
			return err
		}
		own := chatKey(&r, record, key)
		if own == p.key {
			damaged += r.messages(visit)
		}
		if !r.isDocument() {
			key = own
		} else if own == p.key {
			return errStop
		}
		return nil
	}
	err = scanSpan(file, p.from, p.to, each)
	return damaged + p.damaged, err
}

// errChatGone means that a session was listed but is no longer in its file.
var errChatGone = errors.New("the session is no longer there; run this again")
