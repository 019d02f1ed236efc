// Package plain reads the chat messages of any program.
package plain

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// Agent stands for any program that writes chat messages, one on each line
// or listed in a document. It has no home: its logs are named on the command line.
var Agent = agent.Agent{Name: "plain", Identify: identify, Split: split, Read: read}

func identify(data []byte, _ *logfile.Log) bool {
	var r chat.Record
	return jsonval.Decode(data, &r) == nil && r.HasMessage()
}

var memo chat.Memo[[]*chat.Part]

func index(file logfile.File) ([]*chat.Part, error) {
	return memo.Get(file, func(file logfile.File) ([]*chat.Part, bool, error) {
		parts, err := chat.Index(file)
		return parts, len(parts) > 1, err
	})
}

func split(file logfile.File) (logs []logfile.Log, err error) {
	parts, err := index(file)
	for _, part := range parts {
		logs = append(logs, logfile.Log{Part: part.ID, Stamp: part.Stamp(), Dir: string(part.Head.Cwd), Links: []string{part.ID}})
	}
	return logs, err
}

func read(log logfile.Log, b *transcript.Builder) error {
	parts, err := index(log.File)
	i := slices.IndexFunc(parts, func(part *chat.Part) bool { return part.ID == log.Part })
	if err != nil || i < 0 {
		return cmp.Or(err, chat.ErrGone)
	}
	head := &parts[i].Head
	b.ID = log.Part
	b.Dir = string(head.Cwd)
	b.Model = string(head.Model)
	b.Branch = string(head.Branch)
	p := &reader{chat.Reader{Builder: b, CallDir: b.Dir}}
	p.Dialect = p
	seen := map[string]bool{}
	replaying := false
	latest := time.Time{}
	b.Damaged, err = parts[i].Read(log.File, func(m *chat.Record) {
		// A program that resumes may write its history again. Without an id, or
		// a time that has gone by, that looks like the same thing happening twice.
		if at := m.Timestamp.Time(); m.ID != "" || !at.IsZero() {
			key := transcript.Fingerprint(string(m.ID), string(m.Role), string(m.Timestamp), string(m.Content), string(m.CallID))
			for _, call := range m.Calls {
				name, arguments := call.Parts()
				key = transcript.Fingerprint(key, string(call.ID), name, string(arguments))
			}
			old := m.ID != "" || at.Before(latest)
			replaying = seen[key] && (replaying || old)
			if replaying {
				return
			}
			seen[key] = true
			if at.After(latest) {
				latest = at
			}
		}
		p.CallDir = cmp.Or(string(m.Cwd), p.CallDir)
		p.Message(m)
	})
	return err
}

type reader struct{ chat.Reader }

func (p *reader) Say(e transcript.Event, _ *chat.Record) {
	if e.Kind == transcript.Prompt {
		e.Text = agent.WithoutTags(e.Text, "system-reminder", "environment_context", "environment_details", "memory-context")
	}
	p.Said(e)
}

func (*reader) Ended(int, *chat.Result) {}
