package format

import "strings"

// ValidSessionName reports whether name is of the form agent/id, and so safe in a path.
func ValidSessionName(name string) bool {
	const lower = "abcdefghijklmnopqrstuvwxyz0123456789-"
	agent, id, _ := strings.Cut(name, "/")
	named := agent != "" && id != ""
	return named && strings.Trim(agent, lower) == "" && strings.Trim(id, lower+"ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}
