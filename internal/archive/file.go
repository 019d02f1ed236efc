package archive

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Version is the format that this build writes, and the newest that it reads.
const Version = 1

// firstLine opens a file. A line for each turn follows.
type firstLine struct {
	Version int `json:"version"`
	Header
	Email string `json:"email,omitempty"` // the author's; only as it is shared
	Turns int    `json:"turns"`
}

// ErrNewer means that a later release wrote a file.
var ErrNewer = errors.New("its format is newer than this build reads")

func encode(out io.Writer, first firstLine, turns []Turn) error {
	first.Version, first.Turns = Version, len(turns)
	if err := encodeLine(out, first); err != nil {
		return err
	}
	return encodeTurns(out, turns)
}

func encodeTurns(out io.Writer, turns []Turn) error {
	for i := range turns {
		if err := encodeLine(out, &turns[i]); err != nil {
			return err
		}
	}
	return nil
}

func encodeLine[T firstLine | *Turn](out io.Writer, line T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}

// Read returns a session's conversation, or nil if it has none. The error names
// a file that is damaged, and comes with whatever turns could still be read.
func (a Archive) Read(session string) (*Conversation, error) { return explained(a.load(session, nil)) }

// ReadTurn is like [Archive.Read], but decodes only the turn with this number, or all for 0.
func (a Archive) ReadTurn(session string, number int) (*Conversation, error) {
	if number == 0 {
		return a.Read(session)
	}
	if c := a.seekTurn(session, number); c != nil {
		return c, nil
	}
	wanted := fmt.Appendf(nil, `{"turn":%d,`, number)
	c, err := explained(a.load(session, func(_ Header, lines [][]byte) {
		for i, line := range lines {
			if i+1 != number && !bytes.HasPrefix(line, wanted) {
				lines[i] = nil
			}
		}
	}))
	if c != nil {
		c.Turns = slices.DeleteFunc(c.Turns, func(t Turn) bool { return t.Number != number })
	}
	return c, err
}

// ReadFailures is like [Archive.Read], but leaves out most of the turns in which no episode began.
func (a Archive) ReadFailures(session string) (*Conversation, error) {
	return explained(a.load(session, func(_ Header, lines [][]byte) {
		for i, line := range lines {
			if !bytes.Contains(line, []byte(`"episodes"`)) {
				lines[i] = nil
			}
		}
	}))
}

// ReadOwn is like [Archive.Read], but never returns a conversation that was received.
func (a Archive) ReadOwn(session string) (*Conversation, error) {
	return explained(a.loadFrom(sessionsDir, session, nil))
}

// A sieve sets to nil the lines of the turns that need not be decoded. A nil sieve leaves all.
type sieve func(h Header, lines [][]byte)

func explained(c *Conversation, fault *FileError) (*Conversation, error) {
	if fault == nil {
		return c, nil
	}
	return c, hint.With(fault, "%s", fault.Remedy())
}

// load prefers this clone's own conversation, unless that is only an excerpt of one that was received.
func (a Archive) load(session string, only sieve) (*Conversation, *FileError) {
	own, fault := a.loadFrom(sessionsDir, session, only)
	if fault != nil || own != nil && !own.Excerpt {
		return own, fault
	}
	received, fault := a.loadFrom(receivedDir, session, only)
	return cmp.Or(received, own), fault
}

func (a Archive) loadFrom(dir, session string, only sieve) (*Conversation, *FileError) {
	data, err := os.ReadFile(a.pathIn(dir, session))
	if errors.Is(err, fs.ErrNotExist) || err != nil && !a.Exists() {
		return nil, nil
	}
	var c *Conversation
	if err == nil {
		c, err = decode(data, session, only, json.Unmarshal)
	}
	if err == nil {
		return c, nil
	}
	if !errors.Is(err, ErrNewer) {
		a.noteDamage(session)
	}
	return c, &FileError{a.pathIn(dir, session), err, dir == receivedDir}
}

// FileError says why a session's file cannot be read whole.
type FileError struct {
	Path  string
	Cause error

	received bool
}

func (e *FileError) Error() string {
	if errors.Is(e.Cause, ErrNewer) {
		return fmt.Sprintf("%s: %v", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s is damaged: %v", e.Path, e.Cause)
}

func (e *FileError) Unwrap() error { return e.Cause }

// Remedy says what the user can do about it.
func (e *FileError) Remedy() string {
	if errors.Is(e.Cause, ErrNewer) {
		return "upgrade git-knowledge"
	}
	if e.received {
		return "`git knowledge pull` writes it again"
	}
	return "`git knowledge mine` writes it again if its log is still there; else mend or delete it"
}

var errHeader = errors.New("line 1 is not its header")

func decodeFirst(line []byte, unmarshal func([]byte, any) error) (first firstLine, err error) {
	var version struct{ Version int }
	switch {
	case unmarshal(line, &version) == nil && version.Version > Version:
		return first, ErrNewer
	case unmarshal(line, &first) != nil || first.Version < 1:
		return first, errHeader
	}
	return first, nil
}

func decode(data []byte, session string, only sieve, unmarshal func([]byte, any) error) (*Conversation, error) {
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	first, err := decodeFirst(line, unmarshal)
	if err != nil || first.Session != session {
		return nil, cmp.Or(err, errHeader)
	}
	c := &Conversation{Header: first.Header}
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(rest)), func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
	if len(lines) != first.Turns {
		err = fmt.Errorf("it has %d of %d turns", len(lines), first.Turns)
	}
	if only != nil {
		only(first.Header, lines)
	}
	for i, line := range lines {
		if line == nil {
			continue
		}
		var t Turn
		if unmarshal(line, &t) != nil || t.Number < 1 {
			err = fmt.Errorf("line %d is not a turn", i+2)
		} else {
			c.Turns = append(c.Turns, t)
		}
	}
	return c, err
}
