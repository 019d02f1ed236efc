package hermes

import (
	"cmp"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

type reader struct {
	chat.Reader
	summaries  []int                  // the events before which the context was summarised
	replays    []int                  // those, and the events with which another session starts
	background map[jsonval.Scalar]int // the calls that started a process, by its id
	process    jsonval.Scalar         // the one that the latest call asks about
	now        time.Time
}

func newReader(b *transcript.Builder, dir string) *reader {
	h := &reader{Reader: chat.Reader{Builder: b, CallDir: dir}, background: map[jsonval.Scalar]int{}}
	h.Dialect = h
	return h
}

// chain reads a session and those that continue it, up to last if that is one of them.
func (h *reader) chain(s, last *session) error {
	for ; s != nil; s = s.next {
		if s.relation == continues {
			h.replayFollows()
		}
		damaged, err := s.read(h.row)
		h.Damaged += damaged
		if err != nil || s == last {
			return err
		}
	}
	return nil
}

func (h *reader) row(m *chat.Record) {
	if m.Active.No() && !m.Compacted.Yes() { // the person took it back
		h.Understood = true
		return
	}
	h.now = m.Timestamp.Time()
	h.Message(m)
	if len(m.Calls) > 0 {
		var args chat.Result
		_, arguments := m.Calls[0].Parts()
		_ = jsonval.Decode(arguments, &args) // most calls name no process
		h.process = args.Process
		if len(m.Calls) > 1 {
			h.process = ""
		}
	}
}

func (h *reader) Say(e transcript.Event, m *chat.Record) {
	text, summarised := withoutSummary(e.Text, m.Summary.Yes())
	if summarised {
		h.summaries = append(h.summaries, len(h.Events))
		h.replayFollows()
	}
	switch {
	case m.Display == "hidden":
	case e.Kind == transcript.Reply && strings.HasPrefix(text, "Operation interrupted"):
		e.Kind = transcript.Interrupt
		e.Text = ""
		h.Add(e)
	case e.Kind == transcript.Reply:
		e.Text = text
		if text != "(empty)" {
			h.Said(e)
		}
	default:
		e.Text = typed(text)
		e.Relayed = h.Delegate
		h.Said(e)
	}
}

func (h *reader) Ended(call int, r *chat.Result) {
	e := &h.Events[call]
	switch {
	case refused(e, r):
		e.Status, e.Exit = transcript.Refused, 0
	case agent.HasAnyPrefix(r.Raw, "Error executing tool", "Tool '"+e.Tool+"' does not exist"):
		e.Status = transcript.Failed
	case strings.HasPrefix(r.Raw, "<untrusted_tool_result"):
		if start := strings.Index(r.Raw, "\n{"); start >= 0 {
			*r = chat.ParseResult(r.Raw[start+1:], e.Kind)
			r.Judge(e)
		}
	case e.Kind == transcript.Shell && r.Process != "" && r.Output == "Background process started":
		e.Status = transcript.Unknown
		r.Text = "" // its exit code of 0 means nothing
		if _, repeated := h.background[r.Process]; !repeated {
			h.background[r.Process] = call
		}
	case e.Kind == transcript.Shell && e.Status == transcript.OK:
		h.CallDir = cmp.Or(dirAfter(e), h.CallDir) // a cd or a workdir lasts from call to call
	case e.Kind == transcript.Edit && r.Resolved != "" && strings.HasSuffix(logpath.Slashed(string(r.Resolved)), logpath.Slashed(e.Path)):
		e.Path = strings.Clone(string(r.Resolved))
	case e.Tool == "process" && r.Exit != "":
		if started, ok := h.background[h.process]; ok {
			delete(h.background, h.process)
			r.Judge(&h.Events[started])
			h.Output(started, r.Text)
		}
	}
	// What the person types during a turn is appended to the next result.
	if _, steer, ok := strings.Cut(r.After, "[OUT-OF-BAND USER MESSAGE"); ok {
		_, steer, _ = strings.Cut(steer, "]\n")
		steer, _, _ = strings.Cut(steer, "[/OUT-OF-BAND USER MESSAGE]")
		h.Said(transcript.Event{Kind: transcript.Prompt, At: e.At, Time: h.now, Text: steer, Aside: true})
		r.After = ""
	}
}

// refused reports whether a call was kept from running, or from running to its end.
func refused(e *transcript.Event, r *chat.Result) bool {
	unapproved := r.Status == "blocked" || r.Status == "pending_approval" || r.Status == "approval_required"
	blocked := agent.HasAnyPrefix(r.Problem, "BLOCKED", "Blocked:") || strings.HasPrefix(r.Raw, "[Tool execution ")
	last := r.Text[strings.LastIndexByte(strings.TrimSpace(r.Text), '\n')+1:]
	stopped := strings.HasPrefix(last, "[Command interrupted") || e.Exit == -1 && r.Problem != ""
	cutShort := e.Kind == transcript.Shell && stopped
	return unapproved || blocked || cutShort
}

// dirAfter returns where a command leaves the shell, or "" if that is not known.
func dirAfter(e *transcript.Event) string {
	if !strings.Contains(e.Command, "cd") {
		return e.Dir
	}
	commands := shell.Parse(e.Command + "\npwd")
	if len(commands) == 0 || commands[len(commands)-1].Dir == "" {
		return e.Dir
	}
	if dir := commands[len(commands)-1].Dir; !strings.HasPrefix(dir, shell.Elsewhere) {
		return logpath.Join(e.Dir, dir)
	}
	return ""
}
