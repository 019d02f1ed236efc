package redact

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	email = text.Pattern(`[\pL\d][\pL\d._%+-]*@(?:[\pL\d-]+\.)+\pL{2,}\b`)
	// A home directory starts a path: src/home/page.tsx is not one.
	home = text.Pattern(`(^|file://|\\n|(?:^|\s)-[IL]|[^\w./~\\)\]}-])(?:` +
		`(?:/mnt/[a-z]|/[a-zA-Z]|/?[A-Za-z]:|/var|/usr|/export|/System/Volumes/Data)?/(?:Users|home)/(?:[\pL\d_.@-]+(?: \p{Lu}\pL+)?(/)|[\pL\d_][\pL\d_.@-]*)` +
		`|[A-Za-z]:\\+Users\\+(?:[\pL\d_.@ -]+(\\)|[\pL\d_.@-]+)` +
		`|/root\b)`)
	// Agents name folders after a path with its separators turned into dashes.
	dashedHome = text.Pattern(`(^|[/\\\s"'])(?:[A-Za-z]-)?-(?:Users|home)-[\pL\d_.]+`)
	notMailbox = text.Pattern(`^git@|@\dx\.|@v?\d+\.\d|\.(?:png|jpe?g|svg|webp|service|socket|timer|patch|tgz|js|ts|json)$`)
)

// ownHome matches this user's home directory, which may be anywhere.
var ownHome = sync.OnceValues(func() (string, *regexp.Regexp) {
	dir, err := os.UserHomeDir()
	dir = strings.TrimRight(dir, `/\`)
	if err != nil || strings.Count(dir, "/")+strings.Count(dir, `\`) < 2 {
		return "", nil
	}
	return dir, regexp.MustCompile(regexp.QuoteMeta(dir) + `($|[^\w.-])`)
})

// personal removes e-mail addresses and home directories.
func personal(s string) string {
	if dir, own := ownHome(); own != nil && strings.Contains(s, dir) {
		s = own.ReplaceAllString(s, "~$1")
	}
	s = withoutHomes(s)
	if text.ContainsAny(s, "-Users-", "-home-") {
		s = dashedHome().ReplaceAllString(s, "$1~")
	}
	return withoutAddresses(s)
}

func mayNameHome(s string) bool { return text.ContainsAny(s, "/Users/", "/home/", `\Users\`, "/root") }

// withoutHomes runs its pattern, which is slow, only on the lines that need it.
func withoutHomes(s string) string {
	if !mayNameHome(s) {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if mayNameHome(line) {
			line = home().ReplaceAllString(line, "$1~$2$3")
		}
		out.WriteString(line)
	}
	return out.String()
}

// withoutAddresses likewise looks only at the words that hold an @.
func withoutAddresses(s string) string {
	var out strings.Builder
	for {
		at := strings.IndexByte(s, '@')
		if at < 0 {
			return out.String() + s
		}
		word := widen(s, at, at)
		out.WriteString(s[:word.start])
		out.WriteString(email().ReplaceAllStringFunc(s[word.start:word.end], func(address string) string {
			if notMailbox().MatchString(address) {
				return address
			}
			return "[EMAIL]"
		}))
		s = s[word.end:]
	}
}
