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
		exit := map[extract.Status]diagnose.Result{extract.OK: diagnose.Passed, extract.Failed: diagnose.Failed}[e.Status]
		runs := diagnose.Blame(e.Command, e.Output, exit)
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

// identity names what a command runs, the same for spellings that mean the
// same: `npm run test` and `npm test`, `uv run pytest` and `uv run python -m pytest`.
func identity(run *diagnose.Run) string {
	var words []string
	launcher := run.Tool.Launcher
	for i, word := range launcher {
		module := word == "-m" || i+1 < len(launcher) && launcher[i+1] == "-m"
		if (!module || len(launcher) == 2) && !strings.HasPrefix(word, "-") {
			words = append(words, strings.TrimSuffix(path.Base(word), "3"))
		}
	}
	words = append(words, run.Tool.Name)
	switch {
	case run.Tool.IsScript() && !run.Tool.Interpreted():
		words = append(append(words[:len(words)-1], path.Clean(run.Tool.Task)), run.Tool.Sub...)
	case run.Tool.Task != "":
		// What comes before a task selects the folder or package that it belongs to.
		for _, word := range run.Args[run.Tool.At+1:] {
			if word == run.Tool.Task {
				break
			}
			if !slices.Contains(run.Tool.Sub, word) && (!isFlag(word) || strings.Contains(word, "=")) && strings.Trim(word, "0123456789") != "" {
				words = append(words, word)
			}
		}
		words = append(words, strings.TrimPrefix(run.Tool.Task, "./"))
	default:
		words = append(words, run.Tool.Sub...)
	}
	return strings.Join(words, " ")
}

// brief returns a command without its arguments, as it was typed.
func brief(run *diagnose.Run) string {
	return strings.Join(slices.Concat(run.Raw[:run.Tool.At+1], run.Tool.Sub), " ")
}

// cosmetic flags change only what a command prints.
var cosmetic = shell.Words(`-q -qq -v -vv -s -x --quiet --verbose --silent --tb --color --no-color --no-header --nocapture -count
	--reporter --message-format --no-pager --output-format --max-diagnostics`)

func flagName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// generalForm returns a command as one would write it down for others: without
// cosmetic flags, and with placeholders for the files and tests of one occasion.
func generalForm(run *diagnose.Run) string {
	var words []string
	for i, word := range run.Args {
		switch {
		case !slices.Contains(run.Tool.Rest, i):
			word = run.Raw[i]
		case cosmetic[flagName(word)]:
			continue
		case isFlag(word) && len(word) < 40 && !strings.Contains(word, "=/"), word == "." || word == "./...",
			strings.Count(word, "/") == 1 && strings.HasSuffix(word, "/"),
			i < len(run.Args)-1 && !slices.Contains(run.Tool.Rest, i+1), // a value for the runner, such as -C's
			run.Args[i-1] == "-D" || run.Args[i-1] == "-tags":
			word = run.Raw[i]
		case strings.ContainsAny(word, "/.") && !strings.ContainsAny(word, " |"):
			word = "<path>"
		default:
			word = "<name>"
		}
		if len(words) == 0 || word != words[len(words)-1] {
			words = append(words, word)
		}
	}
	return strings.TrimSuffix(strings.Join(words, " "), " --")
}

// example returns a command as it was run if that is short, else its general form.
func example(run *diagnose.Run) string {
	const longest = 90
	if whole := run.String(); len(whole) <= longest && !strings.Contains(whole, "\n") {
		return whole
	}
	// Its last arguments are the likeliest to be of that occasion only.
	for n := len(run.Raw) - 1; run.Tool.Inspects() && n > run.Tool.At+len(run.Tool.Sub)+1; n-- {
		if start := strings.Join(run.Raw[:n], " "); len(start) <= longest && !isFlag(run.Raw[n-1]) && !strings.Contains(start, "\n") {
			return start + " …"
		}
	}
	if form := strings.Join(append(slices.Clone(run.Env), generalForm(run)), " "); len(form) <= longest {
		return form
	}
	return brief(run) + " …"
}

// quoteOf returns the part of a command line that holds the command.
func quoteOf(s *step) string {
	for _, piece := range []string{s.run.String(), strings.Join(s.run.Raw, " ")} {
		if strings.Contains(s.Command, piece) {
			return piece
		}
	}
	return s.Command
}
