package diagnose

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

const segment = `[\w.~@+*?=&-]+`

var (
	shellPrefix = text.Pattern(`^(?:\(eval\)|(?:/[\w/]*)?(?:z|ba|da)?sh):(?: line)? ?(?:\d+: ?)?`)
	location    = text.Pattern("^(?:at )?\\S+\\.\\w+(?:(?::\\d+)+(?::in [`'][^']*')?:?|\\(\\d+,\\d+\\):) +")
	volatile    = []struct {
		word    string // every match holds it
		pattern func() *text.Regexp
		with    string
	}{
		{"://", text.Pattern(`\w+://[^\s'")]+`), "<url>"},
		// A path is rooted, deep or has an extension: os/exec.Command and and/or are not paths.
		{"/", text.Pattern(`(^|[\s'"(=` + "`" + `])(?:(?:[A-Za-z]:|[.~]*)(?:/` + segment + `)+|` + segment + `(?:/` + segment + `){2,}|` + segment + `/` + segment + `\.[a-z]+\b)/?(?::\d+)*`), "$1<path>"},
		{".", text.Pattern(`(^|[\s'"(=` + "`" + `])[\w-]+\.[a-z]{1,4}(?::\d+)+`), "$1<path>"},
		{"", text.Pattern(`\b[0-9a-f]{7,}(?:-[0-9a-f]{4,})*\b`), "<id>"},
		{"HTTP ", text.Pattern(`HTTP (\d{3})\b`), "HTTP_$1"}, // a status is not just a number
		{"", text.Pattern(`(^|[^\w-])v?\d+(?:[.:-]\d+)*(?:ms|s)?\b`), "$1<n>"},
		{"HTTP_", text.Pattern(`HTTP_(\d{3})\b`), "HTTP $1"},
	}
)

// Message returns a line of output without the shell's prefix or a location before it.
func Message(line string) string {
	line = text.OneLine(line)
	line = line[len(shellPrefix().FindString(line)):]
	return line[len(location().FindString(line)):]
}

// Signature returns an error message without what differs from one occurrence
// to the next: the shell's prefix, locations, paths, ids and numbers. The
// subject, if given, is kept as it is.
func Signature(line, subject string) string {
	line = Message(line)
	parts := []string{line}
	if subject != "" {
		parts = strings.Split(line, subject)
	}
	for i := range parts {
		for _, v := range volatile {
			if strings.Contains(parts[i], v.word) {
				parts[i] = v.pattern().ReplaceAllString(parts[i], v.with)
			}
		}
	}
	return strings.Join(parts, subject)
}
