package extract

import (
	"cmp"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Families groups logs that share history: a session, its forks and their
// subagents. Order is kept.
func Families(logs []Log) [][]Log {
	parent := make([]int, len(logs))
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	holders := map[[2]string]int{}
	for i, log := range logs {
		parent[i] = i
		for _, link := range log.Links {
			if other, ok := holders[[2]string{log.Agent, link}]; ok {
				parent[find(i)] = find(other)
			}
			holders[[2]string{log.Agent, link}] = i
		}
	}
	var families [][]Log
	numbers := map[int]int{}
	for i, log := range logs {
		n, ok := numbers[find(i)]
		if !ok {
			n, families = len(families), append(families, nil)
			numbers[find(i)] = n
		}
		families[n] = append(families[n], log)
	}
	return families
}

// Read reads one of the [Families]. History that forks repeat stays with the
// session that made it, and a subagent's work joins its parent's session if
// that is in the family. Sessions in which nothing happened are left out.
// Each log that cannot be read gives an error; the others are still returned.
func Read(family []Log) (sessions []*Session, errs []error) {
	// A secret named in one log may be repeated, without its name, in another.
	secrets := new(redact.Redactor)
	var covered []string
	for _, log := range family {
		if log.copy && slices.ContainsFunc(family, func(other Log) bool {
			return slices.Equal(other.Links, log.Links) && cmp.Or(cmp.Compare(other.Size, log.Size), cmp.Compare(other.Path, log.Path)) > 0
		}) {
			continue
		}
		s, err := readLog(log, secrets)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		// Of two copies of one log, the longer is the later.
		if i := slices.IndexFunc(sessions, func(other *Session) bool { return other.ID == s.ID }); i < 0 {
			sessions = append(sessions, s)
		} else if cmp.Or(len(s.covers)-len(sessions[i].covers), len(s.Events)-len(sessions[i].Events)) > 0 {
			sessions[i] = s
		}
		covered = append(covered, s.covers...)
	}
	sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return s.covers == nil && slices.Contains(covered, s.ID) })
	if len(sessions) > 1 {
		sortByOrigin(sessions)
		dropRepeats(sessions)
		sessions = foldSubagents(sessions)
	}
	sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return len(s.Events) == 0 })
	for _, s := range sessions {
		if first := sessions[0]; s != first {
			s.Root = cmp.Or(first.Root, first.ID)
		}
		s.secrets = secrets.Clone()
		s.setSpan()
	}
	return sessions, errs
}

// sortByOrigin puts each session before those that repeat its history. A log
// that does not say when it was opened is dated by its first event of its own.
func sortByOrigin(sessions []*Session) {
	holders := map[string]int{}
	for _, s := range sessions {
		for key := range keysOf(s) {
			holders[key]++
		}
	}
	for _, s := range sessions {
		own := slices.IndexFunc(s.Events, func(e Event) bool { return holders[e.key] < 2 })
		if own < 0 && s.opened.IsZero() {
			continue // wholly repeated, so first
		}
		if own >= 0 && (s.opened.IsZero() || s.Events[own].Time.Before(s.opened)) {
			s.opened = s.Events[own].Time
		}
	}
	late := func(s *Session) int { return len(s.Root[:min(1, len(s.Root))]) } // one that names an origin is not it
	slices.SortFunc(sessions, func(a, b *Session) int {
		return cmp.Or(late(a)-late(b), a.opened.Compare(b.opened), cmp.Compare(a.ID, b.ID))
	})
}

func keysOf(s *Session) map[string]bool {
	keys := map[string]bool{}
	for i := range s.Events {
		if key := s.Events[i].key; key != "" {
			keys[key] = true
		}
	}
	return keys
}

func dropRepeats(sessions []*Session) {
	earlier := map[string]bool{}
	for _, s := range sessions {
		s.Events = slices.DeleteFunc(s.Events, func(e Event) bool { return earlier[e.key] })
		for key := range keysOf(s) {
			earlier[key] = true
		}
	}
}

func foldSubagents(sessions []*Session) []*Session {
	// Latest first, so that a subagent's subagents have joined it before it moves.
	for i := len(sessions) - 1; i >= 0; i-- {
		sub := sessions[i]
		p := slices.IndexFunc(sessions, func(s *Session) bool { return s.ID == sub.Root && s != sub })
		if !sub.delegate || p < 0 {
			continue
		}
		sessions[p].adopt(sub)
		sessions = slices.Delete(sessions, i, i+1)
	}
	return sessions
}

// adopt merges a subagent's calls and replies into s by time.
func (s *Session) adopt(sub *Session) {
	merged := make([]Event, 0, len(s.Events)+len(sub.Events))
	own := s.Events
	for _, e := range sub.Events {
		if e.Kind == Prompt || e.Kind == Interrupt {
			continue
		}
		for len(own) > 0 && !own[0].Time.After(e.Time) {
			merged, own = append(merged, own[0]), own[1:]
		}
		e.Thread = cmp.Or(e.Thread, sub.ID)
		merged = append(merged, e)
	}
	if s.Damaged == 0 && sub.Damaged > 0 {
		s.file = sub.file
	}
	s.Events, s.Damaged = append(merged, own...), s.Damaged+sub.Damaged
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
