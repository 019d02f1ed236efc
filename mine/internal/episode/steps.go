package episode

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// A Step is one command, or one use of another tool. A command line of several
// commands is several steps.
type Step struct {
	*transcript.Event
	Run    *diagnose.Run   // nil unless it is a command
	n      int             // its position among the steps
	event  int             // that of its event among the events
	call   int             // the position of its call among the calls
	Where  string          // a command's directory, or the file, relative to the repository
	Inside bool            // whether that is in the repository
	signs  []diagnose.Sign // of its failure, if it failed; those that passes print too are taken out
	faulty bool            // it had some
}

func stepsOf(s *transcript.Session) []*Step {
	var steps []*Step
	calls := 0
	for i := range s.Events {
		e := &s.Events[i]
		call := e.Call()
		if !e.IsCall() || e.Status == transcript.Refused && !call.Blocked {
			continue
		}
		if e.Kind != transcript.Tool {
			calls++
		}
		var failure diagnose.Failure
		if !e.ShowsKnowledge() {
			failure = call.Failure()
		}
		add := func(run *diagnose.Run, place string) {
			next := &Step{Event: e, Run: run, n: len(steps), event: i, call: calls}
			next.Where, next.Inside = s.Path(e.Dir, place)
			if run == failure.Run && !failure.Doubtful {
				next.signs, next.faulty = failure.Signs, len(failure.Signs) > 0
			}
			steps = append(steps, next)
		}
		if e.Kind != transcript.Shell {
			add(nil, e.Path)
		}
		for n := range call.Runs {
			run := &call.Runs[n]
			// What we printed ourselves is no evidence, nor is a program whose name was redacted.
			ours := run.Tool.Name == "git-knowledge" || run.Tool.Head() == "git knowledge"
			if !ours && !strings.Contains(run.Args[0], "REDACTED") {
				add(run, run.Dir)
			}
		}
	}
	return steps
}

// Position returns that of the step's event in its session.
func (s *Step) Position() int { return s.event }

// Probes reports whether the command only looked for a file, so that its
// failure is a wrong guess at a path and no more.
func (s *Step) Probes() bool {
	if !s.Failed() || len(s.Run.Errors) == 0 {
		return false
	}
	e := s.Run.Errors[0]
	if e.Class == diagnose.BadGlob {
		return diagnose.Seeks(s.Run, e)
	}
	if e.Class != diagnose.MissingPath || s.Run.Args[0] == e.Subject || !strings.Contains(s.Command, e.Subject) {
		return false
	}
	return s.Run.Tool.Inspects() || s.Run.Tool.Routine() || s.Run.Tool.Name == "git"
}

// Passed reports whether the step is a command that passed.
func (s *Step) Passed() bool { return s.Run != nil && s.Run.Result == diagnose.Passed && !s.faulty }

// Failed reports whether the step is a command that failed.
func (s *Step) Failed() bool { return s.Run != nil && s.Run.Result == diagnose.Failed }

// Edits reports whether the step changed a file.
func (s *Step) Edits() bool { return s.Kind == transcript.Edit && s.Status == transcript.OK }

// After returns the steps of the same agent that follow s, within so many calls.
func (t *Timeline) After(s *Step, calls int) []*Step {
	var next []*Step
	for _, other := range t.Steps[s.n+1:] {
		if other.call > s.call+calls {
			break
		}
		if other.Thread == s.Thread && other.Event != s.Event {
			next = append(next, other)
		}
	}
	return next
}

// reach is how many steps we look to either side. Few sessions have so
// many; the limit keeps the time for an endless one in proportion.
const reach = 2000

// Around returns the steps within reach of s, s among them.
func (t *Timeline) Around(s *Step) []*Step {
	return t.Steps[max(0, s.n-reach):min(len(t.Steps), s.n+reach)]
}

// Identity names what a command runs, the same for spellings that mean the
// same: `npm run test` and `npm test`, `uv run pytest` and `uv run python -m pytest`.
func (s *Step) Identity() string {
	run := s.Run
	var words []string
	launcher := run.Tool.Launcher
	for i, word := range launcher {
		module := word == "-m" || i+1 < len(launcher) && launcher[i+1] == "-m"
		// The end of a setting, URL or mount could be a secret that no longer has the shape of one.
		mount := i > 0 && !module && strings.IndexAny(word, "/~") == 0
		private := strings.Contains(word, "=") || strings.Contains(word, "://") || mount
		needless := module && len(launcher) != 2
		if !needless && !strings.HasPrefix(word, "-") && !private {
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
			bareFlag := shell.IsFlag(word) && !strings.Contains(word, "=")
			number := strings.Trim(word, "0123456789") == ""
			if !slices.Contains(run.Tool.Sub, word) && !bareFlag && !number {
				words = append(words, word)
			}
		}
		words = append(words, strings.TrimPrefix(run.Tool.Task, "./"))
	default:
		words = append(words, run.Tool.Sub...)
	}
	return strings.Join(words, " ")
}

// Prepares reports whether a command can be what another was missing.
func (s *Step) Prepares() bool {
	tool := s.Run.Tool
	// A build that skips its tests still builds.
	idles := func(word string) bool {
		return toolchain.IsEvasiveFlag(word) && word != "-DskipTests" || word == "-version"
	}
	switch {
	case tool.Name == "git":
		return tool.Program().Prepares.Has(strings.Join(tool.Sub, " "))
	case slices.ContainsFunc(s.Run.Args, idles):
		return false
	case tool.Routine():
		return tool.Program().Is(toolchain.Preparer)
	}
	checks := s.Run.Purpose.Checks() && s.Run.Purpose != toolchain.Build
	acts := s.Run.Works() && !s.Run.Filter
	errand := interpreter(s.Run) != "" || tool.Name == "gh"
	return acts && !checks && !errand
}
