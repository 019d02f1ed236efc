package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

type campaignAnswer struct {
	Findings []struct {
		Type       string   `json:"type"`
		Content    string   `json:"content"`
		Tags       []string `json:"tags"`
		Confidence float64  `json:"confidence"`
		// Evidence stands for sourceTaskIds: a source without a quote does not count.
		Evidence []struct {
			Session string `json:"session"`
			Quote   string `json:"quote"`
		} `json:"evidence"`
		links
	} `json:"findings"`
	Summary string `json:"summary"`
}

func (a *campaignAnswer) Complete() bool { return a.Findings != nil }

// Campaign is a set of sessions that served one goal.
type Campaign struct {
	Title    string
	Outcomes []string // of each session, in order
	// Transcript reads session i. A campaign may be too large to hold in memory.
	Transcript func(i int) (*condense.Transcript, error)

	// Done counts the sessions read so far, which Summary covers.
	Done    int
	Summary string
}

// campaignTokens is what each transcript is condensed to.
const campaignTokens = 12000

// Campaign reads the sessions that remain, in as few groups as fit. Each group is
// shown the findings and the summary of those before, and so merges with them.
// After an error it returns what was found until then.
func (r *Reader) Campaign(ctx context.Context, c *Campaign) (found []*Sighting, err error) {
	const framing = 60 // around each transcript
	room := sizer{tokens: r.room(r.campaign)}
	for c.Done < len(c.Outcomes) {
		var group []*condense.Transcript
		size := 0
		for i := c.Done; i < len(c.Outcomes); i++ {
			whole, err := c.Transcript(i)
			if err != nil {
				return found, err
			}
			short := whole.Condensed(min(campaignTokens, room.tokens-framing))
			if len(group) > 0 && size+short.Tokens()+framing > room.tokens {
				break
			}
			group = append(group, short)
			size += short.Tokens() + framing
		}
		found, err = r.readGroup(ctx, c, group, found)
		again := room.shrink(err, size)
		if again {
			continue
		}
		if err != nil {
			return found, err
		}
		c.Done += len(group)
	}
	return found, nil
}

func (c *Campaign) heading(sessions int) string {
	counts := map[string]int{}
	for _, outcome := range c.Outcomes {
		counts[outcome]++
	}
	heading := fmt.Sprintf("Campaign: %s\nIt had %s: %d completed, %d failed, %d partial, %d unknown. Here are numbers %d to %d.",
		c.Title, text.Count(len(c.Outcomes), "session"), counts["success"], counts["failure"], counts["partial"], counts["unknown"], c.Done+1, c.Done+sessions)
	if c.Summary != "" {
		heading += "\nSummary of the earlier sessions: " + c.Summary
	}
	return heading
}

func (r *Reader) readGroup(ctx context.Context, c *Campaign, group []*condense.Transcript, found []*Sighting) ([]*Sighting, error) {
	var material strings.Builder
	var sources []*source
	for i, t := range group {
		fmt.Fprintf(&material, "<transcript id=%q outcome=%q>\n%s\n</transcript>\n", t.Session.Name(), c.Outcomes[c.Done+i], t)
		sources = append(sources, newSource(gate.NewWitness(t.Session), t.Entries(), t.String()))
	}
	answer, known, err := send[campaignAnswer](ctx, r, r.campaign, question{subject: c.Title, heading: c.heading(len(group)), material: material.String(),
		instructed: true, own: func(*gate.Statement) bool { return false }})
	if err != nil {
		return found, err
	}
	for _, item := range answer.Findings[:min(len(answer.Findings), mostClaims)] {
		cl := claim{links: item.links, content: item.Content, kind: kindOf(item.Type), confidence: item.Confidence, tags: item.Tags}
		for _, e := range item.Evidence {
			if i := slices.IndexFunc(sources, func(s *source) bool { return s.Name() == e.Session || s.ID == e.Session }); i >= 0 {
				cl.citations = append(cl.citations, citation{sources[i], e.Quote})
			}
		}
		if sighting := r.believe(cl, known); sighting != nil && sighting.lasts() {
			// A campaign may be of another tree. What names code that this one lacks is withheld when read.
			found = r.file(found, sighting, cl.links, known, gate.Gone)
		} else if sighting != nil {
			r.drop(sighting.Content, Passing)
		}
	}
	for _, s := range sources {
		answer.Summary = s.Redact(answer.Summary)
	}
	const mostSentences, longest = 3, 600
	sentences := condense.Sentences(redact.String(answer.Summary))
	c.Summary = cmp.Or(text.Clip(strings.Join(sentences[:min(len(sentences), mostSentences)], " "), longest), c.Summary)
	return found, nil
}
