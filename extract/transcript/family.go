package transcript

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// A Family makes sessions of logs that share history. The zero Family is empty.
type Family struct {
	// A secret named in one log may be repeated, without its name, in another.
	secrets redact.Redactor
	members []*Builder
	covered []string // ids of which some member is the best record
}

// NewBuilder starts the session of a log. Once the log is read, give it to [Family.Add].
func (f *Family) NewBuilder(log logfile.Log) *Builder {
	return &Builder{Session: &Session{Agent: log.Agent, Log: log, file: log.Path, secrets: &f.secrets}}
}

// Add takes a session whose log has been read to its end.
func (f *Family) Add(b *Builder) {
	b.learn()
	b.dropEchoes()
	for i := range b.Events {
		if !format.Datable(b.Events[i].Time) {
			b.Events[i].Time = time.Time{}
		}
	}
	b.ID, b.Root = SafeID(b.ID), SafeID(b.Root)
	b.SetRoot(b.Dir)
	// Of two copies of one log, the longer is the later.
	if i := slices.IndexFunc(f.members, func(other *Builder) bool { return other.ID == b.ID }); i < 0 {
		f.members = append(f.members, b)
	} else if other := f.members[i]; cmp.Or(len(b.Covers)-len(other.Covers), len(b.Events)-len(other.Events)) > 0 {
		f.members[i] = b
	}
	f.covered = append(f.covered, b.Covers...)
	for _, other := range f.members {
		b.claim(other)
		other.claim(b)
	}
}

// claim makes a session a subagent of b, if b names it as one.
func (b *Builder) claim(sub *Builder) {
	if sub.ID != b.ID && slices.Contains(b.Delegates, sub.ID) {
		sub.Root, sub.Delegate = b.ID, true
	}
}

// Sessions ends the family. History that forks repeat stays with the session
// that made it, and a subagent's work joins its parent's session if that is in
// the family. Sessions in which nothing happened, and unwanted ones, are left out.
func (f *Family) Sessions() (sessions []*Session) {
	members := slices.DeleteFunc(f.members, func(b *Builder) bool { return b.Covers == nil && slices.Contains(f.covered, b.ID) })
	unwanted := unwantedAmong(members)
	members = slices.DeleteFunc(members, func(b *Builder) bool { return unwanted[b.ID] })
	if len(members) > 1 {
		sortByOrigin(members)
		dropRepeats(members)
		members = foldSubagents(members)
	}
	members = slices.DeleteFunc(members, func(b *Builder) bool { return len(b.Events) == 0 })
	for _, b := range members {
		if first := members[0]; b != first {
			b.Root = cmp.Or(first.Root, first.ID)
		}
		b.secrets = f.secrets.Clone()
		b.setSpan()
		sessions = append(sessions, b.Session)
	}
	return sessions
}

// Unwanted returns the names of the sessions that [Family.Sessions] will leave out as unwanted.
func (f *Family) Unwanted() (names []string) {
	unwanted := unwantedAmong(f.members)
	for _, b := range f.members {
		if unwanted[b.ID] {
			names = append(names, b.Name())
		}
	}
	return names
}

// unwantedAmong returns the ids of the unwanted sessions, and of their subagents at any depth.
func unwantedAmong(sessions []*Builder) map[string]bool {
	ids := map[string]bool{}
	for before := -1; before < len(ids); {
		before = len(ids)
		for _, b := range sessions {
			if b.Unwanted || b.Delegate && ids[b.Root] {
				ids[b.ID] = true
			}
		}
	}
	return ids
}

// sortByOrigin puts each session before those that repeat its history. A log
// that does not say when it was opened is dated by its first event of its own.
func sortByOrigin(sessions []*Builder) {
	holders := map[string]int{}
	for _, s := range sessions {
		for key := range keysOf(s) {
			holders[key]++
		}
	}
	for _, s := range sessions {
		own := slices.IndexFunc(s.Events, func(e Event) bool { return holders[e.Key] < 2 })
		if own < 0 && s.Opened.IsZero() {
			continue // wholly repeated, so first
		}
		if own >= 0 && (s.Opened.IsZero() || s.Events[own].Time.Before(s.Opened)) {
			s.Opened = s.Events[own].Time
		}
	}
	late := func(s *Builder) int { return len(s.Root[:min(1, len(s.Root))]) } // one that names an origin is not it
	slices.SortFunc(sessions, func(a, b *Builder) int {
		return cmp.Or(late(a)-late(b), a.Opened.Compare(b.Opened), cmp.Compare(a.ID, b.ID))
	})
}

func keysOf(s *Builder) map[string]bool {
	keys := map[string]bool{}
	for i := range s.Events {
		if key := s.Events[i].Key; key != "" {
			keys[key] = true
		}
	}
	return keys
}

func dropRepeats(sessions []*Builder) {
	earlier := map[string]bool{}
	for _, s := range sessions {
		s.Events = slices.DeleteFunc(s.Events, func(e Event) bool { return earlier[e.Key] })
		for key := range keysOf(s) {
			earlier[key] = true
		}
	}
}

func foldSubagents(sessions []*Builder) []*Builder {
	// Latest first, so that a subagent's subagents have joined it before it moves.
	for i := len(sessions) - 1; i >= 0; i-- {
		sub := sessions[i]
		p := slices.IndexFunc(sessions, func(s *Builder) bool { return s.ID == sub.Root && s != sub })
		if !sub.Delegate || p < 0 {
			continue
		}
		sessions[p].adopt(sub.Session)
		sessions = slices.Delete(sessions, i, i+1)
	}
	return sessions
}

// adopt merges a subagent's calls and replies into s by time.
func (s *Session) adopt(sub *Session) {
	merged := make([]Event, 0, len(s.Events)+len(sub.Events))
	own := s.Events
	var briefs []archive.Message
	for _, e := range sub.Events {
		if e.Kind == Prompt {
			briefs = append(briefs, archive.Message{Role: archive.Brief, Text: e.whole()})
		}
		if e.Kind == Prompt || e.Kind == Interrupt {
			continue
		}
		if briefs != nil { // the parent's log may not have them
			e.more().briefs = briefs
			briefs = nil
		}
		for len(own) > 0 && !own[0].Time.After(e.Time) {
			merged = append(merged, own[0])
			own = own[1:]
		}
		e.Thread = cmp.Or(e.Thread, sub.ID)
		merged = append(merged, e)
	}
	s.Events = append(merged, own...)
	s.AddDamage(sub)
}

func (s *Session) setSpan() {
	for i := range s.Events {
		t := s.Events[i].Time.Truncate(time.Second)
		if s.Start.IsZero() {
			s.Start = t
		}
		if t.After(s.End) {
			s.End = t
		}
	}
}
