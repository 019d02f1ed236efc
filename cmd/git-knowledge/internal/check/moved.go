package check

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/index"
)

// A lineKey stands for a line, however indented, in files of one extension.
type lineKey uint64

var seed = maphash.MakeSeed()

func (f *File) keyOf(line string) lineKey {
	return lineKey(maphash.Comparable(seed, [2]string{path.Ext(f.Path), strings.TrimSpace(line)}))
}

// Remove notes that the change took a line out of the file.
func (f *File) Remove(line string) { f.removed = append(f.removed, f.keyOf(line)) }

// dropMovedLines drops each added line that the change also removes: to move
// or indent a line is not to write it. A file's own removals are paired first.
func dropMovedLines(files []File) {
	spare := map[lineKey]int{}
	for i := range files {
		own := map[lineKey]int{}
		for _, key := range files[i].removed {
			own[key]++
		}
		files[i].pair(own)
		for key, n := range own {
			spare[key] += n
		}
	}
	for i := range files {
		files[i].pair(spare)
	}
}

func (f *File) pair(removed map[lineKey]int) {
	f.Added = slices.DeleteFunc(f.Added, func(line index.Line) bool {
		key := f.keyOf(line.Text)
		moved := removed[key] > 0
		if moved {
			removed[key]--
		}
		return moved
	})
}
