package extract

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// Home is where an agent keeps its state.
type Home struct {
	Agent    string
	Dir      string
	Variable string // the environment variable that overrides Dir
}

// RememberedKey is the setting that lists the agents whose home `init` saved, as opposed to the person.
const RememberedKey = "knowledge.remembered"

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

// AllHomes is [Project.Homes] with the other homes that exist, as for a second
// account: those in the settings, the usual one, and such as ~/.claude-work. A
// setting that the person made takes the place of the last two.
func (p *Project) AllHomes() (homes []Home) {
	user, _ := os.UserHomeDir() // without one, only overrides apply
	remembered := strings.Fields(p.repo.Config(RememberedKey))
	for _, first := range p.Homes() {
		a := agentNamed(first.Agent)
		dirs := slices.Clone(p.repo.ConfigAll("knowledge." + a.Name + ".home"))
		chosen := len(dirs) > 0 && !slices.Contains(remembered, a.Name)
		if !chosen && user != "" && a.Home != "" {
			dirs = append(dirs, filepath.Join(user, a.Home))
			if a.OtherHomes != nil {
				dirs = append(dirs, a.OtherHomes(user)...)
			}
			for _, folder := range a.Logs {
				for _, logs := range agent.Glob(user, filepath.ToSlash(a.Home)+`[\-_]*/`+folder) {
					dirs = append(dirs, filepath.Dir(logs))
				}
			}
		}
		homes = append(homes, first)
		for _, dir := range dirs {
			dir = atHome(dir)
			listed := func(home Home) bool { return home.Agent == a.Name && agent.SameFile(home.Dir, dir) }
			if !isGone(dir) && !slices.ContainsFunc(homes, listed) {
				homes = append(homes, Home{a.Name, dir, a.HomeEnv})
			}
		}
	}
	return homes
}

// discover lists the logs in the agents' homes, of every repository, with an
// error for each folder that exists but cannot be read.
func (p *Project) discover() (files []logfile.File, errs []error) {
	w := walker{wanted: func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") }}
	homes := map[string][]string{}
	for _, home := range p.AllHomes() {
		homes[home.Agent] = append(homes[home.Agent], home.Dir)
	}
	for _, a := range agents {
		if homes[a.Name] == nil {
			w.walkHome(a, "", p.Roots())
		}
		for _, home := range homes[a.Name] {
			w.walkHome(a, home, p.Roots())
		}
	}
	return w.files, w.errs
}

func (w *walker) walkHome(a *agent.Agent, home string, roots []string) {
	first := len(w.files)
	if a.Files != nil {
		for _, path := range a.Files(home, roots) {
			if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
				w.visit(path, true)
			}
		}
	}
	for _, folder := range a.Logs {
		if home != "" {
			w.walk(filepath.Join(home, folder))
		}
	}
	for i := first; i < len(w.files); i++ {
		w.files[i].HomeOf = a.Name
	}
}
