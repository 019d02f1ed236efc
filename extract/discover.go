package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Home is where an agent keeps its state.
type Home struct {
	Agent    string
	Dir      string
	Variable string // the environment variable that overrides Dir

}

// Homes returns each agent's home: the one its environment variable names,
// else the one in git config knowledge.<agent>.home, else the usual one.
func (p *Project) Homes() []Home {
	user, _ := os.UserHomeDir() // without one, only overrides apply
	var homes []Home
	for _, a := range agents {
		dir := cmp.Or(os.Getenv(a.homeEnv), p.repo.Config("knowledge."+a.name+".home"))
		if dir == "" && user != "" && a.home != "" {
			dir = filepath.Join(user, a.home)
		}
		if below, ok := strings.CutPrefix(dir, "~/"); ok && user != "" {
			dir = filepath.Join(user, below)
		}
		if dir != "" {
			homes = append(homes, Home{a.name, dir, a.homeEnv})
		}
	}
	return homes
}

// discover lists the logs in the agents' homes, of every repository, with an
// error for each folder that exists but cannot be read.
func (p *Project) discover() (files []File, errs []error) {
	w := walker{wanted: func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") }}
	homes := map[string]string{}
	for _, home := range p.Homes() {
		homes[home.Agent] = home.Dir
	}
	for _, a := range agents {
		if a.files != nil {
			for _, path := range a.files(homes[a.name], p.roots()) {
				if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
					w.visit(path, true)
				}
			}
		}
		for _, folder := range a.logs {
			if homes[a.name] != "" {
				w.walk(filepath.Join(homes[a.name], folder))
			}
		}
	}
	return w.files, w.errs
}

// glob is filepath.Glob below a folder whose own name is taken literally.
func glob(dir, pattern string) (paths []string) {
	if dir == "" {
		return nil
	}
	names, _ := fs.Glob(os.DirFS(dir), pattern) // our patterns are well formed
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// walkPath lists the file at path, or the files below it that may be logs; "-"
// is standard input. A Claude Code log brings the logs of its subagents with it.
func walkPath(path string) (files []File, errs []error) {
	if path == "-" {
		file, err := stdinFile()
		if err != nil {
			return nil, []error{readError("standard input", err)}
		}
		return []File{file}, nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, []error{err}
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, []error{readError(path, err)}
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, []error{readError(path, errors.New("not a regular file; pipe it in and give - as the path"))}
	case !info.IsDir():
		files = []File{statFile(path, info)}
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
	beside := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return (!strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".history.md")) &&
		!slices.ContainsFunc([]string{".meta.json", "sessions-index.json", "sessions.json", "-wal", "-shm"}, beside)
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
		w.files = append(w.files, statFile(path, info))
	case info.IsDir() && !slices.ContainsFunc(w.linked, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }):
		w.linked = append(w.linked, info)
		w.walk(path)
	}
}
