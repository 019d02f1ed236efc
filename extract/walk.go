package extract

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// walkPath lists the file at path, or the files below it that may be logs; "-"
// is standard input. A log brings its companions, such as its subagents' logs.
func walkPath(path string) (files []logfile.File, errs []error) {
	if path == "-" {
		file, err := logfile.Stdin()
		if err != nil {
			return nil, []error{readError("standard input", err)}
		}
		return []logfile.File{file}, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, []error{err}
	}
	info, err := os.Stat(path)
	w := walker{wanted: mayBeLog}
	switch {
	case err != nil:
		return nil, []error{readError(path, err)}
	case info.IsDir():
		w.walk(path)
	case info.Mode().IsRegular():
		w.files = []logfile.File{logfile.NewFile(path, info)}
		w.walkCompanions(path)
	default:
		return nil, []error{readError(path, errors.New("not a regular file; pipe it in and give - as the path"))}
	}
	return w.files, w.errs
}

// mayBeLog leaves out hidden files and what agents and SQLite keep beside logs.
func mayBeLog(name string) bool {
	ends := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	hidden := strings.HasPrefix(name, ".")
	beside := ends("-wal") || ends("-shm")
	for _, a := range agents {
		hidden = hidden && !slices.ContainsFunc(a.HiddenLogs, ends)
		beside = beside || slices.ContainsFunc(a.OtherFiles, ends)
	}
	return !hidden && !beside
}

func holdsNoLogs(folder string) bool {
	return folder == ".git" || slices.ContainsFunc(agents, func(a *agent.Agent) bool { return slices.Contains(a.OtherFolders, folder) })
}

// A walker collects the wanted files below folders.
type walker struct {
	wanted func(name string) bool
	files  []logfile.File
	errs   []error
	linked []fs.FileInfo // folders entered through links, so that a loop ends
}

func (w *walker) walk(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.errs = append(w.errs, readError(dir, err))
	}
	for _, entry := range entries {
		name := entry.Name()
		path := dir + string(filepath.Separator) + name
		switch {
		case holdsNoLogs(name):
		case entry.IsDir():
			w.walk(path)
		case w.wanted(name) || entry.Type()&fs.ModeSymlink != 0:
			w.visit(path, w.wanted(name))
		}
	}
}

func (w *walker) walkCompanions(log string) {
	for _, a := range agents {
		if a.Companions == nil {
			continue
		}
		dir := a.Companions(log)
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			w.walk(dir)
		}
	}
}

func (w *walker) visit(path string, wanted bool) {
	switch info, err := os.Stat(path); {
	case err != nil && wanted:
		w.errs = append(w.errs, readError(path, err))
	case err != nil:
	case info.Mode().IsRegular() && wanted:
		w.files = append(w.files, logfile.NewFile(path, info))
	case info.IsDir() && !slices.ContainsFunc(w.linked, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }):
		w.linked = append(w.linked, info)
		w.walk(path)
	}
}
