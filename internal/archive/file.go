package archive

import (
	"bytes"
	"errors"
	"fmt"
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
	Turns int `json:"turns"`
}

var errNewer = errors.New("its format is newer than this build reads")

func encode(c *Conversation) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(firstLine{Version, c.Header, len(c.Turns)})
	for i := range c.Turns {
		err = errors.Join(err, encoder.Encode(&c.Turns[i]))
	}
	return data.Bytes(), err
}

// Read returns a session's conversation, or nil if it has none. The error names
// a file that is damaged, and comes with whatever turns could still be read.
func (a Archive) Read(session string) (*Conversation, error) { return a.read(session, 0) }

// ReadTurn is like [Archive.Read], but decodes only the turn with this number, or all for 0.
func (a Archive) ReadTurn(session string, number int) (*Conversation, error) {
	return a.read(session, number)
}

func (a Archive) read(session string, only int) (*Conversation, error) {
	c, fault := a.load(session, only)
	if fault == nil {
		return c, nil
	}
	return c, hint.With(fault, "%s", fault.Remedy())
}

func (a Archive) load(session string, only int) (*Conversation, *FileError) {
	data, err := os.ReadFile(a.Path(session))
	if errors.Is(err, fs.ErrNotExist) || err != nil && !a.Exists() {
		return nil, nil
	}
	var c *Conversation
	if err == nil {
		c, err = decode(data, session, only)
	}
	if err == nil {
		return c, nil
	}
	if !errors.Is(err, errNewer) {
		a.noteDamage(session)
	}
	return c, &FileError{a.Path(session), err}
}

// FileError says why a session's file cannot be read whole.
type FileError struct {
	Path  string
	Cause error
}

func (e *FileError) Error() string {
	if errors.Is(e.Cause, errNewer) {
		return fmt.Sprintf("%s: %v", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s is damaged: %v", e.Path, e.Cause)
}

func (e *FileError) Unwrap() error { return e.Cause }

// Remedy says what the user can do about it.
func (e *FileError) Remedy() string {
	if errors.Is(e.Cause, errNewer) {
		return "upgrade git-knowledge"
	}
	return "`git knowledge mine` writes it again if its log is still there; else mend or delete it"
}

func decode(data []byte, session string, only int) (*Conversation, error) {
	line, rest, _ := bytes.Cut(data, []byte("\n"))
	var first firstLine
	var version struct{ Version int }
	switch {
	case json.Unmarshal(line, &version) == nil && version.Version > Version:
		return nil, errNewer
	case json.Unmarshal(line, &first) != nil || first.Version < 1 || first.Session != session:
		return nil, errors.New("line 1 is not its header")
	}
	c := &Conversation{Header: first.Header}
	lines := slices.DeleteFunc(slices.Collect(bytes.Lines(rest)), func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
	var err error
	if len(lines) != first.Turns {
		err = fmt.Errorf("it has %d of %d turns", len(lines), first.Turns)
	}
	wanted := fmt.Appendf(nil, `{"turn":%d,`, only)
	for i, line := range lines {
		if only != 0 && i+1 != only && !bytes.HasPrefix(line, wanted) {
			continue
		}
		var t Turn
		if json.Unmarshal(line, &t) != nil || t.Number < 1 {
			err = fmt.Errorf("line %d is not a turn", i+2)
		} else if only == 0 || t.Number == only {
			c.Turns = append(c.Turns, t)
		}
	}
	return c, err
}
