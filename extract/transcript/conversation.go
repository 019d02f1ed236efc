package transcript

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Conversations returns the turns of each session of a family as the archive keeps
// them, numbered as in [Session.Turns] and after any earlier stretches; a turn that
// is only context has no number. A secret that any message gives away is removed
// from all of them, and from whatever the sessions redact from now on.
func Conversations(family []*Session) [][]archive.Turn {
	if len(family) == 0 {
		return nil
	}
	conversations := make([][]archive.Turn, len(family))
	var texts []*string
	for n, s := range family {
		prompts := s.prompts()
		number := s.TurnsBefore
		for _, turn := range s.Turns() {
			t := s.work(&turn)
			if !turn.Events[0].Context {
				number++
				t.Number = number
			}
			t.Messages = turn.messages(prompts)
			conversations[n] = append(conversations[n], t)
		}
		dropRepeatedMessages(conversations[n])
		for _, text := range textsOf(conversations[n]) {
			*text = s.Relative(*text)
			texts = append(texts, text)
		}
	}
	secrets := family[0].redactor()
	secrets.All(texts)
	for n, s := range family {
		s.secrets = secrets
		clipFailures(conversations[n])
	}
	return conversations
}

// textsOf returns every string in the turns that came from the log.
func textsOf(turns []archive.Turn) (texts []*string) {
	for i := range turns {
		t := &turns[i]
		texts = append(texts, &t.Steps)
		for n := range t.Messages {
			texts = append(texts, &t.Messages[n].Text)
		}
		for n := range t.Edits {
			texts = append(texts, &t.Edits[n].Path)
		}
		for n := range t.Read {
			texts = append(texts, &t.Read[n])
		}
	}
	return texts
}

func clipFailures(turns []archive.Turn) {
	for _, t := range turns {
		for i, m := range t.Messages {
			if m.Role == archive.Failure {
				t.Messages[i].Text = clipLines(m.Text)
			}
		}
	}
}

// work returns what was done in a turn, and when.
func (s *Session) work(turn *Turn) archive.Turn {
	t := archive.Turn{Steps: turn.ToolPattern(), Edits: s.edits(turn.Events), Commits: s.commitsIn(turn.Events)}
	for i := range turn.Events {
		at := turn.Events[i].Time.Truncate(time.Second)
		if t.Started.IsZero() {
			t.Started = at
		}
		if at.After(t.Ended) {
			t.Ended = at
		}
	}
	edited := t.Edited()
	t.Read = slices.DeleteFunc(s.filesRead(turn.Events), func(file string) bool { return slices.Contains(edited, file) })
	t.Read = t.Read[:min(len(t.Read), maxFiles)]
	return t
}

// edits returns what the events wrote to each file of the repository.
func (s *Session) edits(events []Event) (edits []archive.Edit) {
	lines := map[string][]uint32{}
	for i := range events {
		for _, file := range s.Edited(events[i : i+1]) {
			lines[file] = append(lines[file], events[i].more().lines...)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(lines)) {
		slices.Sort(lines[file])
		edits = append(edits, archive.Edit{Path: file, Lines: slices.Compact(lines[file])})
	}
	return edits
}

// Touched returns the files of the repository that the session read or changed, sorted.
func (s *Session) Touched() []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.filesRead(s.Events), s.Edited(s.Events)))))
}

// filesRead returns the files of the repository that the events displayed, sorted.
func (s *Session) filesRead(events []Event) (files []string) {
	for i := range events {
		e := &events[i]
		if e.Status == Failed || e.Status == Refused {
			continue
		}
		for _, name := range e.FilesShown() {
			if file, inside := s.Path("", name); inside && file != "." {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// FilesShown returns the files that a call displays, from the directory where it ran.
func (e *Event) FilesShown() (files []string) {
	if e.Kind == View {
		files = append(files, logpath.Join(e.Dir, e.Path))
	}
	for _, run := range e.Runs() {
		for _, name := range filesShown(&run) {
			files = append(files, logpath.Join(logpath.Join(e.Dir, run.Dir), name))
		}
	}
	return files
}

// pagers print the files that they are given.
var pagers = text.Words("cat sed head tail nl bat Get-Content")

func filesShown(run *diagnose.Run) (files []string) {
	if !pagers[run.Tool.Name] || run.Dynamic || run.Filter {
		return nil
	}
	for _, arg := range run.Args[1:] {
		if path.Ext(arg) != "" && !strings.ContainsAny(arg, " *?{$,;") {
			files = append(files, arg)
		}
	}
	if run.Tool.Name == "sed" { // its script may look like a file
		return files[max(0, len(files)-1):]
	}
	return files
}
