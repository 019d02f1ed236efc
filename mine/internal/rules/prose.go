package rules

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/moment"
)

// proseKinds gives the kind of finding for each kind of moment, whose name is also its tag.
var proseKinds = map[moment.Kind]format.Kind{moment.Rule: format.Convention, moment.Cause: format.Pitfall, moment.Decision: format.Fact}

// prose keeps what the person and the agent said of a moment, in their own words.
func prose(o *observer) {
	witness := gate.NewWitness(o.Session)
	o.withdrawEarlier(witness)
	moments := moment.Find(o.Session)
	slices.SortStableFunc(moments, func(a, b moment.Moment) int { return b.Weight - a.Weight })
	var lessons []*lesson
	for _, m := range moments {
		l := &lesson{Moment: m, said: gate.NewStatement(format.ContentID(m.Text), m.Text)}
		switch doubt := witness.Examine(gate.NewStatement("", m.Claim), proseKinds[m.Kind], l.quote()); {
		case doubt == gate.Withdrawn: // an earlier run may have stored it
			o.report(Candidate{Finding: format.Finding{ID: l.said.ID}, Failed: true}, &o.Events[m.Event], "")
		case doubt != "", m.Kind != moment.Rule && gate.AdvisesHarm(m.Text): // the remedy may follow the claim
		case slices.ContainsFunc(lessons, l.repeats):
			o.report(Candidate{Finding: format.Finding{ID: l.said.ID}}, &o.Events[m.Event], "")
			if best := lessons[slices.IndexFunc(lessons, l.repeats)]; best.earlier == "" && m.Event < best.Event {
				best.earlier = l.said.ID
			}
		default:
			lessons = append(lessons, l)
		}
	}
	for _, l := range lessons {
		c := Candidate{Need: 2, Rank: l.Weight, Unless: l.earlier, Finding: format.Finding{
			Kind: proseKinds[l.Kind], Content: l.Text, Confidence: implied, Tags: []string{string(l.Kind)}, Paths: witness.PathsOf(l.said.Names),
		}}
		switch {
		case l.Sure:
			c.Need, c.Slight = 1, l.Slight
		case l.Chore:
			c.Need = 3
		}
		o.rule = string(l.Kind)
		o.report(c, &o.Events[l.Event], l.Quote, l.Beside...)
	}
}

// withdrawEarlier turns against each lesson of an earlier stretch that this one takes back.
func (o *observer) withdrawEarlier(witness *gate.Witness) {
	for i, c := range o.found {
		if c.Key != "" || c.Content == "" {
			continue
		}
		speaker := gate.ByAgent
		if slices.Contains(c.Tags, string(moment.Rule)) {
			speaker = gate.ByUser
		}
		if witness.TakesBack(gate.NewStatement("", c.Content), speaker) {
			evidence := []format.Evidence{{Session: o.Name(), At: c.Evidence[0].At}}
			o.found[i] = Candidate{Finding: format.Finding{ID: c.ID, Evidence: evidence}, Failed: true, Rank: -1}
		}
	}
}

// A lesson is the best wording of a moment.
type lesson struct {
	moment.Moment
	said    *gate.Statement
	earlier format.ID // a lesser wording, which was the best while the session was shorter
}

func (l *lesson) quote() *gate.Quote {
	q := &gate.Quote{Text: l.Quote, Event: l.Event, Role: gate.ByAgent, Within: l.Within}
	if l.Kind == moment.Rule {
		q.Role = gate.ByUser
	}
	return q
}

// repeats reports whether the agent says the same again, as it does in a remark,
// in its answer and in the commit. Two commits are two things.
func (l *lesson) repeats(other *lesson) bool {
	agents := l.Kind != moment.Rule && other.Kind != moment.Rule
	commits := l.Role == archive.Commit && other.Role == archive.Commit
	return agents && !commits && l.said.Touches(other.said)
}
