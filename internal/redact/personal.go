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
	if strings.Contains(s, "Users") || strings.Contains(s, "home") || strings.Contains(s, "/root") {
		s = home().ReplaceAllString(s, "$1~$2$3")
		s = dashedHome().ReplaceAllString(s, "$1~")
	}
	if strings.Contains(s, "@") {
		s = email().ReplaceAllStringFunc(s, func(address string) string {
			if notMailbox().MatchString(address) {
				return address
			}
			return "[EMAIL]"
		})
	}
	return s
}
