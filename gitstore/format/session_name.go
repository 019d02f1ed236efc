package format

import "strings"

// ValidSessionName reports whether name is of the form agent/id, and so safe in a path.
func ValidSessionName(name string) bool {
	const lower = "abcdefghijklmnopqrstuvwxyz0123456789-"
	agent, id, _ := strings.Cut(name, "/")
	named := agent != "" && id != ""
	return named && strings.Trim(agent, lower) == "" && strings.Trim(id, lower+"ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// SessionsNamed returns the names that prefix gives in full, with or without the
// agent, or else those that start with it.
func SessionsNamed(prefix string, names []string) []string {
	var whole, started []string
	for _, name := range names {
		_, id, _ := strings.Cut(name, "/")
		switch {
		case prefix == "":
		case prefix == id || prefix == name:
			whole = append(whole, name)
		case strings.HasPrefix(id, prefix) || strings.Contains(prefix, "/") && strings.HasPrefix(name, prefix):
			started = append(started, name)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return started
}
