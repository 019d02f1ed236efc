// Package logpath handles the paths and URLs recorded in logs. They may come from
// any system, so they are text with forward slashes, and never go to path/filepath.
package logpath

import (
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
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

// Join returns p as seen from dir, slashed.
func Join(dir, p string) string {
	p = Slashed(p)
	if IsAbs(p) || strings.HasPrefix(p, "~") {
		return p
	}
	return path.Join(Slashed(dir), p)
}

// Within reports whether p is dir or lies below it. Both must be slashed.
func Within(dir, p string) bool {
	if len(p) < len(dir) || len(p) > len(dir) && p[len(dir)] != '/' {
		return false
	}
	return p[:len(dir)] == dir || HasDrive(dir) && strings.EqualFold(p[:len(dir)], dir)
}

// RemoteKey is the same for the SSH and HTTPS URLs of one repository.
func RemoteKey(url string) string {
	end, err := transport.NewEndpoint(url)
	if err != nil || url == "" {
		return url
	}
	return strings.ToLower(end.Host + "/" + strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git"))
}

// IsAbs reports whether a slashed path is absolute on any system.
func IsAbs(p string) bool { return path.IsAbs(p) || HasDrive(p) }
