package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// costly is the number of calls from which one episode is worth sparing everyone.
const costly = 8

// recurringFailures promotes any episode that no other rule has better words
// for, with its cause and its cure, once it has come back or has cost much.
// One without a cure gives way when a cure is seen.
func recurringFailures(o *observer) {
	for _, f := range o.Episodes {
		cured := f.Ending == archive.Cured || f.Ending == archive.Permitted
		// A test that is only put up with is failingTests's.
		putUpWith := f.Has(diagnose.TestSign) && !cured
		if o.explained[f] || f.Ending == archive.InProgress || !f.Inside || putUpWith {
			continue
		}
		kept := o.Kept(f)
		c := Candidate{Need: 2, Rank: min(1, f.Clear/clear), Finding: format.Finding{
			Key: f.Key(), Kind: format.Pitfall, Confidence: repeated, Trigger: f.Trigger, Tags: []string{toolName(f)},
		}}
		problem := fmt.Sprintf("%s fails with %s.", text.Code(subject(f)), o.said(f.Line))
		o.support(f.Key(), f.Event)
		switch folder := leftovers(kept.Anchors); {
		case cured:
			c.Fix, c.Dir, c.Supersedes = o.fix(f), f.Pass.Where, []format.ID{o.id(f.Key().Open())}
			if guess, ok := o.wrongGuess(f, &c.Finding); ok {
				problem, c.Need, c.Unless = guess+".", plain, o.sameFlag(f)
			} else if f.Calls() >= costly && f.Clear >= clear {
				c.Need = 1
			}
			c.Content = o.withCause(f, problem, kept.Remedy())
		case folder != "":
			c.Key = format.TopicSetup.Key("remove", folder) // only a sighting
		case f.Clear >= clear && f.Attested && f.Class == diagnose.Other && f.Ending != archive.Evaded:
			c.Key, c.Unless, c.Need = f.Key().Open(), o.id(f.Key()), 3
			c.Content = o.withCause(f, problem, kept.Remedy())
		default:
			c.Key, c.Unless, c.Need = f.Key().Open(), o.id(f.Key()), 3
			o.wordOffline(f, &c.Finding)
		}
		o.reportEpisode(c, f, f.Line)
	}
}

// leftovers returns the folder of things that are made again which a failure is about, or "".
func leftovers(anchors []string) string {
	for _, name := range anchors {
		if strings.Contains(name, "/") && harm.IsRemade(name) && path.Ext(name) == "" && !strings.ContainsAny(name, "0123456789") {
			return name
		}
	}
	return ""
}

// wordOffline words a failure for want of a network, which needs no other cause. Any other stays without content.
func (o *observer) wordOffline(f *episode.Episode, finding *format.Finding) {
	offline := strings.Contains(f.Line, "ENOTFOUND") ||
		text.ContainsAny(strings.ToLower(f.Line), "could not resolve host", "network is unreachable", "name resolution", "no such host")
	if offline && f.Run != nil && !f.Run.Tool.Program().Is(toolchain.Versioner|toolchain.Routine) {
		finding.Tags = append(finding.Tags, machineTag)
		finding.Content = fmt.Sprintf("%s tries to reach the network. Runs without it, as in an agent's sandbox, have failed after printing %s.",
			text.Code(brief(f.Run)), o.said(f.Line))
	}
}

// fix returns the commands that got past a failure: its set-up, or else the changed command.
func (o *observer) fix(f *episode.Episode) string {
	var commands []string
	for _, s := range f.Setup {
		commands = append(commands, example(s.Run))
	}
	if len(commands) == 0 || !slices.Equal(f.Run.Env, f.Pass.Run.Env) {
		commands = append(commands, example(f.Pass.Run))
	}
	return strings.Join(commands, " && ")
}

func toolName(f *episode.Episode) string {
	if f.Run == nil {
		return f.Tool
	}
	return f.Run.Tool.Name
}

// subject returns what failed, without the arguments of one occasion.
func subject(f *episode.Episode) string {
	if f.Run == nil {
		return f.Tool
	}
	return brief(f.Run)
}
