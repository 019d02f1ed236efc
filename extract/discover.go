package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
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
		dir := cmp.Or(os.Getenv(a.HomeEnv), p.repo.Config("knowledge."+a.Name+".home"))
		if dir == "" && user != "" && a.Home != "" {
			dir = filepath.Join(user, a.Home)
		}
		if below, ok := strings.CutPrefix(dir, "~/"); ok && user != "" {
			dir = filepath.Join(user, below)
		}
		if dir != "" {
			homes = append(homes, Home{a.Name, dir, a.HomeEnv})
		}
	}
	return homes
}

// discover lists the logs in the agents' homes, of every repository, with an
// error for each folder that exists but cannot be read.
func (p *Project) discover() (files []logfile.File, errs []error) {
	w := walker{wanted: func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") }}
	homes := map[string]string{}
	for _, home := range p.Homes() {
		homes[home.Agent] = home.Dir
	}
	for _, a := range agents {
		if a.Files != nil {
			for _, path := range a.Files(homes[a.Name], p.roots()) {
				if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
					w.visit(path, true)
				}
			}
		}
		for _, folder := range a.Logs {
			if homes[a.Name] != "" {
				w.walk(filepath.Join(homes[a.Name], folder))
			}
		}
	}
	return w.files, w.errs
}
