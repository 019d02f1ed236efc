package extract

import (
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"
)

// hasDrive reports whether p starts with a Windows drive, such as C:.
func hasDrive(p string) bool {
	return len(p) > 1 && p[1] == ':' && 'a' <= p[0]|0x20 && p[0]|0x20 <= 'z'
}

// slashed returns p cleaned, with forward slashes and a capital drive letter.
func slashed(p string) string {
	if p == "" {
		return ""
	}
	if p = strings.TrimPrefix(p, `\\?\`); hasDrive(p) {
		p = strings.ToUpper(p[:1]) + p[1:]
	}
	return path.Clean(strings.ReplaceAll(p, `\`, "/"))
}

// joinPath returns p as seen from dir, slashed.
func joinPath(dir, p string) string {
	if p = slashed(p); path.IsAbs(p) || hasDrive(p) || strings.HasPrefix(p, "~") {
		return p
	}
	return path.Join(slashed(dir), p)
}

// within reports whether p is dir or lies below it. Both must be slashed.
func within(dir, p string) bool {
	if len(p) < len(dir) || len(p) > len(dir) && p[len(dir)] != '/' {
		return false
	}
	return p[:len(dir)] == dir || hasDrive(dir) && strings.EqualFold(p[:len(dir)], dir)
}

// remoteKey is the same for the SSH and HTTPS URLs of one repository.
func remoteKey(url string) string {
	end, err := transport.NewEndpoint(url)
	if err != nil || url == "" {
		return url
	}
	return strings.ToLower(end.Host + "/" + strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git"))
}

// isAbs reports whether a slashed path is absolute on any system.
func isAbs(p string) bool { return path.IsAbs(p) || hasDrive(p) }
