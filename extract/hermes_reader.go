package extract

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

type hermesReader struct {
	chatReader
	summaries  []int          // the events before which the context was summarised
	replays    []int          // those, and the events with which another session starts
	background map[scalar]int // the calls that started a process, by its id
	process    scalar         // the one that the latest call asks about
	now        time.Time
}

func hermesNewReader(b *Builder, dir string) *hermesReader {
	h := &hermesReader{chatReader: chatReader{Builder: b, dir: dir}, background: map[scalar]int{}}
	h.dialect = h
	return h
}

// chain reads a session and those that continue it, up to last if that is one of them.
func (h *hermesReader) chain(s, last *hermesSession) error {
	for ; s != nil; s = s.next {
		if s.relation == hermesContinues {
			h.replayFollows()
		}
		damaged, err := s.read(h.row)
		if h.Damaged += damaged; err != nil || s == last {
			return err
		}
	}
	return nil
}

func (h *hermesReader) row(m *chatRecord) {
	if m.Active.no() && !m.Compacted.yes() { // the person took it back
		h.Understood = true
		return
	}
	h.now = m.Timestamp.time()
	h.message(m)
	if len(m.Calls) > 0 {
		var args chatResult
		_, arguments := m.Calls[0].parts()
		_ = decode(arguments, &args) // most calls name no process
		if h.process = args.Process; len(m.Calls) > 1 {
			h.process = ""
		}
	}
}

func (h *hermesReader) say(e Event, m *chatRecord) {
	text, summarised := hermesWithoutSummary(e.Text, m.Summary.yes())
	if summarised {
		h.summaries = append(h.summaries, len(h.Events))
		h.replayFollows()
	}
	switch {
	case m.Display == "hidden":
	case e.Kind == Reply && strings.HasPrefix(text, "Operation interrupted"):
		e.Kind, e.Text = Interrupt, ""
		h.add(e)
	case e.Kind == Reply:
		if e.Text = text; text != "(empty)" {
			h.said(e)
		}
	default:
		e.Text, e.Relayed = hermesTyped(text), h.Delegate
		h.said(e)
	}
}

func (h *hermesReader) ended(call int, r *chatResult) {
	e := &h.Events[call]
	switch last := r.text[strings.LastIndexByte(strings.TrimSpace(r.text), '\n')+1:]; {
	case r.Status == "blocked" || r.Status == "pending_approval" || r.Status == "approval_required",
		hasAnyPrefix(r.problem, "BLOCKED", "Blocked:"), strings.HasPrefix(r.raw, "[Tool execution "),
		e.Kind == Shell && (strings.HasPrefix(last, "[Command interrupted") || e.Exit == -1 && r.problem != ""):
		e.Status, e.Exit = Refused, 0
	case hasAnyPrefix(r.raw, "Error executing tool", "Tool '"+e.Tool+"' does not exist"):
		e.Status = Failed
	case strings.HasPrefix(r.raw, "<untrusted_tool_result"):
		if start := strings.Index(r.raw, "\n{"); start >= 0 {
			*r = chatParseResult(r.raw[start+1:], e.Kind)
			r.judge(e)
		}
	case e.Kind == Shell && r.Process != "" && r.Output == "Background process started":
		e.Status, r.text = Unknown, "" // its exit code of 0 means nothing
		if _, repeated := h.background[r.Process]; !repeated {
			h.background[r.Process] = call
		}
	case e.Kind == Shell && e.Status == OK:
		h.dir = cmp.Or(hermesDirAfter(e), h.dir) // a cd or a workdir lasts from call to call
	case e.Kind == Edit && r.Resolved != "" && strings.HasSuffix(slashed(string(r.Resolved)), slashed(e.Path)):
		e.Path = strings.Clone(string(r.Resolved))
	case e.Tool == "process" && r.Exit != "":
		if started, ok := h.background[h.process]; ok {
			delete(h.background, h.process)
			r.judge(&h.Events[started])
			h.output(started, r.text)
		}
	}
	// What the person types during a turn is appended to the next result.
	if _, steer, ok := strings.Cut(r.after, "[OUT-OF-BAND USER MESSAGE"); ok {
		_, steer, _ = strings.Cut(steer, "]\n")
		steer, _, _ = strings.Cut(steer, "[/OUT-OF-BAND USER MESSAGE]")
		h.said(Event{Kind: Prompt, At: e.At, Time: h.now, Text: steer, Aside: true})
		r.after = ""
	}
}

// hermesDirAfter returns where a command leaves the shell, or "" if that is not known.
func hermesDirAfter(e *Event) string {
	if !strings.Contains(e.Command, "cd") {
		return e.Dir
	}
	commands := shell.Parse(e.Command + "\npwd")
	if len(commands) == 0 || commands[len(commands)-1].Dir == "" {
		return e.Dir
	}
	if dir := commands[len(commands)-1].Dir; !strings.HasPrefix(dir, shell.Elsewhere) {
		return joinPath(e.Dir, dir)
	}
	return ""
}

func (h *hermesReader) replayFollows() { h.replays = append(h.replays, len(h.Events)) }

// dropRepeats removes what compaction and branching write again: the opening
// messages, a summary, and then the latest messages. The copies have new ids and
// may have new times, while a call's id may well be used again for a new call,
// so a copy is known by its place: beside a summary, in the order of history.
func (h *hermesReader) dropRepeats() {
	var kept []Event
	var keys []string
	opening, cursor := -1, -1 // where a copy of the opening may start; how far the replay has come
	for i := 0; i <= len(h.Events); i++ {
		if slices.Contains(h.replays, i) {
			if opening > 0 && slices.Contains(h.summaries, i) {
				kept, keys = kept[:opening], keys[:opening]
			}
			opening, cursor = -1, 0
		}
		if i == len(h.Events) {
			break
		}
		e := h.Events[i]
		key := hermesKey(&e)
		if cursor >= 0 {
			n := cursor
			for n < len(keys) && (keys[n] != key || hermesEndedOtherwise(&kept[n], &e)) {
				n++
			}
			if n < len(keys) {
				cursor = n + 1
				continue
			}
			// The latest request is kept too, wherever it stood.
			if e.Kind == Prompt && cursor < len(keys) && slices.Contains(keys, key) {
				continue
			}
			cursor = -1
		}
		if opening > 0 && (len(keys) == 2*opening || keys[len(keys)-opening] != key) {
			opening = -1
		}
		if opening < 0 && len(keys) > 0 && keys[0] == key {
			opening = len(keys)
		}
		kept, keys = append(kept, e), append(keys, key)
	}
	h.Events, h.replays, h.summaries = kept, nil, nil
	clear(h.background)
}

// hermesEndedOtherwise tells two runs of a command apart. A copy may have lost its result.
func hermesEndedOtherwise(a, b *Event) bool {
	return a.Kind == Shell && a.Status != Unknown && b.Status != Unknown && a.Exit != b.Exit
}

// hermesKey is the same for an event and its copy, whose long texts may be cut short.
func hermesKey(e *Event) string {
	start := func(text string) string { return text[:min(len(text), 150)] }
	if e.IsCall() && !strings.HasPrefix(e.At, "message-") {
		return fingerprint(e.At, e.Tool, start(e.Command))
	}
	return fingerprint(string(rune(e.Kind)), e.Tool, start(e.Command), e.Text)
}
