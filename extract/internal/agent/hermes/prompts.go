package hermes

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// withoutSummary returns what a message held before a summary of the
// context was put into it or in its place, and reports whether one was.
func withoutSummary(text string, marked bool) (string, bool) {
	if prior, ok := strings.CutPrefix(text, "[PRIOR CONTEXT"); ok {
		_, prior, _ = strings.Cut(prior, "]")
		prior, _, _ = strings.Cut(prior, "[END OF PRIOR CONTEXT")
		return prior, true
	}
	if marked || agent.HasAnyPrefix(text, "[CONTEXT COMPACTION", "[CONTEXT SUMMARY]") {
		_, after, _ := strings.Cut(text, "--- END OF CONTEXT SUMMARY")
		_, after, _ = strings.Cut(after, "---")
		return after, true
	}
	return text, false
}

// leadingNote is a remark that Hermes puts before the person's words.
var leadingNote = text.Pattern(`(?s)\A\[(?:System note:|Note: model was|The user (?:sent|attached)|IMPORTANT: You are running as a scheduled|Replying to:).*?\](?:\n\n|\s*\z)`)

// typed returns the part of a user message that the person wrote.
func typed(text string) string {
	text = strings.TrimSpace(agent.WithoutTags(text, "memory-context"))
	text, _, _ = strings.Cut(text, "[Your active task list was preserved")
	for note := leadingNote().FindString(text); note != ""; note = leadingNote().FindString(text) {
		text = strings.TrimSpace(text[len(note):])
	}
	if agent.HasAnyPrefix(text, "[IMPORTANT: The user has invoked", "[SYSTEM: The user has invoked") {
		return skillRequest(text)
	}
	if agent.HasAnyPrefix(text, "[System:", "[System note", "[SYSTEM:", "[IMPORTANT:", "[ASYNC DELEGATION", "[Continuing toward",
		"Review the conversation above and", "You just executed tool calls but returned",
		"You've reached the maximum number of tool-calling", "Continue from the compressed conversation context") {
		return ""
	}
	return text
}

// skillRequest turns a skill's whole text back into the command that loaded it.
func skillRequest(text string) string {
	const single = "The user has provided the following instruction alongside the skill invocation: "
	first, _, _ := strings.Cut(text, "\n")
	_, name, _ := strings.Cut(first, `"`)
	name, _, _ = strings.Cut(name, `"`)
	var request string
	if at := strings.LastIndex(text, single); at >= 0 {
		request, _, _ = strings.Cut(text[at+len(single):], "\n\n[Runtime note:")
	} else if strings.Contains(first, " skill bundle,") {
		_, request, _ = strings.Cut(text, "\nUser instruction: ")
		request, _, _ = strings.Cut(request, "\n\n[Loaded as part of the ")
	}
	if name == "" {
		return request
	}
	return "/" + strings.TrimPrefix(name, "/") + " " + request
}
