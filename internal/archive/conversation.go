package archive

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// Conversation is all that was said in one session, redacted.
type Conversation struct {
	Header
	Turns []Turn `json:"turns"` // numbered from 1
}

// Header describes a conversation.
type Header struct {
	Session string    `json:"session"` // agent/id
	Branch  string    `json:"branch,omitempty"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Outcome string    `json:"outcome"`           // as in [format.Session]
	Excerpt bool      `json:"excerpt,omitempty"` // it was made from a record's slices, not from the log
	Author  string    `json:"author,omitempty"`  // who shared it, by their own word; "" for one of this clone's
}

// HeaderOf returns the header of a record's conversation.
func HeaderOf(s *format.Session) Header {
	return Header{Session: s.Name, Branch: s.Branch, Started: s.Started, Ended: s.Ended, Outcome: s.Outcome}
}

// Agent returns the program that held the conversation.
func (h Header) Agent() string {
	agent, _, _ := strings.Cut(h.Session, "/")
	return agent
}

// Credit returns the words that say whose a conversation is, to end a list of facts about it.
// They are none if it has no author, and so is this clone's.
func Credit(author string) string {
	if author == "" {
		return ""
	}
	return ", shared by " + author
}

// Turn is one exchange: a request, and all that was said until the next.
type Turn struct {
	Number   int       `json:"turn"`
	Started  time.Time `json:"started,omitzero"`
	Ended    time.Time `json:"ended,omitzero"`
	Messages []Message `json:"messages"`
	Steps    string    `json:"steps,omitempty"`    // the tools used, as in a tool-pattern slice
	Edits    []Edit    `json:"edits,omitempty"`    // one for each file
	Read     []string  `json:"read,omitempty"`     // files of the repository that were only read
	Commits  []string  `json:"commits,omitempty"`  // the ids that git printed
	Episodes []Episode `json:"episodes,omitempty"` // those that began in it
	Passes   []Pass    `json:"passes,omitempty"`   // but for what an earlier turn has
}

// Message is one thing that was said.
type Message struct {
	Role     Role   `json:"role"`
	Text     string `json:"text"`
	Subagent bool   `json:"subagent,omitempty"` // it belongs to a subagent's conversation
}

// Role says who spoke, and in what capacity.
type Role string

// The roles.
const (
	Prompt  Role = "prompt"  // what the person typed, also in passing or to turn a call down
	Choice  Role = "choice"  // the agent's questions, with the person's answers
	Plan    Role = "plan"    // a plan that the person approved
	Brief   Role = "brief"   // what an agent asked of another
	Remark  Role = "remark"  // what the agent said as it worked
	Answer  Role = "answer"  // the last that it said before it handed back to the person
	Report  Role = "report"  // a subagent's result
	Commit  Role = "commit"  // the message of a commit that the agent made
	Failure Role = "failure" // a failed command after "$ ", then the lines of its output that tell why
)

var roles = []Role{Prompt, Choice, Plan, Brief, Remark, Answer, Report, Commit, Failure}

// FromPerson reports whether the words are the person's, or were approved by them.
func (r Role) FromPerson() bool { return r == Prompt || r == Choice || r == Plan }

// Edit is what a turn wrote to one file.
type Edit struct {
	Path  string   `json:"path"`
	Lines []uint32 `json:"lines,omitempty"` // the [LineHash] of each line that it added, sorted
}

// LineHash recognises a line of code in any later commit, however it is
// indented. It is too short to give the line away, and 0 for a line that
// is too short to tell anything.
func LineHash(line string) uint32 {
	const shortest, bits = 8, 24
	const basis, prime = 2166136261, 16777619 // of FNV-1a
	hash, size := uint32(basis), 0
	for i, r := range line {
		switch {
		case r > ' ' && r < utf8.RuneSelf:
			hash = (hash ^ uint32(r)) * prime
			size++
		case !unicode.IsSpace(r):
			_, width := utf8.DecodeRuneInString(line[i:])
			for _, c := range []byte(line[i : i+width]) {
				hash = (hash ^ uint32(c)) * prime
			}
			size += width
		}
	}
	if size < shortest {
		return 0
	}
	return max(1, hash>>(32-bits))
}

// Request returns what the turn began with, or "" if the log starts without it.
func (t *Turn) Request() string {
	if len(t.Messages) == 0 {
		return ""
	}
	if first := t.Messages[0]; first.Role.FromPerson() || first.Role == Brief {
		return first.Text
	}
	return ""
}

// Answer returns the turn's last answer, or "" if it was cut short.
func (t *Turn) Answer() string {
	for _, m := range slices.Backward(t.Messages) {
		if m.Role == Answer {
			return m.Text
		}
	}
	return ""
}

// Edited returns the paths of the turn's edits.
func (t *Turn) Edited() (paths []string) {
	for _, e := range t.Edits {
		paths = append(paths, e.Path)
	}
	return paths
}

// FromRecord returns as much of a conversation as a record's slices hold. A
// record does not say which turn edited what, so each has all of its session's files.
func FromRecord(s *format.Session) *Conversation {
	c := &Conversation{Header: HeaderOf(s)}
	c.Excerpt = true
	var edits []Edit
	for _, path := range s.Files {
		edits = append(edits, Edit{Path: path})
	}
	parts := s.Slices
	if len(parts) == 0 && s.Task != "" {
		parts = []format.Slice{{Type: format.Prompt, Turn: 1, Content: s.Task}}
	}
	for i, slice := range parts {
		if i == 0 || slice.Turn != parts[i-1].Turn {
			c.Turns = append(c.Turns, Turn{Number: slice.Turn, Started: s.Started, Ended: s.Ended, Edits: edits, Commits: s.Commits})
		}
		switch t := &c.Turns[len(c.Turns)-1]; slice.Type {
		case format.Prompt:
			t.Messages = append(t.Messages, Message{Role: Prompt, Text: slice.Content})
		case format.Result:
			t.Messages = append(t.Messages, Message{Role: Answer, Text: slice.Content})
		case format.ToolPattern:
			t.Steps = slice.Content
		}
	}
	return c
}
