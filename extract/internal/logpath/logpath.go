// Package logpath handles the paths and URLs recorded in logs. They may come from
// any system, so they are text with forward slashes, and never go to path/filepath.
package logpath

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// HasDrive reports whether p starts with a Windows drive, such as C:.
func HasDrive(p string) bool {
	return len(p) > 1 && p[1] == ':' && isLetter(p[0])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// Slashed returns p cleaned, with forward slashes and a capital drive letter.
func Slashed(p string) string {
	if p == "" {
		return ""
	}
	p = strings.TrimPrefix(p, `\\?\`)
	if HasDrive(p) {
		p = strings.ToUpper(p[:1]) + p[1:]
	}
	return Clean(strings.ReplaceAll(p, `\`, "/"))
}

// Clean is [path.Clean], but quick for a path that is clean already, as most are.
func Clean(p string) string {
	if p == "" || p[len(p)-1] == '.' || p[len(p)-1] == '/' || strings.Contains(p, "//") || strings.Contains(p, "./") {
		return path.Clean(p)
	}
	return p
}

// Join returns p as seen from dir, slashed.
func Join(dir, p string) string {
	p = Slashed(p)
	if IsAbs(p) || strings.HasPrefix(p, "~") {
		return p
	}
	if dir == "" || p == "" {
		return cmp.Or(p, Slashed(dir))
	}
	return Clean(Slashed(dir) + "/" + p)
}

// Within reports whether p is dir or lies below it. Both must be slashed.
func Within(dir, p string) bool {
	if len(p) < len(dir) || len(p) > len(dir) && p[len(dir)] != '/' {
		return false
	}
	return p[:len(dir)] == dir || HasDrive(dir) && strings.EqualFold(p[:len(dir)], dir)
}

// RemoteKey is the same for the SSH and HTTPS URLs of one repository.
func RemoteKey(remote string) string {
	end, err := transport.NewEndpoint(remote)
	if err != nil || remote == "" {
		return remote
	}
	return strings.ToLower(end.Host + "/" + strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git"))
}

// IsAbs reports whether a slashed path is absolute on any system.
func IsAbs(p string) bool { return path.IsAbs(p) || HasDrive(p) }

// FromURI returns the path in a URI such as file:///c%3A/src, slashed, or "" if it is none.
func FromURI(uri string) string {
	_, rest, _ := strings.Cut(uri, "://")
	at := strings.IndexByte(rest, '/')
	if at < 0 {
		return ""
	}
	escaped, _, _ := strings.Cut(rest[at:], "#")
	p, _ := url.PathUnescape(escaped) // a malformed one has no path
	return FromURIPath(p)
}

// FromURIPath is [FromURI] for the decoded path of one.
func FromURIPath(p string) string {
	if below := strings.TrimPrefix(p, "/"); HasDrive(below) {
		p = below
	}
	return Slashed(p)
}
