package extract

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A chatDialect knows what one program puts into chat messages.
type chatDialect interface {
	// say takes the text of a Prompt or Reply, and adds what is left of it.
	say(e Event, m *chatRecord)
	// ended may correct a call's status, which its result has just set.
	ended(call int, r *chatResult)
}

// chatReader turns messages into events.
type chatReader struct {
	*Builder
	dialect chatDialect
	dir     string // where calls run
	count   int    // of messages
	waiting []chatWaiting
}

// chatWaiting is a call without a result so far, and the range of its events.
type chatWaiting struct {
	id       scalar
	from, to int
}

func (c *chatReader) message(m *chatRecord) {
	c.count++
	c.Understood = c.Understood || m.isMessage()
	setOnce(&c.Model, string(m.Model))
	e := Event{At: cmp.Or(string(m.ID), "message-"+strconv.Itoa(c.count)), Time: m.Timestamp.time()}
	text, blocks := chatContent(m.Content)
	calls := m.Calls
	if call := (chatCall{}); decode(m.OneCall, &call) == nil && call.Name != "" {
		calls = append(calls, call)
	}
	for i := range blocks {
		switch b := &blocks[i]; {
		case b.Type == "tool_use" && len(m.Calls) == 0:
			calls = append(calls, b.chatCall)
		case b.Type == "tool_result":
			out, _ := chatContent(b.Content)
			c.result(&chatRecord{CallID: b.CallID, IsError: b.IsError}, out)
		}
	}
	switch m.role() {
	case "user":
		e.Kind, e.Text = Prompt, text
		c.dialect.say(e, m)
	case "assistant":
		reply := e
		reply.Kind, reply.Text = Reply, withoutTags(text, "think", "thinking")
		c.dialect.say(reply, m)
		if len(calls) > 0 {
			// A result without an id is for one of the latest calls.
			c.waiting = slices.DeleteFunc(c.waiting, func(w chatWaiting) bool { return w.id == "" })
		}
		for n, call := range calls {
			c.call(e, n, call)
		}
	case "tool":
		c.result(m, text)
	}
}

// said adds a Prompt or a Reply, unless it is blank.
func (c *chatReader) said(e Event) {
	if e.Text = strings.TrimSpace(e.Text); e.Text != "" {
		c.add(e)
	}
}

func (c *chatReader) call(e Event, n int, call chatCall) {
	name, arguments := call.parts()
	if name == "" {
		return
	}
	e.At, e.Tool, e.Dir = cmp.Or(string(call.ID), e.At+"-"+strconv.Itoa(n+1)), name, c.dir
	from := len(c.Events)
	e.Kind = toolKind(e.Tool)
	for _, e := range toolEvents(e, arguments) {
		c.add(e)
	}
	// Some models number their calls anew in each turn, so an id means its latest call.
	const mostWaiting = 256
	c.waiting = slices.DeleteFunc(c.waiting, func(w chatWaiting) bool { return w.id == call.ID && w.id != "" })
	c.waiting = append(c.waiting[max(0, len(c.waiting)-mostWaiting):], chatWaiting{scalar(strings.Clone(string(call.ID))), from, len(c.Events)})
}

func (c *chatReader) result(m *chatRecord, text string) {
	n := slices.IndexFunc(c.waiting, func(w chatWaiting) bool { return w.id == m.CallID && w.id != "" })
	if n < 0 {
		n = slices.IndexFunc(c.waiting, func(w chatWaiting) bool {
			return (w.id == "" || m.CallID == "") && (m.Name == "" || c.Events[w.from].Tool == string(m.Name))
		})
	}
	if n < 0 {
		return
	}
	call := c.waiting[n]
	c.waiting = slices.Delete(c.waiting, n, n+1)
	r := chatParseResult(text, c.Events[call.from].Kind)
	r.Exit, r.failed = cmp.Or(m.Exit, r.Exit), r.failed || m.IsError.yes()
	if m.IsError.no() {
		r.failed, r.Success = false, "true"
	}
	for i := call.from; i < call.to; i++ {
		if c.Events[i].ShowsSettings() {
			c.LearnSecrets(strings.ReplaceAll(text, `\n`, "\n"))
		}
		r.judge(&c.Events[i])
		c.dialect.ended(i, &r)
		c.output(i, r.text)
	}
}
