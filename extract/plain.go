package extract

import (
	"cmp"
	"slices"
	"time"
)

// plainAgent stands for any program that writes chat messages, one on each line
// or listed in a document. It has no home: its logs are named on the command line.
var plainAgent = agent{name: "plain", identify: plainIdentify, split: plainSplit, read: plainRead}

func plainIdentify(record []byte, _ *Log) bool {
	var r chatRecord
	return decode(record, &r) == nil && r.hasMessage()
}

var plainMemo chatMemo[[]*chatPart]

func plainParts(file File) ([]*chatPart, error) {
	return plainMemo.get(file, func(file File) ([]*chatPart, bool, error) {
		parts, err := chatIndex(file)
		return parts, len(parts) > 1, err
	})
}

func plainSplit(file File) (logs []Log, err error) {
	parts, err := plainParts(file)
	for _, part := range parts {
		logs = append(logs, Log{Part: part.id, Stamp: part.stamp(), Dir: string(part.head.Cwd), Links: []string{part.id}})
	}
	return logs, err
}

func plainRead(log Log, b *Builder) error {
	parts, err := plainParts(log.File)
	i := slices.IndexFunc(parts, func(part *chatPart) bool { return part.id == log.Part })
	if err != nil || i < 0 {
		return cmp.Or(err, errChatGone)
	}
	head := &parts[i].head
	b.ID, b.Dir, b.Model, b.Branch = log.Part, string(head.Cwd), string(head.Model), string(head.Branch)
	p := &plainReader{chatReader{Builder: b, dir: b.Dir}}
	p.dialect = p
	seen, replaying, latest := map[string]bool{}, false, time.Time{}
	b.Damaged, err = parts[i].read(log.File, func(m *chatRecord) {
		// A program that resumes may write its history again. Without an id, or
		// a time that has gone by, that looks like the same thing happening twice.
		if at := m.Timestamp.time(); m.ID != "" || !at.IsZero() {
			key := fingerprint(string(m.ID), string(m.Role), string(m.Timestamp), string(m.Content), string(m.CallID))
			for _, call := range m.Calls {
				name, arguments := call.parts()
				key = fingerprint(key, string(call.ID), name, string(arguments))
			}
			if replaying = seen[key] && (replaying || m.ID != "" || at.Before(latest)); replaying {
				return
			}
			if seen[key] = true; at.After(latest) {
				latest = at
			}
		}
		p.dir = cmp.Or(string(m.Cwd), p.dir)
		p.message(m)
	})
	return err
}

type plainReader struct{ chatReader }

func (p *plainReader) say(e Event, _ *chatRecord) {
	if e.Kind == Prompt {
		e.Text = withoutTags(e.Text, "system-reminder", "environment_context", "environment_details", "memory-context")
	}
	p.said(e)
}

func (*plainReader) ended(int, *chatResult) {}
