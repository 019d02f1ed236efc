package chat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// A Dialect knows what one program puts into chat messages.
type Dialect interface {
	// Say takes the text of a Prompt or Reply, and adds what is left of it.
	Say(e transcript.Event, m *Record)
	// Ended may correct a call's status, which its result has just set.
	Ended(call int, r *Result)
}

// Reader turns messages into events.
type Reader struct {
	*transcript.Builder
	Dialect Dialect
	CallDir string // where calls run
	Count   int    // of messages
	waiting []waitingCall
}

// waitingCall is a call without a result so far, and the range of its events.
type waitingCall struct {
	id       jsonval.Scalar
	from, to int
}

// Message adds the events of the next message, or gives a call its result.
func (c *Reader) Message(m *Record) {
	c.Count++
	c.Understood = c.Understood || m.isMessage()
	agent.SetOnce(&c.Model, string(m.Model))
	e := transcript.Event{At: cmp.Or(string(m.ID), "message-"+strconv.Itoa(c.Count)), Time: m.Timestamp.Time()}
	text, blocks := content(m.Content)
	calls := m.Calls
	if call := (Call{}); jsonval.Decode(m.OneCall, &call) == nil && call.Name != "" {
		calls = append(calls, call)
	}
	for i := range blocks {
		switch b := &blocks[i]; {
		case b.Type == "tool_use" && len(m.Calls) == 0:
			calls = append(calls, b.Call)
		case b.Type == "tool_result":
			out, _ := content(b.Content)
			c.result(&Record{CallID: b.CallID, IsError: b.IsError}, out)
		}
	}
	switch m.role() {
	case "user":
		e.Kind = transcript.Prompt
		e.Text = text
		c.Dialect.Say(e, m)
	case "assistant":
		reply := e
		reply.Kind = transcript.Reply
		reply.Text = agent.WithoutTags(text, "think", "thinking")
		c.Dialect.Say(reply, m)
		if len(calls) > 0 {
			// A result without an id is for one of the latest calls.
			c.waiting = slices.DeleteFunc(c.waiting, func(w waitingCall) bool { return w.id == "" })
		}
		for n, call := range calls {
			c.call(e, n, call)
		}
	case "tool":
		c.result(m, text)
	}
}

// Said adds a Prompt or a Reply, unless it is blank.
func (c *Reader) Said(e transcript.Event) {
	e.Text = strings.TrimSpace(e.Text)
	if e.Text != "" {
		c.Add(e)
	}
}

func (c *Reader) call(e transcript.Event, n int, call Call) {
	name, arguments := call.Parts()
	if name == "" {
		return
	}
	e.At = cmp.Or(string(call.ID), e.At+"-"+strconv.Itoa(n+1))
	e.Tool = name
	e.Dir = c.CallDir
	from := len(c.Events)
	e.Kind = agent.ToolKind(e.Tool)
	for _, e := range transcript.ToolEvents(e, arguments) {
		c.Add(e)
	}
	// Some models number their calls anew in each turn, so an id means its latest call.
	const mostWaiting = 256
	c.waiting = slices.DeleteFunc(c.waiting, func(w waitingCall) bool { return w.id == call.ID && w.id != "" })
	c.waiting = append(c.waiting[max(0, len(c.waiting)-mostWaiting):], waitingCall{jsonval.Scalar(strings.Clone(string(call.ID))), from, len(c.Events)})
}

func (c *Reader) result(m *Record, text string) {
	n := slices.IndexFunc(c.waiting, func(w waitingCall) bool { return w.id == m.CallID && w.id != "" })
	if n < 0 {
		n = slices.IndexFunc(c.waiting, func(w waitingCall) bool {
			noID := w.id == "" || m.CallID == ""
			sameTool := m.Name == "" || c.Events[w.from].Tool == string(m.Name)
			return noID && sameTool
		})
	}
	if n < 0 {
		return
	}
	call := c.waiting[n]
	c.waiting = slices.Delete(c.waiting, n, n+1)
	r := ParseResult(text, c.Events[call.from].Kind)
	r.Exit = cmp.Or(m.Exit, r.Exit)
	r.failed = r.failed || m.IsError.Yes()
	if m.IsError.No() {
		r.failed = false
		r.Success = "true"
	}
	for i := call.from; i < call.to; i++ {
		if c.Events[i].ShowsSettings() {
			c.LearnSecrets(strings.ReplaceAll(text, `\n`, "\n"))
		}
		r.Judge(&c.Events[i])
		c.Dialect.Ended(i, &r)
		c.Output(i, r.Text)
	}
}

// ForgetCalls keeps later results from being given to the calls so far.
func (c *Reader) ForgetCalls() { c.waiting = nil }
