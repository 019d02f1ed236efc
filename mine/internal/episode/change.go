package episode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A Change is how a command that worked differs from the one that failed.
type Change uint8

// The changes.
const (
	Moved     Change = iota + 1 // to another directory
	Prefixed                    // with an environment variable
	Requoted                    // the same words
	Wrapped                     // in a launcher, or in another one
	Unwrapped                   // without its launcher
	Swapped                     // one word for another: the program, a task or a path
	Reflagged                   // flags added, removed or both
	Narrowed                    // fewer operands
)

// A Repair is a command that is recognisably the failed one, changed in a way that has a name.
type Repair struct {
	*Step
	Change         Change
	Removed, Added []string
	// Exact is set if nothing but the change can have made the difference: the
	// rest of the command is the same, and no file was edited meanwhile.
	Exact bool
}

// compare returns how next differs from the failed command, or nil if it is
// another command, or differs in a way that does not fit the error.
func compare(f *Episode, next *Step) *Repair {
	a, b := f.Run, next.Run
	c := &Repair{Step: next}
	ownA, ownB := a.Args[a.Tool.At:], b.Args[b.Tool.At:]
	c.Removed, c.Added = without(ownA, ownB), without(ownB, ownA)
	same := len(c.Removed)+len(c.Added) == 0
	c.Exact = same
	sameTool := a.Tool.Head() == b.Tool.Head() || interpreter(a) != "" && interpreter(a) == interpreter(b)
	launcherA, launcherB := strings.Join(a.Args[:a.Tool.At], " "), strings.Join(b.Args[:b.Tool.At], " ")
	newEnv := without(b.Env, a.Env)
	prefixed := sameTool && len(newEnv) > 0
	missing := f.Class == diagnose.MissingPath || f.Class == diagnose.MissingTool
	switch {
	case f.Class == diagnose.ReadOnlyName:
		return nil
	case f.Class == diagnose.BadGlob:
		c.Change = Requoted
		c.Exact = true
		return keepIf(c, sameTool && slices.Contains(b.Args, f.Subject) && !slices.Contains(b.Raw, f.Subject))
	case f.Where == next.Where && enclosed(f, b):
		c.Change = Wrapped
		c.Exact = true
		return c
	case launcherA != launcherB && sameTool:
		return relaunched(f, c, launcherA, launcherB)
	case f.Where != next.Where:
		c.Change = Moved
		sameWork := same && b.Works()
		inProject := f.Inside && next.Inside
		return keepIf(c, sameWork && inProject && misplaced(f, next))
	case prefixed && (same || f.Class == diagnose.Other):
		c.Change = Prefixed
		c.Added = newEnv
		return c
	case same:
		c.Change = Requoted
		return keepIf(c, slices.Equal(a.Args, b.Args) && !slices.Equal(a.Raw, b.Raw))
	case sameTool && a.Tool.Task == b.Tool.Task && !missing:
		return reargued(f, c)
	}
	// One word for another. With the error naming the old word, the two need only be alike.
	c.Change = Swapped
	c.Exact = len(c.Removed) == 1 && len(c.Added) == 1 && len(ownA) == len(ownB)
	if f.Class == diagnose.MissingTool && standsIn(f, b) {
		c.Removed, c.Added = []string{f.Subject}, []string{replacement(f, b, b.Tool.At)}
		c.Exact = c.Exact || slices.Equal(strings.Fields(strings.Replace(strings.Join(ownA, " "), "-", " ", 1)), ownB)
		return c
	}
	subjectReplaced := c.Exact && f.Class != diagnose.Other && c.Removed[0] == f.Subject
	return keepIf(c, subjectReplaced && plausibleSwap(f, c))
}

// enclosed reports whether b is the whole failed command behind a program that
// is not a launcher to us, as in `sh ./configure` and `uv pip install`.
func enclosed(f *Episode, b *diagnose.Run) bool {
	a := f.Run
	oneWordBefore := slices.Equal(b.Args[1:], a.Args) && b.Tool.At == 0
	works := b.Works() && !b.Tool.Routine()
	suppliesTool := len(a.Args) > 1 && f.Class == diagnose.MissingTool
	canRunIt := b.Tool.Interpreted() || suppliesTool
	return oneWordBefore && works && canRunIt
}

var absent = text.Pattern(`(?i)(?:not|n't|unable to) (?:find|found|locate|contain|exist|read|open|appear|a )|\bno\b|missing|ENOENT|directory|outside|workspace`)

// misplaced reports whether the directory can explain the failure. In a project
// of many packages, the same command elsewhere is often just another job.
func misplaced(f *Episode, next *Step) bool {
	under := func(dir, top string) bool { return top == "." || strings.HasPrefix(dir, top+"/") }
	nested := under(f.Where, next.Where) || under(next.Where, f.Where)
	if !nested || f.Class == diagnose.BadFlag {
		return false
	}
	return f.Class != diagnose.Other || absent().MatchString(f.Line)
}

// standsIn reports whether b does the job of a missing tool, and does not merely install it.
func standsIn(f *Episode, b *diagnose.Run) bool {
	a := f.Run
	versioned := strings.TrimRight(b.Tool.Name, "0123456789.") == strings.TrimRight(f.Subject, "0123456789.")
	installsIt := slices.Contains(b.Args[b.Tool.At+1:], f.Subject)
	sameKind := a.Purpose == b.Purpose && a.Works() == b.Works()
	sameArguments := slices.Equal(a.Args[1:], b.Args[max(1, len(b.Args)-len(a.Args)+1):])
	sameJob := sameKind && (a.Purpose != "" || sameArguments)
	fits := versioned || sameJob
	return related(f.Subject, b.Tool.Name) && !installsIt && fits
}

// replacement returns the program at a position as it must be typed in place of the missing one.
func replacement(f *Episode, b *diagnose.Run, at int) string {
	if at+1 < len(b.Args) && b.Args[at]+"-"+b.Args[at+1] == f.Subject {
		return b.Args[at] + " " + b.Args[at+1]
	}
	return b.Raw[at]
}

func keepIf(c *Repair, ok bool) *Repair {
	if !ok {
		return nil
	}
	return c
}

func relaunched(f *Episode, c *Repair, before, now string) *Repair {
	c.Change = Wrapped
	c.Removed, c.Added = []string{before}, []string{now}
	switch {
	case f.Class == diagnose.MissingTool && f.Subject != f.Run.Tool.Name:
		// The launcher itself is missing, as in `python -m`.
		c.Change = Swapped
		c.Removed, c.Added = []string{f.Subject}, []string{replacement(f, c.Run, 0)}
		return keepIf(c, related(f.Subject, path.Base(c.Run.Args[0])))
	case now == "":
		c.Change = Unwrapped
	}
	return keepIf(c, f.Class == diagnose.MissingTool || f.Class == diagnose.BadSubcommand || f.Class == diagnose.Other)
}

// plausibleSwap reports whether the new word does the old one's job.
func plausibleSwap(f *Episode, c *Repair) bool {
	a, b := f.Run, c.Run
	if f.Class == diagnose.MissingTool {
		return len(a.Args) > 1 && a.Args[0] == f.Subject && slices.Equal(a.Args[1:], b.Args[1:])
	}
	sameProgram := a.Tool.Name == b.Tool.Name
	respelled := (sameProgram || a.Args[0] == f.Subject) && related(path.Base(c.Removed[0]), path.Base(c.Added[0]))
	retriedAtOnce := f.Class == diagnose.BadSubcommand && sameProgram && c.call == f.call+1
	anotherCheck := a.Purpose != "" && b.Purpose.Checks()
	return respelled || retriedAtOnce && anotherCheck
}

// related reports whether two names are near enough for one to be a guess at the other.
func related(a, b string) bool {
	a, b = strings.TrimSuffix(a, path.Ext(a)), strings.TrimSuffix(b, path.Ext(b))
	return min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a))
}

// interpreter returns the language of a command that runs one directly.
func interpreter(run *diagnose.Run) string {
	if name := strings.TrimRight(run.Tool.Name, "0123456789."); toolchain.Lookup(name).Is(toolchain.Language) && run.Tool.Task == "" {
		return name
	}
	return ""
}

// without returns the words of a that are not in b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(word string) bool { return slices.Contains(b, word) })
}
