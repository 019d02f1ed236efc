package why

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Target is a folder, a file, or some lines of a file.
type Target struct {
	Path  string `json:"path"` // from the root of the repository, once given to [Ask]
	Lines Lines  `json:"lines,omitzero"`
}

// Lines is a range of lines, which count from 1. The zero value stands for the whole file.
type Lines struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func (l Lines) String() string {
	if l.From == l.To {
		return strconv.Itoa(l.From)
	}
	return fmt.Sprintf("%d-%d", l.From, l.To)
}

// Describe returns "line 1" or "lines 1-3, 7".
func Describe(ranges []Lines) string {
	var parts []string
	for _, lines := range ranges {
		parts = append(parts, lines.String())
	}
	if len(ranges) == 1 && ranges[0].From == ranges[0].To {
		return "line " + parts[0]
	}
	return "lines " + strings.Join(parts, ", ")
}

const forms = "give PATH, PATH:LINE or PATH:FIRST-LAST; lines count from 1"

var (
	withLines = text.Pattern(`(?s)^(.*):(\d+)(?:[-,](\d+))?:?$`)
	// A compiler adds a column.
	withColumn = text.Pattern(`(?s)^(.*):(\d+):\d+:?$`)
)

// Parse takes apart PATH, PATH:LINE, PATH:FIRST-LAST or PATH:FIRST,LAST. A name
// that exists, seen from the working directory, is never cut at its own colons.
func Parse(typed string) (Target, error) {
	parts := withLines().FindStringSubmatch(typed)
	if parts == nil || exists(typed) {
		parts = []string{typed, typed, "", ""}
	} else if located := withColumn().FindStringSubmatch(typed); located != nil && !exists(parts[1]) {
		parts = append(located, "")
	}
	t := Target{Path: parts[1]}
	if t.Path == "" {
		return t, hint.With(errors.New("no path was given"), forms)
	}
	if parts[2] == "" {
		return t, nil
	}
	from, fromErr := strconv.Atoi(parts[2])
	to, toErr := strconv.Atoi(cmp.Or(parts[3], parts[2]))
	inOrder := 1 <= from && from <= to
	if errors.Join(fromErr, toErr) != nil || !inOrder {
		return t, hint.With(fmt.Errorf("%q names no lines", typed), forms)
	}
	t.Lines = Lines{from, to}
	return t, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
