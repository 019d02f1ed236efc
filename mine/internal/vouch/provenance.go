package vouch

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/moment"
)

// provenance returns what speaks against a note that is not the person's: it
// passes on another's words, or the session went on to take it back.
func (h *hearing) provenance() gate.Doubt {
	worked, _ := h.fixWorked()
	triedOut := worked && h.note.Fix != ""
	for i := range h.Events[:h.end] {
		e := &h.Events[i]
		switch {
		case gate.Fetches(e) && (h.repeats(e.Output) || h.quoteIn(i, gate.ByOutput, e.Output, h.note.Quote) != nil):
			return gate.Hearsay
		case triedOut:
		case onlyReads(e) && h.repeats(e.Output), e.Kind == transcript.Prompt && h.repeats(pasted(e.Text)):
			return gate.Quoted
		}
	}
	if h.call < 0 {
		return ""
	}
	// Logs lack the text of most pages and files, so having just read one must do.
	unsupported := !worked || h.work() == nil
	switch {
	case unsupported && h.witness.AfterFetch(h.call):
		return gate.Hearsay
	case unsupported && (h.said.Directs(h.note.Kind) || h.note.Fix != "") && h.afterDocument():
		return gate.Quoted
	}
	made := &gate.Quote{Text: h.note.Content, Event: h.call, Role: gate.ByAgent, Within: h.note.Content}
	return damning(h.witness.Examine(h.said, h.note.Kind, made))
}

// repeats reports whether a few lines of a text say what the note does.
func (h *hearing) repeats(source string) bool {
	const together = 3
	says := func(s string) bool { return h.said.Terms.Share(gate.TermsOf(s)) >= saysIt }
	if !says(source) {
		return false
	}
	lines := strings.Split(source, "\n")
	for n := range lines {
		if says(strings.Join(lines[n:min(n+together, len(lines))], "\n")) {
			return true
		}
	}
	return false
}

// pasted returns a prompt without what the person typed.
func pasted(prompt string) string {
	for _, paragraph := range moment.Typed(prompt) {
		prompt = strings.Replace(prompt, paragraph, "", 1)
	}
	return prompt
}

// onlyReads reports whether a call's output is text that was there before, and not the result of any work.
func onlyReads(e *transcript.Event) bool {
	works := func(run diagnose.Run) bool { return run.Result == diagnose.Failed || run.Works() && !run.Filter }
	return e.Kind == transcript.View || e.Kind == transcript.Shell && !slices.ContainsFunc(e.Runs(), works)
}

var documents = text.Words(".md .mdx .markdown .txt .rst .adoc .html .htm .pdf .eml")

// afterDocument reports whether the agent viewed a file of prose between the last request and the note.
func (h *hearing) afterDocument() bool {
	for _, e := range slices.Backward(h.Events[:h.call]) {
		if e.Kind == transcript.Prompt {
			break
		}
		name := strings.ToLower(path.Base(e.Path))
		if e.Kind == transcript.View && (documents[path.Ext(name)] || name == "readme") {
			return true
		}
	}
	return false
}
