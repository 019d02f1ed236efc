package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Read reads one of the [Families] into its [transcript.Family.Sessions]. Each
// log that cannot be read gives an error; the others are still returned.
func Read(logs []logfile.Log) (sessions []*transcript.Session, errs []error) {
	family, errs := readFamily(logs)
	return family.Sessions(), errs
}

func readFamily(logs []logfile.Log) (family *transcript.Family, errs []error) {
	family = new(transcript.Family)
	for _, log := range logs {
		if superseded(log, logs) {
			continue
		}
		b := family.NewBuilder(log)
		if err := readLog(log, b); err != nil {
			errs = append(errs, readError(log.Path, err))
			continue
		}
		family.Add(b)
	}
	return family, errs
}

// superseded reports whether log is a snapshot of which there is a longer one.
func superseded(log logfile.Log, logs []logfile.Log) bool {
	return log.IsSnapshot() && slices.ContainsFunc(logs, func(other logfile.Log) bool {
		return slices.Equal(other.Links, log.Links) && cmp.Or(cmp.Compare(other.Size, log.Size), cmp.Compare(other.Path, log.Path)) > 0
	})
}

func readLog(log logfile.Log, into *transcript.Builder) error {
	switch a := agentNamed(log.Agent); {
	case a == nil:
		return ErrUnknownFormat
	case log.Part != "":
		return cmp.Or(a.Read(log, into), unnamed(into))
	default:
		r, records := a.NewReader(into), 0
		skipped, err := logfile.Scan(log.File, func(record []byte) error {
			records++
			return r.Record(record)
		})
		return finishRecords(r, into, records, skipped, err)
	}
}

func unnamed(b *transcript.Builder) error {
	if b.ID == "" {
		return ErrUnknownFormat
	}
	return nil
}

// finishRecords ends the reading of a log, given how its scan went.
func finishRecords(r agent.Reader, into *transcript.Builder, records int, skipped logfile.Skipped, err error) error {
	r.Finish()
	// A lone record may only open the session, unless it lists messages that its reader counted as damaged.
	barren := !into.Understood && (records > 1 || into.Damaged > 0)
	into.Damaged += skipped.Damaged
	into.Long = skipped.Long
	if err == nil && barren {
		return logfile.ErrNoMessages
	}
	return cmp.Or(err, unnamed(into))
}

// A Visit is given the number of a family, and what came of reading it.
type Visit = func(n int, sessions []*transcript.Session, errs []error)

// ReadAll reads and locates families on several cores. It calls visit from several goroutines at once.
func (p *Project) ReadAll(ctx context.Context, families [][]logfile.Log, visit Visit) error {
	return p.readEach(ctx, families, visit, func(n int) ([]*transcript.Session, []error) { return p.readWhole(families[n]) })
}

func (p *Project) readEach(ctx context.Context, families [][]logfile.Log, visit Visit, read func(n int) ([]*transcript.Session, []error)) error {
	const mostAtOnce = 4 // each holds a family in memory
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), mostAtOnce))
	for n, family := range families {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			// One log that trips a bug must not keep all others from being read.
			defer func() {
				if cause := recover(); cause != nil {
					visit(n, nil, []error{fmt.Errorf("%s: internal error, please report it: %v", family[0].Path, cause)})
				}
			}()
			sessions, errs := read(n)
			visit(n, sessions, errs)
			return nil
		})
	}
	return group.Wait()
}

func (p *Project) readWhole(logs []logfile.Log) ([]*transcript.Session, []error) {
	family, errs := readFamily(logs)
	return p.sessionsOf(family), errs
}

// sessionsOf ends a family, and returns those of its sessions that are wanted, located.
func (p *Project) sessionsOf(family *transcript.Family) []*transcript.Session {
	if p.Unwanted != nil {
		for _, name := range family.Unwanted() {
			p.Unwanted(name)
		}
	}
	sessions := family.Sessions()
	for _, s := range sessions {
		p.Locate(s)
	}
	return slices.DeleteFunc(sessions, p.passesOver)
}

// passesOver reports whether a located session was kept out, or has nothing of this repository left.
func (p *Project) passesOver(s *transcript.Session) bool {
	kept := archive.Of(&p.repo)
	return len(s.Events) == 0 || p.repo.CommonDir != "" && (kept.KeptOut(s.Name()) || kept.KeptOut(s.Agent+"/"+s.Root))
}

func readError(path string, err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
