package opencode

import (
	"cmp"
	"fmt"
	"time"

	"github.com/goccy/go-json"
)

// exported is what `opencode export` prints.
type exported struct {
	Info     session `json:"info"`
	Messages []struct {
		entry                   // from version 2
		Info  message           `json:"info"`
		Parts []json.RawMessage `json:"parts"`
	} `json:"messages"`
}

type times struct {
	Created int64 `json:"created"`
	Start   int64 `json:"start"`
}

type session struct {
	ID      string `json:"id"`
	Parent  string `json:"parentID"`
	Project string `json:"projectID"`
	Dir     string `json:"directory"`
	Time    times  `json:"time"`

	// From version 2.
	Location struct {
		Dir string `json:"directory"`
	} `json:"location"`
	Revert struct {
		Message string `json:"messageID"`
	} `json:"revert"`
}

func (o session) dir() string { return cmp.Or(o.Dir, o.Location.Dir) }

type message struct {
	ID    string `json:"id"`
	Role  string `json:"role"`
	Model string `json:"modelID"`
	Time  times  `json:"time"`
	// Summary is true for a compaction's text. In a user's message it is a list of diffs.
	Summary json.RawMessage `json:"summary"`
	Path    struct {
		Cwd string `json:"cwd"`
	} `json:"path"`
	Error struct {
		Name string `json:"name"`
	} `json:"error"`
}

type messagePart struct {
	ID        string    `json:"id"`
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Synthetic bool      `json:"synthetic"`
	Ignored   bool      `json:"ignored"`
	Prompt    string    `json:"prompt"` // of a slash command that runs as a subagent
	Tool      string    `json:"tool"`
	CallID    string    `json:"callID"`
	State     callState `json:"state"`
	Time      times     `json:"time"`
}

// isSaid reports whether the part is text that the harness did not add or take back.
func (p *messagePart) isSaid() bool { return p.Type == "text" && !p.Synthetic && !p.Ignored }

// links returns the [logfile.Log.Links] of a session, given the time of its first
// message. A fork has new ids and no pointer to its origin, but keeps that time.
func (o session) links(first int64) []string {
	links := []string{o.ID}
	if o.Parent != "" {
		links = append(links, o.Parent)
	}
	if first != 0 {
		links = append(links, fmt.Sprint(o.Project, "/", first))
	}
	return links
}

func fromMillis(milliseconds int64) time.Time {
	if milliseconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}
