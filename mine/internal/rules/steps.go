package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// A step is one command, edit or look at a file. A command line of several
// commands is several steps.
type step struct {
	*extract.Event
	run    *diagnose.Run // nil unless it is a command
	n      int           // its position among the steps
	call   int           // the position of its call among the calls
	where  string        // a command's directory, or the file, relative to the repository
	inside bool          // whether that is in the repository
}

func stepsOf(s *extract.Session) []*step {
	var steps []*step
	call := 0
	for i := range s.Events {
		e := &s.Events[i]
		if !e.IsCall() || e.Kind == extract.Tool || e.Status == extract.Refused {
			continue
		}
		call++
		add := func(run *diagnose.Run, place string) {
			next := &step{Event: e, run: run, n: len(steps), call: call}
			next.where, next.inside = s.Path(e.Dir, place)
			steps = append(steps, next)
		}
		if e.Kind != extract.Shell {
			add(nil, e.Path)
			continue
		}
		runs := e.Runs()
		for n := range runs {
			// What we printed ourselves is no evidence, nor is a program whose name was redacted.
			if run := &runs[n]; run.Tool.Name != "git-knowledge" && run.Tool.Head() != "git knowledge" && !strings.Contains(run.Args[0], "REDACTED") {
				add(run, run.Dir)
			}
		}
	}
	return steps
}

func (s *step) passed() bool { return s.run != nil && s.run.Result == diagnose.Passed }
func (s *step) failed() bool { return s.run != nil && s.run.Result == diagnose.Failed }
func (s *step) edits() bool  { return s.Kind == extract.Edit && s.Status == extract.OK }

// after returns the steps of the same agent that follow s, within so many calls.
func (o *observer) after(s *step, calls int) []*step {
	var next []*step
	for _, other := range o.steps[s.n+1:] {
		if other.call > s.call+calls {
			break
		}
		if other.Thread == s.Thread && other.call > s.call {
			next = append(next, other)
		}
	}
	return next
}

// reach is how many steps a rule looks to either side. Few sessions have so
// many; the limit keeps the time for an endless one in proportion.
const reach = 2000

// around returns the steps within reach of s, s among them.
func (o *observer) around(s *step) []*step {
	return o.steps[max(0, s.n-reach):min(len(o.steps), s.n+reach)]
}

// identity names what a command runs, the same for spellings that mean the
// same: `npm run test` and `npm test`, `uv run pytest` and `uv run python -m pytest`.
func identity(run *diagnose.Run) string {
	var words []string
	launcher := run.Tool.Launcher
	for i, word := range launcher {
		module := word == "-m" || i+1 < len(launcher) && launcher[i+1] == "-m"
		// The end of a setting, URL or mount could be a secret that no longer has the shape of one.
		private := strings.Contains(word, "=") || strings.Contains(word, "://") || i > 0 && !module && strings.IndexAny(word, "/~") == 0
		if (!module || len(launcher) == 2) && !strings.HasPrefix(word, "-") && !private {
			words = append(words, strings.TrimSuffix(path.Base(word), "3"))
		}
	}
	words = append(words, run.Tool.Name)
	switch {
	case run.Tool.IsScript() && !run.Tool.Interpreted():
		words = append(append(words[:len(words)-1], path.Clean(run.Tool.Task)), run.Tool.Sub...)
	case run.Tool.IsScript() && len(run.Tool.Sub) > 1:
		words = append(words, path.Clean(run.Tool.Task), run.Tool.Sub[1])
	case run.Tool.Task != "":
		// What comes before a task selects the folder or package that it belongs to.
		for _, word := range run.Args[run.Tool.At+1:] {
			if word == run.Tool.Task {
				break
			}
			if !slices.Contains(run.Tool.Sub, word) && (!shell.IsFlag(word) || strings.Contains(word, "=")) && strings.Trim(word, "0123456789") != "" {
				words = append(words, word)
			}
		}
		words = append(words, strings.TrimPrefix(run.Tool.Task, "./"))
	default:
		words = append(words, run.Tool.Sub...)
	}
	return strings.Join(words, " ")
}
