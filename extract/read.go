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

func readLog(log logfile.Log, into *transcript.Builder) (err error) {
	switch a := agentNamed(log.Agent); {
	case a == nil:
		return ErrUnknownFormat
	case log.Part != "":
		err = a.Read(log, into)
	default:
		err = readRecords(log.File, a.NewReader(into), into)
	}
	if err == nil && into.ID == "" {
		return ErrUnknownFormat
	}
	return err
}

func readRecords(file logfile.File, r agent.Reader, into *transcript.Builder) error {
	records := 0
	damaged, err := logfile.Scan(file, func(record []byte) error {
		records++
		return r.Record(record)
	})
	r.Finish()
	// A lone record may only open the session, unless it lists messages that its reader counted as damaged.
	barren := !into.Understood && (records > 1 || into.Damaged > 0)
	into.Damaged += damaged
	if err == nil && barren {
		return logfile.ErrNoMessages
	}
	return err
}

// ReadAll reads and locates families on several cores. It calls visit, from
// several goroutines at once, with the number and the outcome of each.
func (p *Project) ReadAll(ctx context.Context, families [][]logfile.Log, visit func(n int, sessions []*transcript.Session, errs []error)) error {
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
			read, errs := readFamily(family)
			if p.Unwanted != nil {
				for _, name := range read.Unwanted() {
					p.Unwanted(name)
				}
			}
			sessions := read.Sessions()
			for _, s := range sessions {
				p.Locate(s)
			}
			visit(n, slices.DeleteFunc(sessions, p.passesOver), errs)
			return nil
		})
	}
	return group.Wait()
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
