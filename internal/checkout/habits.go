package checkout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/habit"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var prescribed = text.Pattern("(?i)\\b(?:use|run|with|via|through|by|is) `([^`]+)`")

// givenUp says what later sessions do in place of the commands that a finding
// prescribes. A rule that a person laid down stands, however often it is broken.
func (c *Checker) givenUp(f *format.Finding) (reason string) {
	prescribes := f.Kind == format.Convention || f.Kind == format.AntiPattern
	laidDown := slices.Contains(f.Tags, "instruction") || prescribes && f.Miner == format.PersonMiner
	if laidDown || f.Trigger != "" || f.Kind == format.Question {
		return ""
	}
	for _, cmd := range prescriptions(f) {
		way, _ := habit.Of(cmd)
		if way.Job == "" {
			continue
		}
		log := c.habits()
		later := slices.DeleteFunc(slices.Clone(log), func(s habit.Session) bool { return !isLater(s, f, log) })
		successor, sessions := later.Successor(way)
		// What was never seen in use may be advice that sessions have yet to take.
		if sessions == 0 || !f.Miner.IsRule() && !log.Uses(way) {
			return ""
		}
		reason = fmt.Sprintf("the last %d sessions ran %s in its place", sessions, successor.Start)
	}
	return reason
}

func prescriptions(f *format.Finding) (commands []shell.Command) {
	if f.Key.Topic() == format.TopicCommand {
		return recommended(f)
	}
	for _, at := range prescribed().FindAllStringSubmatchIndex(f.Content, -1) {
		if !rulesOut().MatchString(f.Content[:at[0]]) {
			commands = append(commands, shell.Parse(f.Content[at[2]:at[3]])...)
		}
	}
	return commands
}

// isLater reports whether a session came after a finding: on a later day, or after one that it cites.
func isLater(s habit.Session, f *format.Finding, log habit.Log) bool {
	return format.DateOf(s.Started) > f.Date || slices.ContainsFunc(log, func(cited habit.Session) bool {
		return !s.Started.Before(cited.Started) && slices.ContainsFunc(f.Evidence, func(e format.Evidence) bool { return e.Session == cited.Name })
	})
}

// A Ban is an instruction not to run a command.
type Ban struct {
	Instruction
	Command habit.Command
}

var (
	// banned matches a command, or a program's name, that is ruled out.
	banned = text.Pattern("(?i)(?:\\b(?:never|avoid|not|don['’]t)(?::? (?:ever )?(?:use|using|run|running|call|invoke|pass))?:?|instead of|rather than)" +
		"(?: bare| plain| raw)? (?:`([^`]+)`|(npm|npx|yarn|pnpm|bun|pip|pip3|poetry|conda|sudo|jest|mvn|gradle)\\b)((?:(?:,|,? or|,? nor| ?/) ?`[^`]+`)*)([^.;,—(]*)")
	// outright matches what may follow a ban without setting a condition on it.
	outright = text.Pattern(`(?i)^(?:[\s!):*]|directly|here|at all|ever|yourself|manually|commands?|in this (?:repo\w*|project|codebase))*(?:$|[-–] |because |as |since |use |to (?:install|run|add)|for (?:install|depend|package))`)
	hedged   = text.Pattern(`(?i)^\W*(?:if|when|unless|while|for|in|on|during|before|after)\b|\b(?:does|is|are|will|was|did|can|may) not\b`)
)

// Bans returns the commands that the instructions at the root rule out, with no condition.
func (c *Checker) Bans() (bans []Ban) {
	if c.repo.Top == "" {
		return nil
	}
	for _, it := range c.instructionsIn(".").items {
		if it.item.Role == markdown.Verbatim {
			continue
		}
		for sentence := range text.Sentences(it.item.Statement()) {
			for _, command := range bannedIn(sentence) {
				bans = append(bans, Ban{Instruction{it.file, it.item.Line, strings.TrimSpace(sentence)}, command})
			}
		}
	}
	return bans
}

func bannedIn(sentence string) (commands []habit.Command) {
	for _, found := range banned().FindAllStringSubmatch(sentence, -1) {
		if hedged().MatchString(sentence) || !outright().MatchString(found[4]) {
			continue
		}
		lines := append([]string{found[1] + found[2]}, text.CodeSpans(found[3])...)
		for _, line := range lines {
			if strings.HasPrefix(line, "--") && !strings.Contains(line, " ") {
				commands = append(commands, habit.Command{Flags: line})
			} else if parsed := shell.Parse(line); len(parsed) == 1 {
				if command, whole := habit.Of(parsed[0]); whole {
					commands = append(commands, command)
				}
			}
		}
	}
	return commands
}

// Since returns when an instruction was added to its file, or the zero time if
// git cannot tell. One that came with the file may have been there, untracked, long before.
func (c *Checker) Since(in Instruction) time.Time {
	out, _ := c.repo.Run(c.ctx, "blame", "--porcelain", "-w", "-L", fmt.Sprintf("%d,+1", in.Line), "--", in.File) // it may be untracked
	_, rest, _ := strings.Cut(out, "\nauthor-time ")
	seconds, err := strconv.ParseInt(text.FirstLine(rest), 10, 64)
	if err != nil || !strings.Contains(out, "\nprevious ") {
		return time.Time{}
	}
	return time.Unix(seconds, 0)
}
