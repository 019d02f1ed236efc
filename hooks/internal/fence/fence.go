// Package fence marks the lines that we add to a file of the user's, such as a
// hook or git's exclude file. [Wrap] makes a block and [Cut] finds it again.
package fence

import "strings"

const (
	start = "# >>> git-knowledge: `git knowledge uninstall` removes this block\n"
	end   = "# <<< git-knowledge\n"
)

// Wrap returns whole lines between our marks.
func Wrap(lines string) string { return start + lines + end }

// Cut returns a file's content without our block, and the lines between its marks.
func Cut(content string) (rest, block string) {
	before, after, started := strings.Cut(content, start)
	block, after, ended := strings.Cut(after, end)
	if !started || !ended {
		return content, ""
	}
	return before + after, block
}
