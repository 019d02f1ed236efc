package format

import "strings"

// ValidSessionName reports whether name is of the form agent/id, and so safe in a path.
func ValidSessionName(name string) bool {
	lower := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '-' }
	anyCase := func(c byte) bool { return lower(c) || 'A' <= c && c <= 'Z' || c == '_' }
	agent, id, _ := strings.Cut(name, "/")
	named := agent != "" && id != ""
	return named && consistsOf(agent, lower) && consistsOf(id, anyCase)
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
