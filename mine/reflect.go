package mine

import (
	"context"
	"errors"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A Reflection is a turn that is worth a look back by its agent.
type Reflection struct {
	state   local.Dir
	session format.ID
	turn    string
	lessons []lesson
}

// Reflect looks at the turn with which the log at path ends, and returns nil if
// it is not worth a look back: no person attends, it taught nothing that is new
// to the ref and to earlier reflections, or the session has had its share.
// answer, which may be empty, is the agent's last reply, as a log may not have that yet.
func Reflect(ctx context.Context, store *gitstore.Store, session, path, answer string) (*Reflection, error) {
	project := extract.ProjectOf(ctx, store.Repo())
	family := logsOf(project, session, path)
	if family == nil {
		return nil, nil
	}
	log := family[0][0]
	s, err := readLastTurn(ctx, project, session, log)
	if s == nil {
		return nil, err
	}
	if answer != "" && s.Events[len(s.Events)-1].Kind != transcript.Reply {
		s.Events = append(s.Events, transcript.Event{Kind: transcript.Reply, Text: answer})
	}
	state := local.Of(store.Repo())
	r := loadAsked(state).due(s)
	if r == nil {
		return nil, nil
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	r.state = state
	r.lessons = slices.DeleteFunc(r.lessons, func(l lesson) bool { return catalog.Has(l.claim) || catalog.Rejected(l.claim) })
	if len(r.lessons) == 0 || catalog.Rejected(r.session) || skipped(ctx, project, session, log) {
		return nil, nil
	}
	return r, nil
}

// Occasions returns the sorts of moment that the turn held, the most telling first.
func (r *Reflection) Occasions() (all []Occasion) {
	for _, l := range r.lessons {
		all = append(all, l.occasion)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Ask notes that the agent is asked to reflect. It reports false if another hook has just done that.
func (r *Reflection) Ask(ctx context.Context) (first bool, err error) {
	unlock, err := r.state.Lock(ctx, askedFile)
	if err != nil {
		return false, err
	}
	defer unlock()
	before := loadAsked(r.state)
	if !before.allows(r.session, r.turn) {
		return false, nil
	}
	return true, r.state.Save(askedFile, askedVersion, before.with(r))
}

// readLastTurn reads only enough of a log's end to hold its last turn, so that the
// cost does not grow with the session. It returns nil if there is none, or it is too long.
func readLastTurn(ctx context.Context, project *extract.Project, session string, whole logfile.Log) (s *transcript.Session, err error) {
	for _, size := range []int64{256 << 10, 2 << 20, 16 << 20} {
		log := whole
		var cut bool
		log.File, cut = log.Tail(size)
		err = visitSession(ctx, project, session, [][]logfile.Log{{log}}, func(read *transcript.Session) { s = read })
		// The first line of a tail may hold the session's first prompt.
		if err == nil && (lastPrompt(s) > 0 || lastPrompt(s) == 0 && !cut) {
			return s, nil
		}
		if !cut {
			break
		}
	}
	if errors.Is(err, ErrNoLog) {
		err = nil
	}
	return nil, err
}

// skipped reports whether any prompt asked to keep the session out. Only a log that may hold the marker is decoded.
func skipped(ctx context.Context, project *extract.Project, session string, log logfile.Log) bool {
	marked := false
	_, err := logfile.Scan(log.File, func(record []byte) error {
		marked = marked || transcript.MayAskToSkip(record)
		return nil
	})
	return err != nil || marked && visitSession(ctx, project, session, [][]logfile.Log{{log}}, func(*transcript.Session) {}) != nil
}

// asked lists the latest times that this clone's agents were asked to reflect. It holds only hashes.
type asked []asking

type asking struct {
	Session format.ID
	Turn    string
	Claims  []format.ID
}

const askedFile, askedVersion = "reflected", 1

func loadAsked(state local.Dir) asked {
	list, _ := local.Load[asked](state, askedFile, askedVersion)
	return list
}

// allows reports whether a turn has not been asked about, and its session has not had its share.
func (list asked) allows(session format.ID, turn string) bool {
	const share = 3
	own := slices.DeleteFunc(slices.Clone(list), func(a asking) bool { return a.Session != session })
	return len(own) < share && !slices.ContainsFunc(own, func(a asking) bool { return a.Turn == turn })
}

// due returns the reflection on a session's last turn, or nil. An agent that saw
// no lesson in a moment is not asked again when that comes back.
func (list asked) due(s *transcript.Session) *Reflection {
	prompt := &s.Events[lastPrompt(s)]
	r := &Reflection{session: format.SessionID(s.Name()), turn: transcript.Fingerprint(prompt.Time.String(), prompt.Text)}
	if s.Unattended || !list.allows(r.session, r.turn) {
		return nil
	}
	r.lessons = slices.DeleteFunc(lastLessons(s), func(l lesson) bool {
		return slices.ContainsFunc(list, func(a asking) bool { return slices.Contains(a.Claims, l.claim) })
	})
	if len(r.lessons) == 0 {
		return nil
	}
	return r
}

func (list asked) with(r *Reflection) asked {
	const most = 500
	a := asking{Session: r.session, Turn: r.turn}
	for _, l := range r.lessons {
		a.Claims = append(a.Claims, l.claim)
	}
	return append(list[max(0, len(list)-most+1):], a)
}
