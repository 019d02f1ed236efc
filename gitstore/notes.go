package gitstore

import (
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A note says what a marker cannot: what was rejected, and why. It is a line of
// a commit message, "Forgot: <id> <reason>", and nothing depends on its survival.
type note struct{ label, reason string }

const (
	forgotFinding = "Forgot"
	forgotSession = "Forgot-session"
	forgotWording = "Forgot-wording" // the second marker of a finding
)

type notes map[format.ID]note

// read adds the notes of a message, unless there are some for those ids already.
func (n notes) read(message string) {
	for line := range strings.Lines(message) {
		label, rest, _ := strings.Cut(text.OneLine(line), ": ")
		id, reason, _ := strings.Cut(rest, " ")
		_, known := n[format.ID(id)]
		if !known && format.ID(id).Valid() && slices.Contains([]string{forgotFinding, forgotSession, forgotWording}, label) {
			n[format.ID(id)] = note{label, reason}
		}
	}
}

// notesOf returns the latest note for each id in commits that are newest first.
func notesOf(revisions []revision) notes {
	n := notes{}
	for _, r := range revisions {
		n.read(r.message)
	}
	return n
}

// stillTrue drops the notes of what is not rejected in a view.
func (n notes) stillTrue(v *view) notes {
	maps.DeleteFunc(n, func(id format.ID, _ note) bool { return !v.state(id).rejected() })
	return n
}

func (n notes) appendTo(message string) string {
	message = strings.TrimSpace(message) + "\n"
	for _, id := range slices.Sorted(maps.Keys(n)) {
		message += "\n" + strings.TrimSpace(n[id].label+": "+string(id)+" "+n[id].reason)
	}
	return message
}
