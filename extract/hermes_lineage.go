package extract

import (
	"cmp"
	"slices"
	"strings"
)

// hermesSession is a session as Hermes counts them. One of ours is a chain of
// these, since Hermes may start another whenever it compresses the context.
type hermesSession struct {
	Header
	id, dir, model, branch, stamp string
	promptDir                     string // the directory that its system prompt names
	empty                         bool
	read                          func(visit func(*chatRecord)) (damaged int, err error)

	parent, next *hermesSession
	relation     hermesRelation
	marks        hermesConfig
}

// hermesConfig has the marks that say how a session came from another.
type hermesConfig struct {
	Delegate scalar `json:"_delegate_from"`
	Branch   scalar `json:"_branched_from"`
	Reset    scalar `json:"_reset_from"`
}

// hermesRelation is what a session is to its parent.
type hermesRelation uint8

const (
	hermesUnrelated hermesRelation = iota
	hermesContinues
	hermesDelegate
	hermesBranch
)

// relate tells a session's relation. A mark counts only if it names the parent,
// as a continuation inherits the marks. Old versions left none.
func (s *hermesSession) relate() hermesRelation {
	p := s.parent
	during := p != nil && (p.Ended == "" || s.Started.time().Before(p.Ended.time()))
	switch {
	case s.Parent == "" || s.marks.Reset == s.Parent:
		return hermesUnrelated
	case s.marks.Branch == s.Parent:
		return hermesBranch
	case s.marks.Delegate == s.Parent:
		return hermesDelegate
	case p != nil && p.EndReason == "compression" && p.next == nil && (!during || s.Source == p.Source && s.marks == p.marks && s.model == p.model):
		return hermesContinues
	case p != nil && p.EndReason == "branched" && s.Source != "subagent":
		return hermesBranch
	case during || s.Source == "subagent":
		return hermesDelegate
	}
	return hermesUnrelated
}

// first returns the start of the chain that s is in.
func (s *hermesSession) first() *hermesSession {
	for s.relation == hermesContinues {
		s = s.parent
	}
	return s
}

// origin returns the id of the chain that s was delegated or branched from, if any.
func (s *hermesSession) origin() string {
	switch {
	case s.relation == hermesUnrelated:
		return ""
	case s.parent == nil:
		return string(s.Parent)
	}
	return s.parent.first().id
}

// workDir returns the recorded directory of the chain that starts with s, or of what it came from.
func (s *hermesSession) workDir() string {
	for link := s; link != nil; link = link.next {
		if link.dir != "" {
			return link.dir
		}
	}
	if s.parent != nil && s.relation != hermesUnrelated {
		return s.parent.first().workDir()
	}
	return ""
}

// hermesStore is the sessions of a database or a file.
type hermesStore struct {
	sessions []*hermesSession
	byID     map[string]*hermesSession
}

func hermesNewStore(sessions []*hermesSession) *hermesStore {
	store := &hermesStore{sessions, map[string]*hermesSession{}}
	slices.SortStableFunc(sessions, func(a, b *hermesSession) int { return a.Started.time().Compare(b.Started.time()) })
	for _, s := range sessions {
		_ = decode(chatUnquote(s.Config), &s.marks) // one of another shape has no marks
		s.parent = store.byID[string(s.Parent)]     // only an earlier one, so that there is no cycle
		if s.relation = s.relate(); s.relation == hermesContinues {
			s.parent.next = s
		}
		store.byID[s.id] = s
	}
	return store
}

// ids returns those of the chain that starts with id.
func (store *hermesStore) ids(id string) (ids []string) {
	for s := store.byID[id]; s != nil; s = s.next {
		ids = append(ids, safeID(s.id))
	}
	return ids
}

func (store *hermesStore) logs() (logs []Log) {
	for _, s := range store.sessions {
		if s.relation == hermesContinues || s.empty && s.next == nil || s.id == "" {
			continue
		}
		log := Log{Part: s.id, Dir: s.workDir(), Links: store.ids(s.id)}
		if origin := s.origin(); origin != "" {
			log.Links = append(log.Links, safeID(origin))
		}
		stamps := []string{log.Dir}
		for link := s; link != nil; link = link.next {
			stamps = append(stamps, link.stamp)
		}
		log.Stamp = strings.Join(stamps, ",")
		logs = append(logs, log)
	}
	return logs
}

func (store *hermesStore) read(id string, into *Builder) error {
	s := store.byID[id]
	if s == nil {
		return errChatGone
	}
	// Only a terminal's directory is one that the person chose for this session.
	if into.Dir = s.workDir(); into.Dir == "" && cmp.Or(s.Source, s.Platform) == "cli" {
		into.Dir = s.promptDir
	}
	into.ID, into.Root, into.Model, into.Branch = id, s.origin(), s.model, s.branch
	into.Delegate = s.relation == hermesDelegate
	h := hermesNewReader(into, cmp.Or(into.Dir, s.promptDir))
	inherited := 0
	if s.relation == hermesBranch && s.parent != nil {
		// A branch opens with a copy of what its parent held at the time.
		if err := h.chain(s.parent.first(), s.parent); err != nil {
			return err
		}
		h.dropRepeats()
		h.Events = slices.DeleteFunc(h.Events, func(e Event) bool { return e.Time.After(s.Started.time()) })
		inherited, h.Damaged, h.waiting = len(h.Events), 0, nil
		h.replayFollows()
	}
	err := h.chain(s, nil)
	h.dropRepeats()
	h.Events = h.Events[min(inherited, len(h.Events)):]
	if err == nil && !h.Understood && h.count > 1 {
		return ErrNoMessages
	}
	return err
}
