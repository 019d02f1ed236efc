package extract

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

type aiderReader struct {
	*Builder
	at      Event  // the id and time of the entry in hand
	reply   *Event // held back until the edits and commands that it asked for are in
	said    string // the last request or reply, which Aider may enter again as if typed
	edits   map[string][2]string
	waiting bool // a request has no whole reply yet
	metered bool
	allowed bool     // the user has just agreed to run commands
	running int      // the call whose output the next messages are, or -1
	printed []string // that output
}

var (
	aiderModel  = text.Pattern(`^(?:Main model|Models?): (\S+) with `)
	aiderCommit = text.Pattern(`^Commit ([0-9a-f]{7,64}) (.*)`)
	aiderAdded  = text.Pattern(`^Added \d+ lines? of output to the chat`)
	aiderMissed = text.Pattern(`(?m)^## (?:SearchReplaceNoExactMatch: .* lines in (.+)|UnifiedDiffN\w+: .*\n\n(\S+) )`)
)

func aiderRead(log Log, into *Builder) error {
	lines, err := aiderLines(log)
	if err != nil {
		return err
	}
	into.ID, _, _ = strings.Cut(log.Part, "@")
	chat := aiderSplit(lines)
	a := &aiderReader{Builder: into, running: -1, metered: chat.metered}
	// The only time in the log has no zone. Aider most likely ran in ours.
	started, _ := time.ParseInLocation(time.DateTime, strings.TrimSpace(lines[0][len(aiderOpening):]), time.Local)
	for _, entry := range chat.entries() {
		a.at = Event{At: "line-" + strconv.Itoa(entry.line), Time: started.UTC()}
		switch entry.kind {
		case Prompt:
			// Aider follows a /test that fails with a message or a reply, so silence is a pass.
			if a.running >= 0 && a.printed == nil && a.Events[a.running].Tool == "test" {
				a.Events[a.running].Status = OK
			}
			a.flush()
			a.typed(entry.text)
		case Reply:
			a.flush()
			reply := a.at
			reply.Kind = Reply
			reply.Text, a.edits = aiderEdits(entry.text)
			a.reply, a.said, a.waiting = &reply, entry.text, a.waiting && a.metered
		default:
			a.message(entry.text)
		}
	}
	a.flush()
	return nil
}

func (a *aiderReader) flush() {
	a.endOutput()
	if a.reply != nil && a.reply.Text != "" {
		a.add(*a.reply)
	}
	a.reply, a.allowed = nil, false
}

func (a *aiderReader) endOutput() {
	if a.running >= 0 {
		a.output(a.running, strings.TrimSpace(strings.Join(a.printed, "\n")))
	}
	a.running, a.printed = -1, nil
}

func (a *aiderReader) emit(e Event) int {
	a.endOutput()
	e.At, e.Time = a.at.At, a.at.Time
	return a.add(e)
}

func (a *aiderReader) typed(text string) {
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
				a.running = a.emit(Event{Kind: Shell, Tool: name[1:], Command: text})
			}
			return
		default:
			return
		}
	}
	// Aider enters as the user's what it passes on: the words after /ask, an
	// architect's plan, and its own requests.
	if text == "" || text == "<blank>" || slices.Equal(strings.Fields(text), strings.Fields(a.said)) ||
		hasAnyPrefix(text, "# Fix any errors below", "## Running: ", "I ran this command:", "# Question: ", "I've written your instructions in comments") {
		return
	}
	a.said, a.waiting = text, true
	a.emit(Event{Kind: Prompt, Text: text})
}

// message reads something that Aider itself said.
func (a *aiderReader) message(text string) {
	if match := aiderModel().FindStringSubmatch(text); match != nil {
		setOnce(&a.Model, match[1])
	} else if match := aiderCommit().FindStringSubmatch(text); match != nil {
		// Commits are known by git's own line, so Aider's is put in that form.
		i := a.emit(Event{Kind: Shell, Tool: "commit", Command: "git commit", Status: OK})
		a.output(i, "[aider "+match[1]+"] "+match[2])
	} else if path, ok := strings.CutPrefix(text, "Applied edit to "); ok {
		a.edit(path, OK)
	} else if matches := aiderMissed().FindAllStringSubmatch(text, -1); matches != nil {
		for _, match := range matches {
			a.output(a.edit(strings.TrimSpace(match[1]+match[2]), Failed), strings.TrimPrefix(match[0], "## "))
		}
	} else if undone, ok := strings.CutPrefix(text, "Removed: "); ok {
		id, _, _ := strings.Cut(undone, " ")
		a.undo(id)
	} else {
		a.progress(text)
	}
}

func (a *aiderReader) edit(path string, status Status) int {
	return a.emit(Event{Kind: Edit, Tool: "edit", Path: path, Old: a.edits[path][0], New: a.edits[path][1], Status: status})
}

// undo takes back a commit and the edits that went into it.
func (a *aiderReader) undo(id string) {
	i := slices.IndexFunc(a.Events, func(e Event) bool { return e.Tool == "commit" && strings.HasPrefix(e.Output, "[aider "+id+"]") })
	if i < 0 {
		return
	}
	a.Events[i].Status, a.Events[i].Output = Refused, ""
	for i--; i >= 0 && a.Events[i].Kind == Edit; i-- {
		if a.Events[i].Status == OK {
			a.Events[i].Status = Refused
		}
	}
	a.emit(Event{Kind: Interrupt})
}

// progress follows commands. Aider logs no exit status, but it reports the
// linter, and adds the output of /test to the chat, only when they fail.
func (a *aiderReader) progress(text string) {
	switch {
	case strings.HasPrefix(text, "Run shell command"):
		a.allowed = !strings.HasSuffix(text, " n") && !strings.HasSuffix(text, " d") && !strings.HasSuffix(text, " s")
	case a.allowed && strings.HasPrefix(text, "Running "):
		a.emit(Event{Kind: Shell, Tool: "run", Command: text[len("Running "):]})
	case strings.HasPrefix(text, "## Running: "):
		command, rest, _ := strings.Cut(text[len("## Running: "):], "\n")
		a.running = a.emit(Event{Kind: Shell, Tool: "lint", Command: command, Status: Failed})
		a.printed = []string{rest}
	case strings.HasPrefix(text, "Attempt to fix test errors?"): // of --auto-test, whose command is not logged
		a.emit(Event{Kind: Tool, Tool: "test", Status: Failed})
	case aiderAdded().MatchString(text):
		if a.running >= 0 && a.Events[a.running].Tool == "test" {
			a.Events[a.running].Status = Failed
		}
		a.endOutput()
	case strings.HasPrefix(text, "^C "): // with nothing under way, it is how people leave
		if a.waiting {
			a.flush()
			a.emit(Event{Kind: Interrupt})
		}
		a.waiting, a.said = false, ""
		a.endOutput()
	case strings.HasPrefix(text, "Tokens: "):
		a.waiting = false
	case hasAnyPrefix(text, "## See relevant line", "Attempt to fix ", "Add the output to the chat") || strings.Contains(text, "? (Y)es/(N)o"):
		a.endOutput()
	case a.running >= 0:
		a.printed = append(a.printed, text)
	}
}
