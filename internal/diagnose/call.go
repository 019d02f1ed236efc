package diagnose

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Call is a use of one of an agent's tools, from a log or from a hook. Only its Output need be known.
type Call struct {
	Command string // if the tool is a shell
	Runs    []Run  // of that command, from [Blame]
	Tool    string // the name of any other tool
	Path    string // the file that it was given
	Output  string
	Exit    Result
	Blocked bool // the agent's harness would not run it
}

// Failure is how a call went wrong. The miner and the hooks both get it from [Call.Failure].
type Failure struct {
	Signs []Sign // the most telling first
	Run   *Run   // the command that failed, among the call's Runs; nil if there is none
	// Doubtful is set if nothing says that the call failed. Its signs count only if they are known ones.
	Doubtful bool
}

// briefOutput is in lines. An output as short is all about how the command ended.
const briefOutput = 12

// Failure returns the signs of what went wrong. There are none if the call
// passed, or only looked for something that is not there.
func (c Call) Failure() Failure {
	switch {
	case c.Tool != "" && c.Exit == Failed:
		return Failure{Signs: toolSigns(c.Output)}
	case c.Tool != "" || c.Output == "" || toolchain.FailedCd.In(c.Output):
		return Failure{}
	case c.Blocked:
		return c.blockade()
	case len(c.Runs) == 0:
		return Failure{Signs: signsIn(c.Output, InvocationErrors(c.Output), c.Exit == Failed), Doubtful: c.Exit != Failed}
	}
	if at := slices.IndexFunc(c.Runs, func(r Run) bool { return r.Result == Failed }); at >= 0 {
		return c.failureOf(&c.Runs[at])
	}
	suspect := c.suspect()
	switch {
	case suspect == nil && c.showsFailedTests():
		return Failure{Signs: signsIn(c.Output, nil, true), Run: &c.Runs[len(c.Runs)-1]}
	case suspect == nil:
		return Failure{}
	case c.Exit == Failed:
		return Failure{Signs: signsIn(c.Output, nil, true), Run: suspect}
	}
	// A status of zero may be a filter's, or that of a program which only logs its errors.
	brief := strings.Count(c.Output, "\n") < briefOutput
	hidden := !suspect.Decides || c.Exit == Unclear
	const end = 1500 // bytes, in which a summary stands
	switch verdict := judge(c.Output[max(0, len(c.Output)-end):]); {
	case verdict.footer && (verdict.Tests || verdict.Code): // a wrapper has swallowed the status
		return Failure{Signs: signsIn(c.Output, nil, true), Run: suspect}
	case !brief && !hidden || verdict.Passed:
		return Failure{}
	}
	if signs := signsIn(c.Output, nil, false); len(signs) > 0 {
		return Failure{Signs: signs, Run: suspect, Doubtful: !brief || !slices.ContainsFunc(signs, declaresFailure)}
	}
	if brief && hidden {
		return Failure{Signs: signsIn(c.Output, nil, true), Run: suspect, Doubtful: true}
	}
	return Failure{}
}

var failureOpening = text.Pattern(`\b(?:ERROR|FAILED|FATAL)\b|^\W*(?i:fehler|erreur|errore?|ошибка|错误|エラー)`)

// declaresFailure reports whether a line says that something failed, and does not only speak of failures.
func declaresFailure(s Sign) bool {
	return announces(s.Line) || failureOpening().MatchString(s.Line) || errorCount().MatchString(s.Line)
}

func (c Call) failureOf(run *Run) Failure {
	misuses := slices.DeleteFunc(slices.Clone(run.Errors), func(e Error) bool {
		_, named := run.names(e, c.Command)
		return e.Class == Other || !named
	})
	misused := len(misuses) > 0 && misuses[0].Class != MissingPath && !Seeks(run, misuses[0])
	if !run.Works() && !misused && !asksServer(run) {
		return Failure{}
	}
	if run.Tool.Routine() && len(misuses) == 0 {
		run = c.suspect()
	}
	return Failure{Signs: signsIn(c.Output, misuses, true), Run: run}
}

// Seeks reports whether a pattern that matched no file was meant to match files, so that the error is only the answer.
func Seeks(run *Run, e Error) bool {
	return e.Class == BadGlob && run.Tool.Program().Is(toolchain.Inspector|toolchain.Routine) &&
		!shell.IsFlag(e.Subject) && !strings.Contains(e.Subject, "?") && run.Tool.Name != "find"
}

// asksServer reports whether a command that only looks at things needs a network or a login to do so.
func asksServer(run *Run) bool {
	return len(run.Tool.Sub) > 0 && slices.ContainsFunc(run.Errors, func(e Error) bool { return Environmental(e.Line) })
}

// suspect returns the last command of the line that does something, or nil.
func (c Call) suspect() (last *Run) {
	for i := range c.Runs {
		run := &c.Runs[i]
		lesser := last != nil && (run.Tool.Routine() || run.Filter)
		if run.Works() && !lesser {
			last = run
		}
	}
	return last
}

var logEndings = text.Words(".log .out .output")

// showsFailedTests reports whether the call displays the log of a test run that failed, as after one in the background.
func (c Call) showsFailedTests() bool {
	namesLog := func(run Run) bool {
		return slices.ContainsFunc(run.Args, func(word string) bool { return logEndings[path.Ext(word)] })
	}
	return slices.ContainsFunc(c.Runs, namesLog) && judge(c.Output).Tests
}

// Denies reports whether a harness's message says that a rule of its own, and not a person, kept a call from running.
func Denies(message string) bool {
	first := strings.ToLower(text.FirstLine(message))
	byRule := text.ContainsAny(first, "permission", "denied", "blocked", "not allowed", "requires approval", "pretooluse", "by policy")
	return byRule && !text.ContainsAny(first, "the user", "by user", "interrupted", "cancel")
}

// blockade returns the harness's message, in which the command is cut down to its program.
func (c Call) blockade() Failure {
	words := strings.Fields(c.Output)
	f := Failure{}
	for i := range c.Runs {
		run := &c.Runs[i]
		opening := strings.Fields(strings.Join(run.Raw, " "))
		start := indexOfRun(words, opening[:min(2, len(opening))])
		if start < 0 {
			continue
		}
		f.Run = run
		echoed, end := " "+text.OneLine(c.Command)+" ", start+1
		for n := end; n < len(words); n++ {
			if strings.Contains(echoed, " "+words[n-1]+" "+words[n]+" ") {
				end = n + 1
			}
		}
		words = slices.Concat(words[:start+1], []string{"…"}, words[end:])
		break
	}
	if f.Run == nil {
		f.Run = c.suspect()
	}
	f.Signs = toolSigns(strings.Join(words, " "))
	return f
}

func indexOfRun(words, run []string) int {
	for i := 0; i+len(run) <= len(words); i++ {
		if slices.Equal(words[i:i+len(run)], run) {
			return i
		}
	}
	return -1
}

var wrappers = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

// toolSigns returns the first line of a tool's error. The rest repeats what
// the tool was given. A wrong guess at a path has no sign.
func toolSigns(output string) []Sign {
	line := text.FirstLine(strings.TrimSpace(wrappers.Replace(output)))
	if line == "" || text.ContainsAny(strings.ToLower(line), "does not exist", "no such file", "file not found") {
		return nil
	}
	return []Sign{newSign(ErrorSign, line, line)}
}

// Unparsed returns the run of a command line that [shell.Parse] cannot read,
// as many in PowerShell and cmd are: its words, as one command.
func Unparsed(line string, exit Result) []Run {
	words := strings.Fields(line)
	if len(words) == 0 || words[0] == "cd" || strings.Contains(words[0], "=") {
		return nil
	}
	cmd := shell.Command{Args: words, Raw: words, Decides: true}
	return []Run{{Command: cmd, Tool: cmd.Tool(), Result: exit}}
}
