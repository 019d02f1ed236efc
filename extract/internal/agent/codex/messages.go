package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// say adds a message. One from the model's stream is provisional: it stays
// only if the event stream has none of its kind.
func (c *reader) say(kind transcript.Kind, blocks []string, provisional bool) {
	c.told[kind] = c.told[kind] || !provisional
	c.Understood = true
	if kind == transcript.Prompt {
		blocks = c.typed(blocks)
	}
	said := strings.TrimSpace(strings.Join(blocks, "\n"))
	if kind == transcript.Reply {
		said = withoutDirectives(said)
	}
	if said == "" {
		return
	}
	c.emit(kind, func(e *transcript.Event) {
		e.Text = said
		e.Provisional = provisional
		e.Relayed = kind == transcript.Prompt && c.Delegate
	})
	if kind == transcript.Prompt && !provisional && said == "Implement the plan." { // as the button words it
		c.Note(archive.Plan, c.plan)
	}
}

// directive is a part of a reply that tells Codex's app what to display.
var directive = text.Pattern(`(?m)^::[a-z][a-z-]*\{.*\} *$|(?s)<oai-mem-citation>.*</oai-mem-citation>`)

func withoutDirectives(reply string) string {
	if !strings.HasPrefix(reply, "::") && !text.ContainsAny(reply, "\n::", "<oai-mem-citation>") {
		return reply
	}
	return strings.TrimSpace(directive().ReplaceAllStringFunc(reply, func(found string) string {
		// A comment on the code is the one directive that says something.
		_, body, _ := strings.Cut(found, " body=")
		quoted, _ := strconv.QuotedPrefix(body)
		said, _ := strconv.Unquote(quoted) // empty if there is none
		return said
	}))
}

// rollBack marks the person's last prompts, and all that followed them, as taken back.
func (c *reader) rollBack(prompts int) {
	for i := len(c.Events) - 1; i >= 0 && prompts > 0; i-- {
		e := &c.Events[i]
		twin := e.Provisional && c.told[transcript.Prompt]
		if e.Kind == transcript.Prompt && !twin && !c.undone[i] {
			prompts--
		}
		c.undone[i] = true
	}
	c.Indivisible = c.Indivisible || prompts > 0 && c.RecordsBefore > 0
}

// byUser returns the blocks of a user message that Codex marks as a person's,
// or all of them if it marks none.
func (p *payload) byUser() (blocks []string) {
	kinds := p.Marks.Kinds
	if len(kinds) != len(p.Content) { // the marks cannot be matched to the blocks
		if len(kinds) == 0 || slices.Contains(kinds, "user.text") {
			return p.Content
		}
		return nil
	}
	for i, block := range p.Content {
		if kinds[i] == "user.text" {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// delegation returns the task in a message from one agent to another, or its
// name if the text is encrypted.
func delegation(message string) string {
	head, task, _ := strings.Cut(message, "\nPayload:")
	if !strings.HasPrefix(head, "Message Type: NEW_TASK") {
		return ""
	}
	_, name, _ := strings.Cut(head, "Task name: ")
	name, _, _ = strings.Cut(name, "\n")
	return cmp.Or(strings.TrimSpace(task), name[strings.LastIndexByte(name, '/')+1:])
}

// report returns a subagent's last words, if that is what a message from one agent to another holds.
func report(message string) string {
	head, said, _ := strings.Cut(message, "\nPayload:")
	if !strings.HasPrefix(head, "Message Type: FINAL_ANSWER") {
		return ""
	}
	return said
}

// typed returns the blocks of a user message that a person wrote.
func (c *reader) typed(blocks []string) (typed []string) {
	for _, block := range blocks {
		block = strings.TrimSpace(block)
		if strings.HasPrefix(block, "<environment_context>") {
			agent.SetOnce(&c.Dir, agent.Between(block, "cwd"))
			agent.SetOnce(&c.now.Dir, c.Dir)
		}
		if strings.HasPrefix(block, "<subagent_notification>") {
			c.Note(archive.Report, transcript.AwaitedReport(agent.Between(block, "subagent_notification")))
		}
		if _, request, ok := strings.Cut(block, "## My request for Codex:"); ok {
			block = request
		}
		if !agent.HasAnyPrefix(block, "# AGENTS.md instructions", "<environment_context>", "<user_instructions>", "<turn_aborted>",
			"<heartbeat>", "<recommended_plugins>", "<image", "</image>", "<skill>", "<subagent_notification>",
			"<user_shell_command>", "<user_action>", "<hook_prompt", "<codex_internal_context",
			"Warning: apply_patch was requested", "Warning: The maximum number of unified exec") {
			typed = append(typed, block)
		}
	}
	return typed
}
