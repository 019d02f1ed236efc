package hermes

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func (h *reader) replayFollows() { h.replays = append(h.replays, len(h.Events)) }

// dropRepeats removes what compaction and branching write again: the opening
// messages, a summary, and then the latest messages. The copies have new ids and
// may have new times, while a call's id may well be used again for a new call,
// so a copy is known by its place: beside a summary, in the order of history.
func (h *reader) dropRepeats() {
	var kept []transcript.Event
	var keys []string
	opening := -1 // where a copy of the opening may start
	cursor := -1  // how far the replay has come
	for i := 0; i <= len(h.Events); i++ {
		if slices.Contains(h.replays, i) {
			if opening > 0 && slices.Contains(h.summaries, i) {
				kept, keys = kept[:opening], keys[:opening]
			}
			opening = -1
			cursor = 0
		}
		if i == len(h.Events) {
			break
		}
		e := h.Events[i]
		key := eventKey(&e)
		if cursor >= 0 {
			n := cursor
			for n < len(keys) && (keys[n] != key || endedOtherwise(&kept[n], &e)) {
				n++
			}
			if n < len(keys) {
				cursor = n + 1
				continue
			}
			// The latest request is kept too, wherever it stood.
			if e.Kind == transcript.Prompt && cursor < len(keys) && slices.Contains(keys, key) {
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
	h.Events = kept
	h.replays = nil
	h.summaries = nil
	clear(h.background)
}

// endedOtherwise tells two runs of a command apart. A copy may have lost its result.
func endedOtherwise(a, b *transcript.Event) bool {
	bothEnded := a.Status != transcript.Unknown && b.Status != transcript.Unknown
	return a.Kind == transcript.Shell && bothEnded && a.Exit != b.Exit
}

// eventKey is the same for an event and its copy, whose long texts may be cut short.
func eventKey(e *transcript.Event) string {
	start := func(text string) string { return text[:min(len(text), 150)] }
	if e.IsCall() && !strings.HasPrefix(e.At, "message-") {
		return transcript.Fingerprint(e.At, e.Tool, start(e.Command))
	}
	return transcript.Fingerprint(string(rune(e.Kind)), e.Tool, start(e.Command), e.Text)
}
