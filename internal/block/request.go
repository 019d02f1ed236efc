package block

import "strings"

// requestMark follows Open in a request. It has no character that an agent would escape in its log.
const requestMark = "One more step, asked by git-knowledge and not by the user."

// Request returns a block that asks the agent for one more step. The text must be ours, and none of a session's.
func Request(asked string) string { return Open + "\n" + requestMark + " " + asked + "\n" + Close }

// HasRequest reports whether a text holds what [Request] made.
func HasRequest(s string) bool { return strings.Contains(s, "\n"+requestMark) }
