package hermes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/chat"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// session is a session as Hermes counts them. One of ours is a chain of
// these, since Hermes may start another whenever it compresses the context.
type session struct {
	chat.Header
	id, dir, model, branch, stamp string
	promptDir                     string // the directory that its system prompt names
	empty                         bool
	read                          func(visit func(*chat.Record)) (damaged int, err error)

	parent, next *session
	relation     relation
	marks        marks
}

// marks has the marks that say how a session came from another.
type marks struct {
	Delegate jsonval.Scalar `json:"_delegate_from"`
	Branch   jsonval.Scalar `json:"_branched_from"`
	Reset    jsonval.Scalar `json:"_reset_from"`
}

// relation is what a session is to its parent.
type relation uint8

const (
	unrelated relation = iota
	continues
	delegate
	branch
)

// relate tells a session's relation. A mark counts only if it names the parent,
// as a continuation inherits the marks. Old versions left none.
func (s *session) relate() relation {
	p := s.parent
	during := p != nil && (p.Ended == "" || s.Started.Time().Before(p.Ended.Time()))
	awaitsSequel := p != nil && p.EndReason == "compression" && p.next == nil
	switch {
	case s.Parent == "" || s.marks.Reset == s.Parent:
		return unrelated
	case s.marks.Branch == s.Parent:
		return branch
	case s.marks.Delegate == s.Parent:
		return delegate
	case awaitsSequel && (!during || s.resembles(p)):
		return continues
	case p != nil && p.EndReason == "branched" && s.Source != "subagent":
		return branch
	case during || s.Source == "subagent":
		return delegate
	}
	return unrelated
}

func (s *session) resembles(other *session) bool {
	return s.Source == other.Source && s.marks == other.marks && s.model == other.model
}

// first returns the start of the chain that s is in.
func (s *session) first() *session {
	for s.relation == continues {
		s = s.parent
	}
	return s
}

// origin returns the id of the chain that s was delegated or branched from, if any.
func (s *session) origin() string {
	switch {
	case s.relation == unrelated:
		return ""
	case s.parent == nil:
		return string(s.Parent)
	}
	return s.parent.first().id
}

// workDir returns the recorded directory of the chain that starts with s, or of what it came from.
func (s *session) workDir() string {
	for link := s; link != nil; link = link.next {
		if link.dir != "" {
			return link.dir
		}
	}
	if s.parent != nil && s.relation != unrelated {
		return s.parent.first().workDir()
	}
	return ""
}

// sessionStore is the sessions of a database or a file.
type sessionStore struct {
	sessions []*session
	byID     map[string]*session
}

func newStore(sessions []*session) *sessionStore {
	store := &sessionStore{sessions, map[string]*session{}}
	slices.SortStableFunc(sessions, func(a, b *session) int { return a.Started.Time().Compare(b.Started.Time()) })
	for _, s := range sessions {
		_ = jsonval.Decode(jsonval.Unquote(s.Config), &s.marks) // one of another shape has no marks
		s.parent = store.byID[string(s.Parent)]                 // only an earlier one, so that there is no cycle
		s.relation = s.relate()
		if s.relation == continues {
			s.parent.next = s
		}
		store.byID[s.id] = s
	}
	return store
}

// ids returns those of the chain that starts with id.
func (store *sessionStore) ids(id string) (ids []string) {
	for s := store.byID[id]; s != nil; s = s.next {
		ids = append(ids, transcript.SafeID(s.id))
	}
	return ids
}

func (store *sessionStore) logs() (logs []logfile.Log) {
	for _, s := range store.sessions {
		unused := s.empty && s.next == nil
		if s.relation == continues || unused || s.id == "" {
			continue
		}
		log := logfile.Log{Part: s.id, Dir: s.workDir(), Links: store.ids(s.id)}
		if origin := s.origin(); origin != "" {
			log.Links = append(log.Links, transcript.SafeID(origin))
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

func (store *sessionStore) read(id string, into *transcript.Builder) error {
	s := store.byID[id]
	if s == nil {
		return chat.ErrGone
	}
	// Only a terminal's directory is one that the person chose for this session.
	into.Dir = s.workDir()
	if into.Dir == "" && cmp.Or(s.Source, s.Platform) == "cli" {
		into.Dir = s.promptDir
	}
	into.ID = id
	into.Root = s.origin()
	into.Model = s.model
	into.Branch = s.branch
	into.Delegate = s.relation == delegate
	h := newReader(into, cmp.Or(into.Dir, s.promptDir))
	inherited := 0
	if s.relation == branch && s.parent != nil {
		// A branch opens with a copy of what its parent held at the time.
		if err := h.chain(s.parent.first(), s.parent); err != nil {
			return err
		}
		h.dropRepeats()
		h.Events = slices.DeleteFunc(h.Events, func(e transcript.Event) bool { return e.Time.After(s.Started.Time()) })
		inherited = len(h.Events)
		h.Damaged = 0
		h.ForgetCalls()
		h.replayFollows()
	}
	err := h.chain(s, nil)
	h.dropRepeats()
	h.Events = h.Events[min(inherited, len(h.Events)):]
	if err == nil && !h.Understood && h.Count > 1 {
		return logfile.ErrNoMessages
	}
	return err
}
