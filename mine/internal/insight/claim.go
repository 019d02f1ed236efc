package insight

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// links are the fields that a claim has in any pass, beyond its shape.
type links struct {
	SameAs      string `json:"same_as"`
	Supersedes  string `json:"supersedes"`
	Contradicts string `json:"contradicts"`
	Trigger     string `json:"trigger"`
	Fix         string `json:"fix"`
	Match       string `json:"match"`
	Glob        string `json:"glob"`
}

// A claim is what a model said, before any of it is believed.
type claim struct {
	links
	content    string
	kind       format.Kind
	global     bool
	confidence float64
	tags       []string
	citations  []citation
}

// shows reports whether the model had a name before it in one of the claim's sources.
func (c claim) shows(name string) bool {
	return slices.ContainsFunc(c.citations, func(cite citation) bool { return gate.HoldsName(cite.source.shown, name) })
}

type citation struct {
	source *source
	quote  string
}

// kindOf returns "" for a name that is no kind.
func kindOf(name string) format.Kind {
	kind, _ := format.ParseKind(strings.TrimPrefix(strings.ToLower(name), "workspace"))
	return kind
}

// Sighting is a claim with the evidence for it, from one session each. Its id
// is that of the known or rejected finding that says the same, if there is one.
type Sighting struct {
	format.Finding
	byPerson bool // a quote of it is the person's own words
}

func (s *Sighting) cites(session string) bool {
	return slices.ContainsFunc(s.Evidence, func(e format.Evidence) bool { return e.Session == session })
}

// A Drop is a claim that was not kept.
type Drop struct {
	Claim  string     `json:"claim"`
	Reason gate.Doubt `json:"reason"`
}

// Passing is the reason to drop a claim that is true, but weak or only an account of its session.
const Passing gate.Doubt = "will not last"

func (r *Reader) drop(content string, reason gate.Doubt) {
	r.Dropped = append(r.Dropped, Drop{text.Clip(text.OneLine(redact.String(content)), format.MaxContent), reason})
}

// The scale of confidence.
const verified, repeated, implied, weak = 0.9, 0.7, 0.5, 0.3

// believe returns the claim with the citations that bear it out, or else notes why none does.
func (r *Reader) believe(c claim, known shown) *Sighting {
	for _, cite := range c.citations {
		c.content = cite.source.Redact(cite.source.Relative(c.content))
	}
	if len(c.citations) == 0 {
		r.drop(c.content, gate.NoQuote)
		return nil
	}
	first := c.citations[0].source.Session
	s := &Sighting{Finding: format.Finding{Kind: c.kind, Scope: format.Project, Content: text.OneLine(condense.Clean(first, c.content)), Miner: r.miner}}
	const shortest = 12
	s.ID = s.ClaimID()
	if s.Validate() != nil || utf8.RuneCountInString(s.Content) < shortest {
		r.drop(s.Content, gate.Malformed)
		return nil
	}
	said := gate.NewStatement(s.ID, s.Content)
	ceiling := repeated
	var doubt gate.Doubt
	var sources []*source
	for _, cite := range c.citations {
		q := cite.source.locate(cite.quote)
		if q == nil {
			continue
		}
		why := cite.source.examine(said, c.kind, q, func(name string) bool { return c.shows(name) || known.names(name) })
		doubt = cmp.Or(doubt, why)
		if why != "" || slices.Contains(sources, cite.source) {
			continue
		}
		sources = append(sources, cite.source)
		s.Evidence = append(s.Evidence, format.Evidence{Session: cite.source.Name(), At: cite.source.at(q), Quote: q.Text})
		s.Paths = append(s.Paths, cite.source.PathsAmong(said.Names)...)
		if when := cmp.Or(cite.source.Events[q.Event].Time, cite.source.End); !when.IsZero() {
			s.Date = max(s.Date, format.DateOf(when))
		}
		if s.Match == "" {
			s.Match, s.Globs = cite.source.pattern(c.Match, c.Glob)
		}
		s.byPerson = s.byPerson || q.Role == gate.ByUser
		if q.Role == gate.ByOutput {
			ceiling = verified
		}
	}
	if len(sources) == 0 {
		r.drop(s.Content, cmp.Or(doubt, gate.NoQuote))
		return nil
	}
	for _, cite := range c.citations { // the error may be in another session than its explanation
		if s.Trigger == "" {
			s.Trigger, s.Fix = cite.source.failure(c.Trigger, c.Fix)
		}
	}
	s.Confidence = min(onScale(c.confidence), ceiling)
	slices.Sort(s.Paths)
	s.Paths = slices.Compact(s.Paths)
	if c.global && len(s.Paths) == 0 {
		s.Scope = format.Global
	}
	const mostTags = 4
	for _, tag := range c.tags[:min(len(c.tags), mostTags)] {
		for _, source := range sources {
			tag = source.Redact(tag)
		}
		tag = strings.ToLower(tidy(first, tag, maxLabel))
		if tag != "" && !slices.Contains(s.Tags, tag) {
			s.Tags = append(s.Tags, tag)
		}
	}
	return s
}

// onScale rounds a confidence down to the scale.
func onScale(confidence float64) float64 {
	for _, step := range []float64{verified, repeated, implied} {
		if confidence >= step {
			return step
		}
	}
	return weak
}

// lasts reports whether a sighting is sure enough to keep, and more than an account of its session.
func (s *Sighting) lasts() bool {
	lower := strings.ToLower(s.Content)
	narrates := slices.ContainsFunc([]string{"the task was", "the outcome was", "the session ran", "the user asked", "the agent was", "the agent used", "the agent ran"},
		func(opening string) bool { return strings.HasPrefix(lower, opening) })
	return s.Confidence >= implied && !narrates && !text.ContainsAny(lower, "this session", "this task", "this transcript")
}
