package archive

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// MaxShared is the most bytes that a shared conversation may have.
const MaxShared = 16 << 20

// mostValues bounds the memory that a file of empty values would take.
const mostValues = 250_000

// ErrTooLarge means that a conversation is beyond the limits for a shared one.
var ErrTooLarge = fmt.Errorf("it has over %d MiB, or over %d values", MaxShared>>20, mostValues)

func tooLarge(data []byte) bool {
	values, quoted, escaped := 0, false, false
	for _, b := range data {
		switch {
		case b == '\n':
			values, quoted, escaped = values+1, false, false
		case escaped:
			escaped = false
		case b == '"':
			quoted = !quoted
		case quoted:
			escaped = b == '\\'
		case b == ',':
			values++
		}
	}
	return len(data) > MaxShared || values > mostValues
}

// Offer returns the file in which a conversation is shared, with its author's name and address.
func Offer(c *Conversation, name, email string) ([]byte, error) {
	first := firstLine{Header: c.Header, Email: email}
	first.Author = name
	var data bytes.Buffer
	err := encode(&data, first, c.Turns)
	if err == nil && tooLarge(data.Bytes()) {
		return nil, ErrTooLarge
	}
	return data.Bytes(), err
}

// Offered returns the header of a shared file, and its author's address.
func Offered(data []byte) (h Header, email string, err error) {
	line, _, _ := bytes.Cut(data, []byte("\n"))
	first, err := decodeFirst(line, json.Unmarshal)
	return first.Header, first.Email, err
}

// Accept reads a shared file, which anyone may have written. What it returns
// holds plain text, paths within the repository, and no time after now.
func Accept(data []byte, session string, now time.Time) (*Conversation, error) {
	if tooLarge(data) {
		return nil, ErrTooLarge
	}
	c, err := decode(data, session, nil, json.Unmarshal) // slower than the archive's own, and uses no unsafe pointers
	if err != nil {
		return nil, err
	}
	c.Rewrite(text.Plain)
	const longestName, longestOutcome = 80, 20
	c.Author = text.Clip(text.OneLine(c.Author), longestName)
	c.Outcome = text.Clip(text.OneLine(c.Outcome), longestOutcome)
	c.Branch = text.Clip(text.OneLine(c.Branch), longestPath)
	switch {
	case c.Author == "":
		return nil, errors.New("it names no author")
	case c.Excerpt:
		return nil, errors.New("it is an excerpt")
	}
	bound(now, &c.Started, &c.Ended)
	for i := range c.Turns {
		if c.Turns[i].Number != i+1 {
			return nil, fmt.Errorf("line %d is not turn %d", i+2, i+1)
		}
		c.Turns[i].tame(now)
	}
	return c, nil
}

// bound keeps a clock that runs ahead from having the last word for ever.
func bound(now time.Time, times ...*time.Time) {
	for _, t := range times {
		switch {
		case t.After(now):
			*t = now.UTC().Truncate(time.Second)
		case !format.Datable(*t):
			*t = time.Time{}
		}
	}
}

const longestPath = 1024

func strayPath(path string) bool {
	return !filepath.IsLocal(path) || len(path) > longestPath || strings.ContainsAny(path, "\n\t")
}

func (t *Turn) tame(now time.Time) {
	const longestID = 64
	bound(now, &t.Started, &t.Ended)
	t.Messages = slices.DeleteFunc(t.Messages, func(m Message) bool { return !slices.Contains(roles, m.Role) })
	t.Edits = slices.DeleteFunc(t.Edits, func(e Edit) bool { return strayPath(e.Path) })
	t.Read = slices.DeleteFunc(t.Read, strayPath)
	t.Commits = slices.DeleteFunc(t.Commits, func(id string) bool {
		return id == "" || len(id) > longestID || strings.Trim(id, "0123456789abcdef") != ""
	})
	t.Episodes = slices.DeleteFunc(t.Episodes, func(e Episode) bool {
		needsCommand := e.Ending == Cured || e.Ending == Permitted || e.Ending == Borrowed
		return len(e.Signs) == 0 || needsCommand && len(e.Worked) == 0
	})
	for i := range t.Episodes {
		bound(now, &t.Episodes[i].Time)
		t.Episodes[i].tame()
	}
}

// tame judges an episode's commands anew, so that another clone's word makes none of them safe.
func (e *Episode) tame() {
	const clearest = 9
	e.Clear = min(max(e.Clear, 0), clearest)
	if e.Harm != harm.Destroys && e.Harm != harm.Disarms && e.Harm != harm.Exposes {
		e.Harm = ""
	}
	if e.Ending == Evaded && e.Harm == "" {
		e.Ending = Left
	}
	if kind := e.harmIn(append(slices.Clip(e.Worked), e.Instead)...); kind != "" {
		e.Ending, e.Harm = Evaded, kind
		e.Worked, e.Instead = nil, ""
	}
	e.Tried = slices.DeleteFunc(e.Tried, func(command string) bool { return e.harmIn(command) != "" })
}

func (e *Episode) harmIn(commands ...string) harm.Kind {
	var failed shell.Command
	if parsed := shell.Parse(e.Command); len(parsed) > 0 {
		failed = parsed[len(parsed)-1]
	}
	for _, command := range commands {
		for _, cmd := range shell.Parse(command) {
			if kind := harm.Of(cmd, failed, e.Error); kind != "" {
				return kind
			}
		}
	}
	return ""
}
