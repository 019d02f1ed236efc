// Package habit remembers which commands a clone's latest sessions ran, by
// their names and flags and without their values. From that a finding is seen
// to have been given up, and an instruction to be broken.
package habit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A Command is one way in which a program was run.
type Command struct {
	Start     string // its launcher, program and subcommands
	Flags     string // their names, sorted
	Way       string // the same for all spellings of one task or subcommand
	Job       string // what it is for, if that is known; the same for commands that can stand in for each other
	RunsATask bool
}

// Of returns what is remembered of a command. It reports whether that is all of it.
func Of(cmd shell.Command) (c Command, whole bool) {
	tool := cmd.Tool()
	whole = true
	plain := func(words ...string) string {
		words = slices.Clone(words)
		for i, word := range words {
			if !isName(word) {
				words[i], whole = "?", false
			}
		}
		return strings.Join(words, " ")
	}
	var flags []string
	for _, i := range tool.Rest {
		name, _, hasValue := strings.Cut(cmd.Args[i], "=")
		isFlag := strings.HasPrefix(name, "--") && isName(name) || strings.HasPrefix(name, "-") && len(name) <= 3
		if isFlag {
			flags = append(flags, name)
		}
		whole = whole && isFlag && !hasValue
	}
	slices.Sort(flags)
	c = Command{Start: plain(slices.Concat(tool.Launcher, []string{tool.Name}, tool.Sub)...), Flags: strings.Join(slices.Compact(flags), " "), RunsATask: tool.Task != ""}
	c.Way = plain(append([]string{tool.Name}, tool.Sub...)...)
	if c.RunsATask {
		c.Way = plain(tool.Name, tool.Task)
	}
	job := string(cmd.Purpose(tool))
	if tool.Program().Is(toolchain.PackageManager) && len(tool.Sub) > 0 && slices.Contains([]string{"install", "i", "ci", "add", "sync"}, tool.Sub[0]) {
		c.Way, job = tool.Name, "install"
	}
	if job != "" && !strings.Contains(c.Way, "?") {
		c.Job = strings.Join(append([]string{job}, shell.Qualifiers(tool.Task)...), " ")
	}
	return c, whole
}

// isName keeps out values, which may be secret.
func isName(word string) bool {
	const longest = 24
	digits := len(word) - len(strings.Map(withoutDigit, word))
	return len(word) <= longest && digits <= 3 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_.:+/") == ""
}

func withoutDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

// Covers reports whether running another command is running this one, whatever it adds.
func (c Command) Covers(other Command) bool {
	has := strings.Fields(other.Flags)
	lacksFlag := slices.ContainsFunc(strings.Fields(c.Flags), func(flag string) bool { return !slices.Contains(has, flag) })
	return !lacksFlag && (c.Start == "" || strings.HasPrefix(other.Start+" ", c.Start+" "))
}

// A Session is what one session ran.
type Session struct {
	Name     string
	Started  time.Time
	Commands []Command
	Passed   []bool // for each command: it worked at least once
}

// Add notes one run of a command.
func (s *Session) Add(cmd shell.Command, passed bool) {
	const most = 150
	c, _ := Of(cmd)
	switch i := slices.Index(s.Commands, c); {
	case i >= 0:
		s.Passed[i] = s.Passed[i] || passed
	case len(s.Commands) < most || c.Job != "":
		s.Commands, s.Passed = append(s.Commands, c), append(s.Passed, passed)
	}
}

// A Log holds the latest sessions, oldest first. It lies in the archive's cache, and is as private.
type Log []Session

const file, version, mostSessions = "habits", 1, 60

// Load returns a clone's log, and reports whether there is one.
func Load(repo *git.Repo) (Log, bool) {
	return local.Load[Log](archive.Of(repo).Cache(), file, version)
}

// Record puts sessions in a clone's log, in place of what it had of them, and drops the unwanted.
func Record(repo *git.Repo, sessions []Session, unwanted func(session string) bool) error {
	log, _ := Load(repo)
	log = slices.DeleteFunc(log, func(old Session) bool {
		return slices.ContainsFunc(sessions, func(s Session) bool { return s.Name == old.Name })
	})
	log = slices.DeleteFunc(append(log, sessions...), func(s Session) bool { return len(s.Commands) == 0 || unwanted(s.Name) })
	slices.SortFunc(log, func(a, b Session) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Name, b.Name)) })
	if err := archive.Of(repo).MakeCache(); err != nil {
		return err
	}
	return archive.Of(repo).Cache().Save(file, version, log[max(0, len(log)-mostSessions):])
}

// Ran returns the sessions that ran a command.
func (l Log) Ran(c Command) (sessions Log) {
	return slices.DeleteFunc(slices.Clone(l), func(s Session) bool { return !slices.ContainsFunc(s.Commands, c.Covers) })
}

// Uses reports whether any session got a command's job done in its way.
func (l Log) Uses(c Command) bool {
	return slices.ContainsFunc(l, func(s Session) bool {
		return slices.ContainsFunc(s.did(c.Job), func(done Command) bool { return done.Way == c.Way })
	})
}

func (s Session) did(job string) (commands []Command) {
	for i, c := range s.Commands {
		if c.Job == job && s.Passed[i] {
			commands = append(commands, c)
		}
	}
	return commands
}

// Successor returns the command that has taken another's place, and in how many
// sessions in a row, the last among them. It returns 0 if none has.
func (l Log) Successor(c Command) (successor Command, sessions int) {
	// A task often wraps the very tool that a session runs by itself, on one file.
	const ofItsSort, ofAnother = 3, 10
	var inAll []Command
	for _, s := range slices.Backward(l) {
		done := s.did(c.Job)
		if len(done) == 0 {
			continue
		}
		uses := func(way Command) bool {
			return slices.ContainsFunc(done, func(d Command) bool { return d.Way == way.Way })
		}
		if sessions == 0 {
			inAll = done
		}
		still := slices.DeleteFunc(slices.Clone(inAll), func(way Command) bool { return !uses(way) })
		if uses(c) || len(still) == 0 {
			break
		}
		inAll, sessions = still, sessions+1
	}
	for _, other := range inAll {
		if sessions >= ofAnother || sessions >= ofItsSort && other.RunsATask == c.RunsATask {
			return other, sessions
		}
	}
	return Command{}, 0
}
