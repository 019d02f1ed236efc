package extract

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// A Follower takes a long session one stretch at a time. What follows a cut does not
// move it, so only the last stretch of a log that grows need be read again.
type Follower interface {
	// Resume returns where to go on reading a log. Reading moves that bookmark to the last stretch.
	Resume(log logfile.Log) *Bookmark
	// Take is given the stretches in order, and must store nothing: it may be given the
	// first again, and unless it is given the last, the session is read whole after all.
	Take(stretch *transcript.Session, last bool)
}

// FollowAll is like [Project.ReadAll], but a family that is one long session with its
// subagents goes to its follower, if it has one. Then visit is given only its last stretch.
func (p *Project) FollowAll(ctx context.Context, families [][]logfile.Log, length Length, follower func(n int) Follower, visit Visit) error {
	return p.readEach(ctx, families, visit, func(n int) ([]*transcript.Session, []error) {
		logs := slices.DeleteFunc(slices.Clone(families[n]), func(log logfile.Log) bool { return superseded(log, families[n]) })
		main := slices.MaxFunc(logs, func(a, b logfile.Log) int { return cmp.Compare(a.Size, b.Size) })
		f := follower(n)
		if a := agentNamed(main.Agent); f == nil || a == nil || !a.InStretches {
			return p.readWhole(logs)
		}
		s := &stretcher{Project: p, logs: logs, main: main, length: length, follower: f, mark: f.Resume(main)}
		return s.read(ctx)
	})
}

// A stretcher reads one family.
type stretcher struct {
	*Project
	logs     []logfile.Log
	main     logfile.Log
	length   Length
	follower Follower
	mark     *Bookmark

	surveyed bool
	redacted int                 // how many secrets all stretches so far were cleared of
	damage   *transcript.Session // the last stretch, without its events
}

var (
	errWhole     = errors.New("the family is to be read whole")
	errStartOver = errors.New("the earlier stretches no longer hold")
)

func (r *stretcher) read(ctx context.Context) ([]*transcript.Session, []error) {
	lines := &logfile.Lines{File: r.main.File}
	defer lines.Close()
	r.redacted = len(r.mark.Secrets)
	for ctx.Err() == nil {
		family := transcript.NewFamily(r.mark.Secrets)
		w, err := readWindow(lines, family.NewBuilder(r.main), r.mark, r.length)
		if err == nil && w.first() && !w.full { // as for most logs
			errs := r.addLogs(family, w)
			return r.sessionsOf(family), errs
		}
		var last *transcript.Session
		if err == nil {
			last, err = r.take(family, w)
		}
		switch {
		case errors.Is(err, errStartOver):
			r.mark.startOver()
			r.damage = nil
		case err != nil:
			r.mark.startOver()
			return r.readWhole(r.logs)
		case last != nil:
			return []*transcript.Session{last}, nil
		}
	}
	return nil, []error{ctx.Err()}
}

// take gives the follower the stretch in a window. It returns that if it is the last, and else moves the bookmark on.
func (r *stretcher) take(family *transcript.Family, w *window) (last *transcript.Session, err error) {
	if err := r.survey(); err != nil {
		return nil, err
	}
	_, until := w.times()
	if w.Delegate || w.full && until.IsZero() && len(r.logs) > 1 {
		return nil, errWhole
	}
	if w.Indivisible || w.replays() || len(r.logs) > 1 && w.goesBack() { // subagents are placed by time
		return nil, r.cutLater(w)
	}
	errs := r.addLogs(family, w)
	sessions := r.sessionsOf(family)
	if len(sessions) != 1 || errs != nil {
		return nil, errWhole
	}
	s := sessions[0]
	next, cut := Bookmark{Begins: math.MaxInt64}, true
	if w.full {
		next, cut = w.next(s)
	}
	if !cut || !w.follows(s) {
		return nil, r.cutLater(w)
	}
	s.Cut(r.mark.Begins, next.Begins, r.mark.Turns)
	if r.damage != nil {
		s.AddDamage(r.damage)
	}
	r.follower.Take(s, !w.full)
	r.mark.Secrets = s.Secrets()
	if w.first() {
		r.redacted = len(r.mark.Secrets)
	}
	if w.full {
		next.Secrets, next.Time = r.mark.Secrets, until
		*r.mark, s.Events, r.damage = next, nil, s
		return nil, nil
	}
	if len(r.mark.Secrets) > r.redacted { // an earlier stretch may have one without its name
		return nil, errStartOver
	}
	return s, nil
}

// cutLater makes all up to a window's end one stretch. Its length at least doubles each time, so a log is not read over and over.
func (r *stretcher) cutLater(w *window) error {
	r.mark.Uncut, r.mark.Through = max(w.at.Offset, 2*r.mark.Uncut), max(w.at.Offset, r.mark.Through)
	return errStartOver
}

// survey finds out when each subagent worked, unless the bookmark knows.
// What is new in their logs must be too late for the earlier stretches.
func (r *stretcher) survey() error {
	if r.surveyed {
		return nil
	}
	var outdated error
	spans := map[string]span{}
	for _, log := range r.logs {
		if log.Path == r.main.Path {
			continue
		}
		known, seen := r.mark.Subagents[log.Path]
		if seen && known.Size == log.Size {
			spans[log.Path] = known
			continue
		}
		b := transcript.NewBuilder(log)
		if readLog(log, b) != nil || !b.Delegate || b.Indivisible {
			return errWhole
		}
		spans[log.Path] = spanOf(b)
		if log.Size < known.Size { // it was rewritten, so all of it is news
			known = span{}
		}
		if slices.ContainsFunc(b.Events, func(e transcript.Event) bool { return e.Time.After(known.End) && e.Time.Before(r.mark.Time) }) {
			outdated = errStartOver
		}
	}
	r.mark.Subagents, r.surveyed = spans, true
	return outdated
}

// addLogs adds a window to its family, with what the other logs have of its time.
func (r *stretcher) addLogs(family *transcript.Family, w *window) (errs []error) {
	start, end := w.times()
	for _, log := range r.logs {
		switch when := r.mark.Subagents[log.Path]; {
		case log.Path == r.main.Path:
			family.Add(w.Builder)
		case when.End.Before(start) || !end.IsZero() && when.Start.After(end):
		default:
			b := family.NewBuilder(log)
			if err := readLog(log, b); err != nil {
				errs = append(errs, readError(log.Path, err))
				continue
			}
			if when.Start.Before(r.mark.Time) { // an earlier window has counted it
				b.Skipped = logfile.Skipped{}
			}
			b.Between(start, end)
			family.Add(b)
		}
	}
	return errs
}
