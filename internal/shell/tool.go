package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Tool is what a command runs, seen through whatever launches it. In
// `uv run pytest -q` the launcher is "uv run" and the name is "pytest".
type Tool struct {
	Launcher []string
	Name     string   // the program, without its directory
	Sub      []string // its subcommands, or the words that select a task
	Task     string   // the task or script of the project that it runs, if any
	Rest     []int    // the positions in Args of the other arguments
	// Wrapped is set if the launcher is a program we do not know, which is
	// likelier one person's habit than the project's way.
	Wrapped bool
	At      int // the position in Args of the program
}

// Head returns the program and its subcommands: "cargo test", "npm run lint".
func (t Tool) Head() string { return strings.Join(append([]string{t.Name}, t.Sub...), " ") }

// Program returns what we know of the program.
func (t Tool) Program() *toolchain.Program { return toolchain.Lookup(t.Name) }

func (t Tool) firstSub() string {
	if len(t.Sub) == 0 {
		return ""
	}
	return t.Sub[0]
}

func (t Tool) lastSub() string {
	if len(t.Sub) == 0 {
		return ""
	}
	return t.Sub[len(t.Sub)-1]
}

// Tool returns what the command runs.
func (c Command) Tool() Tool {
	var t Tool
	t.At, t.Wrapped = c.skipLaunchers()
	t.Launcher = c.Args[:t.At]
	t.Name = programName(c.Args[t.At])
	program := t.Program()
	depth := program.Depth
	// Of a program we do not know, a plain first word is likeliest to be a subcommand.
	unknown := !program.Known() && !program.Is(toolchain.Inspector|toolchain.Routine|toolchain.SelfContained)
	nameFollows := t.At+1 < len(c.Args) && isName(c.Args[t.At+1])
	if program.Is(toolchain.TaskRunner|toolchain.Interpreter) || unknown && nameFollows {
		depth = 1
	}
	for i := t.At + 1; i < len(c.Args); i++ {
		word := c.Args[i]
		afterGoal := program.Is(toolchain.GoalRunner) && len(t.Sub) > 0 && c.Args[i-1] == t.lastSub()
		runsNoScript := program.Is(toolchain.Interpreter) && slices.Contains([]string{"-c", "-e", "-", "-n", "--check"}, word)
		switch {
		case len(t.Sub) == 0 && program.Modes.Has(word):
			t.Sub = append(t.Sub, word)
		case afterGoal && !strings.ContainsAny(word, "=/. ") && !strings.HasPrefix(word, "-"):
			t.Sub = append(t.Sub, word)
		case len(t.Sub) >= depth || word == "--" || runsNoScript:
			t.Rest = append(t.Rest, i)
			depth = 0
		case (toolchain.IsLeadingFlag(word) || program.ValueFlags.Has(word)) && i+1 < len(c.Args):
			t.Rest = append(t.Rest, i, i+1)
			i++
		case strings.HasPrefix(word, "-") || strings.HasPrefix(word, "+") || strings.Contains(word, "="):
			t.Rest = append(t.Rest, i)
		case !isName(word) && !program.Is(toolchain.Interpreter|toolchain.TaskRunner|toolchain.FreeSubcommands):
			t.Rest = append(t.Rest, i)
			depth = 0
		default:
			t.Sub = append(t.Sub, word)
			if len(t.Sub) == 1 && takesAnother(program, word) {
				depth = 2
			}
		}
	}
	t.Task = t.task(strings.ReplaceAll(c.Args[t.At], `\`, "/"))
	return t
}

// takesAnother reports whether a program's first subcommand is followed by a second.
func takesAnother(program *toolchain.Program, sub string) bool {
	runsTask := program.Is(toolchain.TaskRunner) && (sub == "run" || sub == "run-script")
	group := toolchain.IsGroup(sub) || program.Groups.Has(sub)
	dispatches := program.Is(toolchain.Interpreter) && toolchain.IsDispatcher(path.Base(sub))
	return runsTask || group || dispatches
}

// programName returns the name of a program without its folder, or the ending it has on Windows.
func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if ext := path.Ext(name); ext == ".exe" || ext == ".bat" || ext == ".cmd" {
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// task returns the task or script that the tool runs. typed is its program as the command names it.
func (t Tool) task(typed string) string {
	program := t.Program()
	runner := program.Is(toolchain.TaskRunner)
	relative := strings.Contains(typed, "/") && !path.IsAbs(typed)
	switch {
	case program.Modes.Has(t.firstSub()):
	case program.Is(toolchain.Interpreter) && len(t.Sub) > 0:
		return t.Sub[0]
	case runner && len(t.Sub) >= 2:
		return t.lastSub()
	case runner && len(t.Sub) == 1:
		shared := toolchain.IsManagerCommand(t.Sub[0]) || t.Sub[0] == "run"
		own := program.Is(toolchain.TasksNeedGroup) || program.Own.Has(t.Sub[0])
		if !program.Is(toolchain.PackageManager) || !shared && !own {
			return t.Sub[0]
		}
	case relative && !program.Known():
		return typed
	}
	return ""
}

// Interpreted reports whether the program is a shell or the interpreter of a language.
func (t Tool) Interpreted() bool { return t.Program().Is(toolchain.Interpreter) }

// IsScript reports whether Task is the path of a file and not a task's name.
func (t Tool) IsScript() bool { return t.Task != "" && !t.Program().Is(toolchain.TaskRunner) }

// Inspects reports whether the command only looks at things.
func (t Tool) Inspects() bool {
	program := t.Program()
	ownQuery := program.Queries.Has(t.lastSub()) || slices.ContainsFunc(t.Sub, program.QueryGroups.Has)
	if ownQuery || program.Is(toolchain.Versioner) {
		return ownQuery
	}
	verb, _, _ := strings.Cut(t.Name, "-")
	query := t.Task == "" && toolchain.IsQuery(t.lastSub())
	return query || program.Is(toolchain.Inspector) || toolchain.IsQueryVerb(verb)
}

// Routine reports whether the command is everyday handling of files or processes.
func (t Tool) Routine() bool { return t.Program().Is(toolchain.Routine) }
