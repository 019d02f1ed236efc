package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	email      = text.Pattern(`[\pL\d][\pL\d._%+-]*@(?:[\pL\d-]+\.)+\pL{2,}\b`)
	notMailbox = text.Pattern(`^git@|@\dx\.|@v?\d+\.\d|\.(?:png|jpe?g|svg|webp|service|socket|timer|patch|tgz|js|ts|json)$`)
	// remoteShell is a command up to the account that it logs in to.
	remoteShell = text.Pattern(`\b(?:ssh|sftp|mosh|ssh-copy-id)(?: +-\w+(?: +[^\s-]\S*)?)* +$`)
)

// personal removes e-mail addresses and home directories.
func personal(s string) string { return withoutAddresses(withoutHomes(s)) }

// withoutAddresses runs its pattern, which is slow, only on the words that hold an @.
func withoutAddresses(s string) string {
	var out strings.Builder
	written := 0
	for searched := 0; ; {
		at := strings.IndexByte(s[searched:], '@')
		if at < 0 {
			return out.String() + s[written:]
		}
		word := widen(s[searched:], at, at)
		for _, match := range email().FindAllStringIndex(s[searched+word.start:searched+word.end], -1) {
			address := span{searched + word.start + match[0], searched + word.start + match[1]}
			if isMailbox(s, address) {
				out.WriteString(s[written:address.start] + "[EMAIL]")
				written = address.end
			}
		}
		searched += word.end
	}
}

// isMailbox tells an address from a file's name, and from an account on a host.
func isMailbox(s string, at span) bool {
	const near = 80
	before := s[max(0, at.start-near):at.start]
	copies := prefixIn(s[at.end:], ":/", ":~") != ""
	logsIn := text.ContainsAny(before, "ssh", "sftp", "mosh") && (strings.HasSuffix(before, "://") || remoteShell().MatchString(before))
	return !copies && !logsIn && !notMailbox().MatchString(s[at.start:at.end])
}
