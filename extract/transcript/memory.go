package transcript

import (
	"cmp"
	"path"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	claudeMemory = text.Pattern(`(?:\.claude[^/]*/projects/([^/]+)|/projects/((?:[A-Za-z]-)?-[\w-]+))/memory/(.+\.md)$`)
	geminiMemory = text.Pattern(`\.gemini/tmp/([^/]+)/memory/(.+\.md)$`)
	notInSlug    = text.Pattern(`[^A-Za-z0-9]`)
)

// Slug returns the name that Claude Code gives to the folder for a directory's sessions.
func Slug(dir string) string { return notInSlug().ReplaceAllString(dir, "-") }

// memoryPage returns the page that a recorded path is, if it is one of an agent's memory files.
func memoryPage(file string) (page notebook.Page, ok bool) {
	if !strings.Contains(file, "memory") {
		return page, false
	}
	file = logpath.Slashed(file)
	if found := claudeMemory().FindStringSubmatch(file); found != nil {
		return notebook.Page{Agent: "claude-code", Folder: found[1] + found[2], Name: found[3]}, true
	}
	if found := geminiMemory().FindStringSubmatch(file); found != nil {
		return notebook.Page{Agent: "gemini-cli", Folder: found[1], Name: found[2]}, true
	}
	return page, false
}

// readMemoryTool notes what a call asks of an agent's own tool for remembering.
func (e *Event) readMemoryTool(arguments []byte) {
	switch e.Tool {
	case "memory", "save_memory", "store_memory", "update_memory":
	default:
		return
	}
	var in struct {
		memoryChange
		Target     string         `json:"target"`
		Operations []memoryChange `json:"operations"` // Hermes makes several changes in one call
	}
	_ = jsonval.Decode(arguments, &in) // the call may only read
	for _, change := range append(in.Operations, in.memoryChange) {
		entry := cmp.Or(change.Content, change.New, change.Fact, change.Knowledge)
		if in.Target != "user" && entry+change.Old != "" {
			e.more().memory = append(e.more().memory, notebook.Write{Action: notebook.Entry, Old: change.Old, New: entry})
		}
	}
}

// A memoryChange is one entry that is added, replaced or removed, in any agent's spelling.
type memoryChange struct {
	Old       string `json:"old_text"`
	New       string `json:"new_text"`
	Content   string `json:"content"`
	Fact      string `json:"fact"`
	Knowledge string `json:"knowledge_to_store"`
}

// setMemoryApart takes what an edit wrote to a memory file out of the event, whole.
// It is private, so neither the rules nor a model may read it there.
func (b *Builder) setMemoryApart(e *Event) {
	if page, ok := memoryPage(e.Path); ok && e.Kind == Edit {
		w := notebook.Write{Page: page, Action: notebook.Replace, Old: e.Old, New: e.New}
		if e.written != "" {
			w.Action, w.New = notebook.Overwrite, e.written
		}
		e.more().memory = []notebook.Write{w}
		e.Old, e.New, e.written = "", "", ""
	}
	if e.words == nil {
		return
	}
	for i := range e.words.memory {
		w := &e.words.memory[i]
		w.Old, w.New = strings.Clone(b.prose(w.Old)), strings.Clone(b.prose(w.New))
		b.LearnSecrets(w.New)
	}
}

// MemoryWrites returns what the session wrote to its agent's memory of this
// project, in order and redacted.
func (s *Session) MemoryWrites() (writes []notebook.Write) {
	for i := range s.Events {
		e := &s.Events[i]
		if e.Status == Failed || e.Status == Refused {
			continue
		}
		for _, w := range e.memoryWrites() {
			if s.isElsewhere(w.Page) {
				continue
			}
			w.Page.Agent = cmp.Or(w.Page.Agent, s.Agent)
			w.Session, w.At, w.Time = s.Name(), e.At, cmp.Or(e.Time, s.Start, s.Log.Modified)
			w.Old, w.New = redact.String(s.Redact(s.Relative(w.Old))), redact.String(s.Redact(s.Relative(w.New)))
			writes = append(writes, w)
		}
	}
	return writes
}

// isElsewhere reports whether a page is of another project. All worktrees share the first one's folder.
func (s *Session) isElsewhere(page notebook.Page) bool {
	project := page.Folder[strings.LastIndexByte(page.Folder, '-')+1:]
	return page.Agent == "claude-code" && strings.Contains(page.Folder, "-") && !strings.Contains(Slug(s.Dir), project)
}

var catInto = text.Pattern(`\bcat +(?:<<-? *\S+ +)?(>>?) *["']?([^\s"']+\.md)`)

func (e *Event) memoryWrites() (writes []notebook.Write) {
	if e.words != nil && e.words.memory != nil {
		return e.words.memory
	}
	if e.Kind != Shell || !strings.Contains(e.Command, "/memory") {
		return nil
	}
	for _, found := range catInto().FindAllStringSubmatch(e.Command, -1) {
		if page, ok := memoryPage(found[2]); ok {
			action := map[string]notebook.Action{">": notebook.Overwrite, ">>": notebook.Replace}[found[1]]
			writes = append(writes, notebook.Write{Page: page, Action: action, New: shell.HereDocument(e.Command, found[2])})
		}
	}
	for _, cmd := range shell.Parse(e.Command) {
		for _, arg := range cmd.Args {
			if page, ok := memoryPage(path.Join(cmd.Dir, arg)); ok && cmd.Tool().Name == "rm" {
				writes = append(writes, notebook.Write{Page: page, Action: notebook.Overwrite})
			}
		}
	}
	return writes
}
