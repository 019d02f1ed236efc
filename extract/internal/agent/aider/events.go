package aider

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type reader struct {
	*transcript.Builder
	at      transcript.Event  // the id and time of the entry in hand
	reply   *transcript.Event // held back until the edits and commands that it asked for are in
	said    string            // the last request or reply, which Aider may enter again as if typed
	edits   map[string][2]string
	waiting bool // a request has no whole reply yet
	metered bool
	allowed bool     // the user has just agreed to run commands
	running int      // the call whose output the next messages are, or -1
	printed []string // that output
}

var (
	modelLine  = text.Pattern(`^(?:Main model|Models?): (\S+) with `)
	commitLine = text.Pattern(`^Commit ([0-9a-f]{7,64}) (.*)`)
	addedLine  = text.Pattern(`^Added \d+ lines? of output to the chat`)
	missedLine = text.Pattern(`(?m)^## (?:SearchReplaceNoExactMatch: .* lines in (.+)|UnifiedDiffN\w+: .*\n\n(\S+) )`)
)

func read(log logfile.Log, into *transcript.Builder) error {
	lines, err := sessionLines(log)
	if err != nil {
		return err
	}
	into.ID, _, _ = strings.Cut(log.Part, "@")
	chat := newMarkdown(lines)
	a := &reader{Builder: into, running: -1, metered: chat.metered}
	// The only time in the log has no zone. Aider most likely ran in ours.
	started, _ := time.ParseInLocation(time.DateTime, strings.TrimSpace(lines[0][len(headerStart):]), time.Local)
	for _, entry := range chat.entries() {
		a.at = transcript.Event{At: "line-" + strconv.Itoa(entry.line), Time: started.UTC()}
		switch entry.kind {
		case transcript.Prompt:
			// Aider follows a /test that fails with a message or a reply, so silence is a pass.
			if a.running >= 0 && a.printed == nil && a.Events[a.running].Tool == "test" {
				a.Events[a.running].Status = transcript.OK
			}
			a.flush()
			a.typed(entry.text)
		case transcript.Reply:
			a.flush()
			reply := a.at
			reply.Kind = transcript.Reply
			reply.Text, a.edits = splitEdits(entry.text)
			a.reply = &reply
			a.said = entry.text
			a.waiting = a.waiting && a.metered
		default:
			a.message(entry.text)
		}
	}
	a.flush()
	return nil
}

func (a *reader) flush() {
	a.endOutput()
	if a.reply != nil && a.reply.Text != "" {
		a.Add(*a.reply)
	}
	a.reply = nil
	a.allowed = false
}

func (a *reader) endOutput() {
	if a.running >= 0 {
		a.Output(a.running, strings.TrimSpace(strings.Join(a.printed, "\n")))
	}
	a.running = -1
	a.printed = nil
}

func (a *reader) emit(e transcript.Event) int {
	a.endOutput()
	e.At = a.at.At
	e.Time = a.at.Time
	return a.Add(e)
}

func (a *reader) typed(text string) {
	if command, ok := strings.CutPrefix(text, "!"); ok {
		text = "/run " + command
	}
	if strings.HasPrefix(text, "/") {
		name := strings.Fields(text)[0]
		text = strings.TrimSpace(text[len(name):])
		switch name {
		case "/ask", "/code", "/architect", "/context":
		case "/git":
			text = "git " + text
			fallthrough
		case "/run", "/test":
			if text != "" {
				a.running = a.emit(transcript.Event{Kind: transcript.Shell, Tool: name[1:], Command: text})
			}
			return
		default:
			return
		}
	}
	// Aider enters as the user's what it passes on: the words after /ask, an
	// architect's plan, and its own requests.
	passedOn := slices.Equal(strings.Fields(text), strings.Fields(a.said))
	own := agent.HasAnyPrefix(text, "# Fix any errors below", "## Running: ", "I ran this command:", "# Question: ", "I've written your instructions in comments")
	blank := text == "" || text == "<blank>"
	if passedOn || own || blank {
		return
	}
	a.said = text
	a.waiting = true
	a.emit(transcript.Event{Kind: transcript.Prompt, Text: text})
}

// message reads something that Aider itself said.
func (a *reader) message(text string) {
	if match := modelLine().FindStringSubmatch(text); match != nil {
		agent.SetOnce(&a.Model, match[1])
	} else if match := commitLine().FindStringSubmatch(text); match != nil {
		// Commits are known by git's own line, so Aider's is put in that form.
		i := a.emit(transcript.Event{Kind: transcript.Shell, Tool: "commit", Command: "git commit", Status: transcript.OK, Automatic: true})
		a.Output(i, "[aider "+match[1]+"] "+match[2])
	} else if path, ok := strings.CutPrefix(text, "Applied edit to "); ok {
		a.edit(path, transcript.OK)
	} else if matches := missedLine().FindAllStringSubmatch(text, -1); matches != nil {
		for _, match := range matches {
			a.Output(a.edit(strings.TrimSpace(match[1]+match[2]), transcript.Failed), strings.TrimPrefix(match[0], "## "))
		}
	} else if undone, ok := strings.CutPrefix(text, "Removed: "); ok {
		id, _, _ := strings.Cut(undone, " ")
		a.undo(id)
	} else {
		a.progress(text)
	}
}

func (a *reader) edit(path string, status transcript.Status) int {
	return a.emit(transcript.Event{Kind: transcript.Edit, Tool: "edit", Path: path, Old: a.edits[path][0], New: a.edits[path][1], Status: status})
}

// undo takes back a commit and the edits that went into it.
func (a *reader) undo(id string) {
	i := slices.IndexFunc(a.Events, func(e transcript.Event) bool {
		return e.Tool == "commit" && strings.HasPrefix(e.Output, "[aider "+id+"]")
	})
	if i < 0 {
		return
	}
	a.Events[i].Status = transcript.Refused
	a.Events[i].Output = ""
	for i--; i >= 0 && a.Events[i].Kind == transcript.Edit; i-- {
		if a.Events[i].Status == transcript.OK {
			a.Events[i].Status = transcript.Refused
		}
	}
	a.emit(transcript.Event{Kind: transcript.Interrupt})
}

// progress follows commands. Aider logs no exit status, but it reports the
// linter, and adds the output of /test to the chat, only when they fail.
func (a *reader) progress(text string) {
	switch {
	case strings.HasPrefix(text, "Run shell command"):
		a.allowed = !strings.HasSuffix(text, " n") && !strings.HasSuffix(text, " d") && !strings.HasSuffix(text, " s")
	case a.allowed && strings.HasPrefix(text, "Running "):
		a.emit(transcript.Event{Kind: transcript.Shell, Tool: "run", Command: text[len("Running "):]})
	case strings.HasPrefix(text, "## Running: "):
		command, rest, _ := strings.Cut(text[len("## Running: "):], "\n")
		a.running = a.emit(transcript.Event{Kind: transcript.Shell, Tool: "lint", Command: command, Status: transcript.Failed})
		a.printed = []string{rest}
	case strings.HasPrefix(text, "Attempt to fix test errors?"): // of --auto-test, whose command is not logged
		a.emit(transcript.Event{Kind: transcript.Tool, Tool: "test", Status: transcript.Failed})
	case addedLine().MatchString(text):
		if a.running >= 0 && a.Events[a.running].Tool == "test" {
			a.Events[a.running].Status = transcript.Failed
		}
		a.endOutput()
	case strings.HasPrefix(text, "^C "): // with nothing under way, it is how people leave
		if a.waiting {
			a.flush()
			a.emit(transcript.Event{Kind: transcript.Interrupt})
		}
		a.waiting = false
		a.said = ""
		a.endOutput()
	case strings.HasPrefix(text, "Tokens: "):
		a.waiting = false
	case agent.HasAnyPrefix(text, "## See relevant line", "Attempt to fix ", "Add the output to the chat") || strings.Contains(text, "? (Y)es/(N)o"):
		a.endOutput()
	case a.running >= 0:
		a.printed = append(a.printed, text)
	}
}
