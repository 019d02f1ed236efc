package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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
