package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// File is a file that may be a log.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Home is where an agent keeps its state.
type Home struct {
	Agent    string
	Dir      string
	Variable string // the environment variable that overrides Dir

	logs []string
}

// Homes returns each agent's home: the one its environment variable names,
// else the one in git config knowledge.<agent>.home, else the usual one.
func (p *Project) Homes() []Home {
	user, _ := os.UserHomeDir() // without one, only overrides apply
	var homes []Home
	for _, a := range agents {
		dir := cmp.Or(os.Getenv(a.homeEnv), p.repo.Config("knowledge."+a.name+".home"))
		if dir == "" && user != "" {
			dir = filepath.Join(user, a.home)
		}
		if below, ok := strings.CutPrefix(dir, "~/"); ok && user != "" {
			dir = filepath.Join(user, below)
		}
		if dir != "" {
			homes = append(homes, Home{a.name, dir, a.homeEnv, a.logs})
		}
	}
	return homes
}

// discover lists the logs in an agent's home, of every repository, with an
// error for each folder that exists but cannot be read.
func discover(home Home) (files []File, errs []error) {
	w := walker{wanted: func(name string) bool { return strings.HasSuffix(name, ".jsonl") }}
	for _, folder := range home.logs {
		w.walk(filepath.Join(home.Dir, folder))
	}
	return w.files, w.errs
}

// walkPath lists the file at path, or the files below it that may be logs. A
// Claude Code log brings the logs of its subagents with it.
func walkPath(path string) (files []File, errs []error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, []error{err}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, []error{readError(path, err)}
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, []error{readError(path, errors.New("not a regular file; save the log to a file first"))}
	case !info.IsDir():
		files = []File{{path, info.Size(), info.ModTime()}}
		path = filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents")
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			return files, nil
		}
	}
	w := walker{wanted: mayBeLog, files: files}
	w.walk(path)
	return w.files, w.errs
}

// mayBeLog leaves out hidden files and what agents keep beside their logs.
func mayBeLog(name string) bool {
	return !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".meta.json") && name != "sessions-index.json"
}

// A walker collects the wanted files below folders.
type walker struct {
	wanted func(name string) bool
	files  []File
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
		case name == ".git" || name == "tool-results" || name == "memory":
		case entry.IsDir():
			w.walk(path)
		case w.wanted(name) || entry.Type()&fs.ModeSymlink != 0:
			w.visit(path, w.wanted(name))
		}
	}
}

func (w *walker) visit(path string, wanted bool) {
	switch info, err := os.Stat(path); {
	case err != nil && wanted:
		w.errs = append(w.errs, readError(path, err))
	case err != nil:
	case info.Mode().IsRegular() && wanted:
		w.files = append(w.files, File{path, info.Size(), info.ModTime()})
	case info.IsDir() && !slices.ContainsFunc(w.linked, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }):
		w.linked = append(w.linked, info)
		w.walk(path)
	}
}
