package transcript

import (
	"cmp"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// gitBash spells C:/src as /c/src, which is of the same length.
func gitBash(p string) string { return "/" + strings.ToLower(p[:1]) + p[2:] }

// nestedWorktree is where people and agents keep worktrees inside a checkout.
var nestedWorktree = text.Pattern(`^(?:\.worktrees|\.\w+/worktrees)/[^/\s]+(?:/|$)`)

// outOfWorktree returns p without a nested worktree at its start.
func outOfWorktree(p string) string {
	if !strings.HasPrefix(p, ".") {
		return p
	}
	return p[len(nestedWorktree().FindString(p)):]
}

// Path returns the recorded path p, taken from the recorded directory dir,
// relative to the repository and with forward slashes; the root is ".". It
// reports false for a path outside the repository.
func (s *Session) Path(dir, p string) (string, bool) {
	p = logpath.Join(logpath.Join(cmp.Or(s.Dir, s.root), dir), p)
	if s.root == "" {
		return logpath.Clean(p), !logpath.IsAbs(p) && !strings.HasPrefix(p, "..")
	}
	if logpath.HasDrive(s.root) && logpath.Within(gitBash(s.root), p) {
		p = s.root + p[len(s.root):]
	}
	if !logpath.Within(s.root, p) {
		return p, false
	}
	p = strings.TrimPrefix(p[len(s.root):], "/")
	return logpath.Clean(outOfWorktree(p)), true
}

// Relative returns text with paths inside the repository made relative to it.
func (s *Session) Relative(text string) string {
	if len(s.root) < 2 {
		return text
	}
	text = relative(text, s.root, '/')
	if logpath.HasDrive(s.root) {
		lower := strings.ToLower(s.root[:1]) + s.root[1:]
		text = relative(relative(text, lower, '/'), gitBash(s.root), '/')
		for _, root := range []string{s.root, lower} {
			text = relative(text, strings.ReplaceAll(root, "/", `\`), '\\')
		}
	}
	return text
}

func relative(text, root string, separator byte) string {
	if !strings.Contains(text, root) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, root)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = after
		rest := strings.TrimPrefix(after, ".")
		startsEarlier := before != "" && inName(rune(before[len(before)-1]))
		goesOn := rest != "" && inName(rune(rest[0]))
		switch {
		case startsEarlier || goesOn:
			out.WriteString(root) // part of some other path
		case len(after) > 1 && after[0] == separator && after[1] > ' ':
			text = outOfWorktree(after[1:])
		default:
			out.WriteByte('.')
		}
	}
}

// inName reports whether r is an ASCII letter or digit, a dash or an underscore.
func inName(r rune) bool {
	letter := 'a' <= r|0x20 && r|0x20 <= 'z'
	digit := '0' <= r && r <= '9'
	joins := r == '-' || r == '_'
	return letter || digit || joins
}

// Checkout returns what [Session.SetRoot] was given, slashed.
func (s *Session) Checkout() string { return s.root }

// SetRoot says where the repository's root was when the session was recorded,
// which [Session.Path] and [Session.Relative] depend on. It is s.Dir at first.
func (s *Session) SetRoot(dir string) { s.root = logpath.Slashed(dir) }
