package stats

import (
	"cmp"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Cost is what some repeats cost. A repeat is an episode of a failure that an earlier session had met.
type Cost struct {
	Repeats int `json:"repeats"`
	// Steps and Seconds are estimates: all from each failure to the call that passed, or else only the failed call.
	Steps   int `json:"steps"`
	Seconds int `json:"seconds"`
}

func (c *Cost) add(m *meeting) {
	const most = 1 << 20 // a teammate's archive may say anything
	c.Repeats++
	c.Steps += min(max(m.Calls, 1), most)
	c.Seconds += min(max(m.Seconds, 0), most)
}

// Repeated sums up the failures that came back.
type Repeated struct {
	Cost
	Solved  int  `json:"solved"`  // repeats for which an earlier session had found what works
	Untimed int  `json:"untimed"` // repeats known only from a record on the ref, which count one step and no time
	Slips   Cost `json:"slips"`   // with agents' own tools for files; they are in no other figure
}

// Subject says which failure is meant.
type Subject struct {
	ID      format.ID `json:"id,omitempty"`      // of its finding
	Content string    `json:"content,omitempty"` // likewise
	Command string    `json:"command,omitempty"`
	Error   string    `json:"error"`
	Fix     []string  `json:"fix,omitempty"` // the commands that last got past it

	cured archive.Episode // by those
}

func (c *counter) subject(k key) Subject {
	if f := c.findings[k.finding]; f != nil {
		return Subject{ID: f.ID, Content: f.Content, Error: f.Trigger}
	}
	return Subject{}
}

// describe takes the words of the latest meeting, or of the latest that was cured.
func (s *Subject) describe(m *meeting) {
	switch {
	case m.Ending == archive.Cured || m.Ending == archive.Permitted:
		s.Command, s.Error, s.Fix, s.cured = m.Command, m.Error, m.Worked, m.Episode
	case s.Fix == nil && m.Command != "":
		s.Command, s.Error = m.Command, m.Error
	}
}

// Failure is one that came back.
type Failure struct {
	Subject
	Sessions int `json:"sessions"` // in which it came back
	Cost
	Last      format.Date `json:"last,omitempty"`
	Warned    int         `json:"warned"`     // mined sessions that a hook gave its finding beforehand
	MetAnyway int         `json:"met_anyway"` // of those

	Days map[format.Date]int `json:"-"` // its repeats

	first    string // the source that met it first
	solver   string // the first that found what works
	repeater map[string]bool
}

func (c *counter) countRepeats() {
	for _, m := range c.meetings {
		source := m.session.source
		f := c.failures[m.key]
		if f == nil {
			f = &Failure{Subject: c.subject(m.key), first: source}
			c.failures[m.key] = f
		}
		switch {
		case source == f.first || !c.period.holds(m.Time):
		case m.slip():
			c.Repeated.Slips.add(m)
		default:
			c.addRepeat(f, m)
		}
		f.describe(m)
		if f.Fix != nil {
			f.solver = cmp.Or(f.solver, source)
		}
	}
	repeated := map[key]*Failure{}
	for k, f := range c.failures {
		if f.Repeats > 0 {
			repeated[k] = f
		}
	}
	c.Failures = sorted(repeated, func(a, b *Failure) int {
		return cmp.Or(b.Steps-a.Steps, b.Seconds-a.Seconds, cmp.Compare(a.Error, b.Error), cmp.Compare(a.Command, b.Command), cmp.Compare(a.ID, b.ID))
	})
}

func (c *counter) addRepeat(f *Failure, m *meeting) {
	if f.Repeats == 0 {
		f.Days, f.repeater = map[format.Date]int{}, map[string]bool{}
	}
	f.add(m)
	c.Repeated.add(m)
	c.week(m.Time).add(m)
	f.repeater[m.session.source] = true
	f.Sessions = len(f.repeater)
	if format.Datable(m.Time) {
		f.Last = format.DateOf(m.Time)
		f.Days[f.Last]++
	}
	if f.solver != "" && f.solver != m.session.source {
		c.Repeated.Solved++
	}
	if !m.session.archived {
		c.Repeated.Untimed++
	}
}
