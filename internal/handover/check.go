package handover

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// failedCheck returns the last check or delivery, if the session's outcome shows that it failed.
func failedCheck(c *archive.Conversation, cutShort bool) string {
	if c.Outcome != "failure" && c.Outcome != "partial" {
		return ""
	}
	edited, ranMore := false, false
	for _, turn := range slices.Backward(c.Turns) {
		for _, step := range slices.Backward(strings.Fields(turn.Steps)) {
			edited = edited || step == "edit"
			command := strings.ReplaceAll(step, "-", " ")
			if checkStep(command) == "" {
				ranMore = ranMore || step != "read"
				continue
			}
			// An outcome is also partial for an interruption, or for an edit after the last check.
			if c.Outcome == "partial" && (cutShort || edited) {
				return ""
			}
			if failure := failureOf(&turn, step); failure != "" {
				return failure
			}
			// A record keeps no failures, and its outcome may rest on a later crash.
			if c.Outcome == "failure" && !ranMore {
				return text.Code(command)
			}
			return ""
		}
	}
	return ""
}

// failureOf returns the turn's last failure of a step, as its command and first error, or "".
func failureOf(turn *archive.Turn, step string) string {
	for _, m := range slices.Backward(turn.Messages) {
		command, output, _ := strings.Cut(strings.TrimPrefix(m.Text, "$ "), "\n")
		if m.Role == archive.Failure && checkStep(command) == step {
			return strings.TrimSpace(text.Code(text.Clip(command, longest/2)) + " " + text.Clip(text.FirstLine(output), longest/2))
		}
	}
	return ""
}

// excused reports whether a turn's last failure lay with the machine or, as its answer says, with older work.
func excused(turn *archive.Turn) bool {
	failure := ""
	for _, m := range turn.Messages {
		if m.Role == archive.Failure {
			failure = m.Text
		}
	}
	return diagnose.Environmental(failure) || cue.Of(turn.Answer()).Has(cue.Excuses)
}

// checkStep returns the name that a command line's check or delivery has among a turn's steps, or "".
func checkStep(line string) string {
	for _, command := range slices.Backward(shell.Parse(line)) {
		tool := command.Tool()
		delivers := tool.Head() == "git commit" || tool.Head() == "git push"
		if delivers || command.Purpose(tool).Checks() {
			return strings.ReplaceAll(tool.Head(), " ", "-")
		}
	}
	return ""
}
