// Package rules turns sessions into findings without a model. [Observe] runs
// every rule, each in a file of its own, over one session; [Weigh] decides
// which candidates have been seen enough to keep. No rule names a project.
package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// Candidate is one session's sighting of a claim. Without Content it only adds
// to the count of sessions behind a claim that another sighting puts in words.
type Candidate struct {
	format.Finding
	Failed bool // the session speaks against the claim

	Need   int       // the fewest sessions that make it a finding
	Busy   int       // if higher, the fewest once the project has busyProject sessions
	Slight bool      // it needs a second session once the project has settledProject sessions
	Unless format.ID // a finding that answers this one and so makes it needless
	Rank   int       // among sightings of one claim, higher is better worded
	Limit  int       // if not 0, the most findings on this one's topic
}

// A rule reports what it sees in a session through the observer.
type rule struct {
	name    string
	observe func(*observer)
}

var all = []rule{
	{"command-repair", commandRepairs},
	{"setup-step", setupSteps},
	{"wrong-path", wrongPaths},
	{"recurring-failure", recurringFailures},
	{"failing-test", failingTests},
	{"prose", prose},
}

type observer struct {
	*episode.Timeline
	explained map[*episode.Episode]bool // the failures that some rule has accounted for

	rule  string
	found []Candidate
	index map[format.ID]int
}

// Observe returns the session's candidates, one for each claim, redacted. Those of
// its earlier stretches are among them, as far as they still stand.
func Observe(t *episode.Timeline, earlier ...Candidate) []Candidate {
	o := &observer{Timeline: t, explained: map[*episode.Episode]bool{}, found: slices.Clone(earlier), index: map[format.ID]int{}}
	for i, c := range earlier {
		o.index[c.ID] = i
	}
	for _, r := range all {
		o.rule = r.name
		r.observe(o)
	}
	return o.found
}

// Observations returns what a session's record says of its candidates.
func Observations(candidates []Candidate) (list []format.Observation) {
	for _, c := range candidates {
		if !slices.ContainsFunc(list, func(o format.Observation) bool { return c.Key == "" && o.ID == c.ID }) {
			list = append(list, format.Observation{ID: c.ID, At: c.Evidence[0].At, Failed: c.Failed})
		}
	}
	return list
}

// Limits on a finding's fields, in characters.
const (
	maxQuote   = 200
	maxTrigger = 200
	maxFix     = 300
	maxTag     = 40
	// maxCandidates keeps a session's record small whatever the log holds.
	maxCandidates = 1000
)

// report records a sighting whose evidence is quote, and any more, from event e. Of
// several sightings of one claim, the session keeps the first that ranks highest.
func (o *observer) report(c Candidate, e *transcript.Event, quote string, more ...string) {
	if e.Context {
		return
	}
	if c.Key != "" {
		c.Key = o.cleanKey(c.Key)
	} else {
		c.Content = o.Clean(c.Content)
	}
	c.ID = cmp.Or(c.ID, c.ClaimID())
	if c.Content == "" {
		c.Rank = -1
	}
	i, seen := o.index[c.ID]
	outranked := seen && o.found[i].Rank >= c.Rank
	full := !seen && len(o.found) == maxCandidates
	redacted := strings.Contains(string(c.Key), redact.Mark)
	if outranked || full || redacted {
		return
	}
	c.Evidence = []format.Evidence{{Session: o.Name(), At: text.Clip(o.Clean(e.At), maxQuote)}}
	if c.Content != "" {
		o.finish(&c, e, append([]string{quote}, more...))
	}
	if !seen {
		i, o.found = len(o.found), append(o.found, c)
		o.index[c.ID] = i
	}
	o.found[i] = c
}

func (o *observer) finish(c *Candidate, e *transcript.Event, quotes []string) {
	c.Content = text.Clip(text.OneLine(o.Clean(c.Content)), format.MaxContent)
	c.Trigger = text.Clip(o.Clean(c.Trigger), maxTrigger)
	c.Fix = text.Clip(o.Clean(c.Fix), maxFix)
	c.Evidence = slices.Repeat(c.Evidence, len(quotes))
	for i, quote := range quotes {
		c.Evidence[i].Quote = text.Clip(strings.TrimSpace(o.Clean(redact.Start(quote, maxQuote))), maxQuote)
	}
	if c.Dir = o.Clean(c.Dir); c.Dir == "." {
		c.Dir = ""
	}
	for i, tag := range c.Tags {
		c.Tags[i] = text.Clip(strings.ToLower(o.Clean(tag)), maxTag)
	}
	for i, path := range c.Paths {
		c.Paths[i] = text.Clip(o.Clean(path), maxFix)
	}
	if c.Scope == "" {
		c.Scope = format.Project
	}
	c.Miner = format.RuleMiner(o.rule)
	if !e.Time.IsZero() {
		c.Date = format.DateOf(e.Time)
	}
}

// support counts the session towards a claim without putting it in words.
func (o *observer) support(key format.Key, e *transcript.Event) {
	o.report(Candidate{Finding: format.Finding{Key: key}}, e, "")
}

// id returns the id of the claim that report would file under key.
func (o *observer) id(key format.Key) format.ID {
	return o.cleanKey(key).ID()
}

func (o *observer) cleanKey(key format.Key) format.Key {
	return format.Key(text.Clip(o.Clean(string(key)), maxTrigger))
}

// machineTag marks a finding that may hold on one machine only.
const machineTag = "one-machine"
