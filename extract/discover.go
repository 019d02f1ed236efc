package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
		if dir != "" {
			homes = append(homes, Home{a.name, dir, a.homeEnv, a.logs})
		}
	}
	return homes
}

// discover lists the logs in an agent's home, of every repository, with an
// error for each folder that exists but cannot be read.
func discover(home Home) (files []File, errs []error) {
	for _, folder := range home.logs {
		walk(filepath.Join(home.Dir, folder), func(name string) bool { return strings.HasSuffix(name, ".jsonl") }, &files, &errs)
	}
	return files, errs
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
	walk(path, mayBeLog, &files, &errs)
	return files, errs
}

// mayBeLog leaves out hidden files and what agents keep beside their logs.
func mayBeLog(name string) bool {
	return !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".meta.json") && name != "sessions-index.json"
}

func walk(dir string, wanted func(name string) bool, files *[]File, errs *[]error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		*errs = append(*errs, readError(dir, err))
	}
	for _, entry := range entries {
		name := entry.Name()
		path := dir + string(filepath.Separator) + name
		switch {
		case entry.IsDir() && name != ".git" && name != "tool-results" && name != "memory":
			walk(path, wanted, files, errs)
		case !entry.IsDir() && wanted(name):
			if info, err := os.Stat(path); err != nil {
				*errs = append(*errs, readError(path, err))
			} else if info.Mode().IsRegular() {
				*files = append(*files, File{path, info.Size(), info.ModTime()})
			}
		}
	}
}
