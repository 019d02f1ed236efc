// Package copilotchat reads the chats that VS Code keeps for GitHub Copilot, and their exports.
package copilotchat

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent is Copilot's chat in VS Code.
var Agent = agent.Agent{
	Name: "copilot-chat", Home: agent.InEditor("workspaceStorage"), OtherHomes: agent.InEditors("workspaceStorage"),
	Files: files, Place: agent.PlaceByReading(newReader),
	Identify: identify, NewReader: newReader, List: listLarge, Read: readLarge,
}

// files leaves out a document that VS Code has gone on from in a log of changes.
func files(home string, _ []string) []string {
	all := agent.Glob(home, "*/chatSessions/*.json*")
	listed := map[string]bool{}
	for _, path := range all {
		listed[path] = true
	}
	return slices.DeleteFunc(all, func(path string) bool {
		return !strings.HasSuffix(path, ".jsonl") && (!strings.HasSuffix(path, ".json") || listed[path+"l"])
	})
}

func identify(data []byte, log *logfile.Log) bool {
	var c chat
	if !bytes.Contains(data, []byte(`"responderUsername"`)) || c.apply(data) != nil || c.Responder == nil {
		return false
	}
	log.Dir = workspaceOf(log.File)
	log.Links = []string{c.id()}
	if origin := c.origin(); origin != "" {
		log.Links = append(log.Links, origin)
	}
	return true
}

// workspaceOf returns the folder that was open, or "" for a workspace of several.
func workspaceOf(file logfile.File) string {
	var workspace struct {
		Folder string `json:"folder"`
	}
	agent.ReadBeside(file, "../workspace.json", &workspace)
	return logpath.FromURI(workspace.Folder)
}

// A reader replays a chat's changes, and only then turns it into events.
type reader struct {
	*transcript.Builder
	chat chat
}

func newReader(b *transcript.Builder) agent.Reader { return &reader{Builder: b} }

func (r *reader) Record(data []byte) error { return r.chat.apply(data) }

func (r *reader) Finish() {
	r.ID = strings.Clone(r.chat.id())
	r.Dir = workspaceOf(r.Log.File)
	r.Opened = r.chat.Created.Time()
	r.Understood = len(r.chat.Requests) == 0 && cmp.Or(r.chat.Version, knownVersion) == knownVersion // an unused chat is no sign of a new format
	for i := range r.chat.Requests {
		r.request(&r.chat.Requests[i])
	}
	for i := range r.Events {
		agent.SetOnce(&r.Dir, agent.FolderOf(&r.Events[i]))
	}
}

func (r *reader) request(q *request) {
	if q.Message.Text == nil {
		r.Damaged++
		return
	}
	r.Understood = true
	if q.Undone != nil && q.Undone.After == "" {
		return
	}
	agent.SetOnce(&r.Model, cmp.Or(q.Result.Metadata.Model, q.Model[strings.LastIndex(q.Model, "/")+1:]))
	first := len(r.Events)
	e := transcript.Event{At: q.ID, Time: cmp.Or(q.Timestamp, r.chat.Created).Time()}
	// A button sends a request in the person's name, and so does a terminal that has finished.
	if q.Confirmation == "" && !q.BySystem && !q.Hidden && !q.RequestHidden {
		r.AddSaid(e, transcript.Prompt, *q.Message.Text)
	}
	if slices.ContainsFunc(q.Result.Metadata.Rounds, func(each round) bool { return len(each.Calls) > 0 }) {
		r.rounds(e, q)
	} else {
		r.parts(e, q.Response, "")
	}
	if last := len(r.Events) - 1; last > first && r.Events[last].Kind == transcript.Reply && q.State.Completed != "" {
		e.Time = q.State.Completed.Time()
		r.Events[last].Time = e.Time
	}
	if q.Canceled || q.State.Value == stateCancelled {
		e.Kind = transcript.Interrupt
		r.Add(e)
	}
	// A fork gives the requests new ids and times, but keeps what the model sent.
	if id := q.Result.Metadata.Response; id != "" {
		for i := first; i < len(r.Events); i++ {
			r.Events[i].Key = fmt.Sprint(id, " ", i-first)
		}
	}
}
