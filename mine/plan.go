package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/gitstore"
)

// files lists what the run is to look at.
func (r *run) files(ctx context.Context, project *extract.Project) (files []logfile.File, err error) {
	if r.opts.FromRef != "" {
		files, r.trailers, err = project.RefFiles(ctx, r.opts.FromRef)
		if err != nil || len(r.opts.Paths) == 0 {
			return files, err
		}
	}
	more, errs := project.Files(r.opts.Paths)
	for _, err := range errs {
		r.skip(err)
	}
	return append(files, more...), nil
}

func (e *fileEntry) unknownFormat() bool { return e.Agent == "" && !e.Empty && e.Refusal == "" }

// logsOf returns the logs in a file that are this repository's: all, if a person named it.
func (e *fileEntry) logsOf(file logfile.File, named bool) []logfile.Log {
	return e.parts(file, func(log *logEntry) bool { return named || log.Ours })
}

// plan returns the families to read, and how many files are logs of this repository.
func (r *run) plan(ctx context.Context, project *extract.Project, files []logfile.File, catalog *gitstore.Catalog) (families [][]logfile.Log, usable int) {
	named := r.opts.named()
	var logs []logfile.Log
	list := r.logs.discover
	if named {
		list = r.logs.identify
	}
	for i, found := range list(ctx, project, files) {
		file, entry, err := files[i], found.entry, found.err
		switch {
		case err != nil:
			r.skip(err)
		case entry == nil:
		case entry.Empty && named:
			r.skip(fmt.Errorf("%s: %w", file.Path, extract.ErrEmpty))
			usable += min(1, int(file.Size)) // its first line may be half written
		case entry.Refusal != "":
			if named || found.fresh {
				r.skip(fmt.Errorf("%s: %s", file.Path, entry.Refusal))
			}
		case entry.unknownFormat() && (named || found.fresh): // a discovered file is reported once
			r.skip(extract.UnknownFormat(file))
		default:
			logs = append(logs, entry.logsOf(file, named)...)
		}
	}
	for _, family := range extract.Families(logs) {
		if slices.ContainsFunc(family, func(log logfile.Log) bool { return r.due(r.logs.entryOf(log), catalog) }) {
			families = append(families, family)
		} else {
			r.report.Skipped += len(family)
		}
	}
	return families, usable + len(logs)
}

func (r *run) due(entry *logEntry, catalog *gitstore.Catalog) bool {
	for name := range r.again {
		if _, holds := entry.Sessions[name]; holds {
			return true
		}
	}
	return !entry.stored(catalog) || r.keeper.on && !entry.Kept
}

// finished notes that a family was read. It stays due if any of it failed.
func (r *run) finished(family []logfile.Log, sessions []*mined, errs []error) {
	for _, err := range errs {
		r.skip(err)
	}
	if len(sessions) == 0 && len(errs) > 0 {
		r.unreadable += len(family)
		if only := family[0]; len(family) == 1 && only.Part == "" {
			r.logs.Entries[hashPath(only.Path)].noteRefusal(only.File, errs[0])
		}
	}
	for _, log := range family {
		entry := r.logs.entryOf(log)
		entry.Barren = len(sessions) == 0 && errors.Is(errors.Join(errs...), logfile.ErrNoMessages)
		entry.Mined = len(errs) == 0
		entry.Kept = !slices.ContainsFunc(sessions, func(m *mined) bool { return !m.kept })
		entry.Sessions = map[string]int64{}
		for _, m := range sessions {
			entry.Sessions[m.Record.Name] = m.Record.Ended.Unix()
			entry.Source = m.Record.Source()
		}
	}
	for _, m := range sessions {
		r.logs.Open[m.Record.Name] = m.Touches
	}
	r.logs.changed = true
}

func (r *run) skip(err error) {
	r.report.Skipped++
	r.report.Warnings = append(r.report.Warnings, err.Error())
}
