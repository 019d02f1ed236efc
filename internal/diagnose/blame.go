package diagnose

import (
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Result is how a command, or a whole command line, ended.
type Result uint8

// The results.
const (
	Unclear Result = iota
	Passed
	Failed
)

// Run is one command of a command line, with how it ended.
type Run struct {
	shell.Command
	Tool    shell.Tool
	Purpose toolchain.Purpose
	Result  Result
	Errors  []Error // of a Failed run; the first is the likeliest cause
	Verdict Verdict // of a Failed run
}

// Works reports whether the command does something, other than look at files
// or filter another command's output.
func (r *Run) Works() bool { return !r.Tool.Inspects() }

const maxErrors = 40

// Blame splits a command line into its commands and works out which of them
// passed and which failed, from the line's exit status and its output.
func Blame(line, output string, exit Result) []Run {
	var runs []Run
	for _, cmd := range shell.Parse(line) {
		tool := cmd.Tool()
		runs = append(runs, Run{Command: cmd, Tool: tool, Purpose: cmd.Purpose(tool)})
	}
	if toolchain.FailedCd.In(output) {
		return runs // nothing ran, or not where it was meant to
	}
	if blameIdler(runs, output) {
		return runs
	}
	// A status of zero clears only the commands that decide it.
	var suspects []*Run
	for i := range runs {
		if exit == Passed && runs[i].Decides {
			runs[i].Result = Passed
		} else {
			suspects = append(suspects, &runs[i])
		}
	}
	if len(suspects) == 0 {
		return runs
	}
	culprit := blameByName(suspects, line, output)
	var verdict Verdict
	if slices.ContainsFunc(suspects, (*Run).Works) {
		verdict = judge(output)
	}
	failed := exit == Failed || verdict.failed() || echoesFailure(runs, output)
	if culprit == nil {
		var errs []Error
		// Behind a pipe, a brief output that is an error is a failure.
		brief := !verdict.Passed && strings.Count(output, "\n") < 12 && slices.ContainsFunc(suspects, (*Run).Works)
		if failed || brief {
			errs = Errors(output, maxErrors)
		}
		failed = failed || len(errs) > 0 && announces(errs[0].Line)
		if failed {
			culprit = blameByKind(suspects, verdict, len(errs) > 0)
		}
		if culprit != nil {
			culprit.Result = Failed
			culprit.Errors = errs
			culprit.Verdict = verdict
		}
	}
	succeeded := exit == Passed || verdict.Passed
	allPassed := culprit == nil && !failed && succeeded
	for _, run := range suspects {
		switch {
		case run == culprit:
			return runs
		case culprit != nil && run.Decides, allPassed && (verdict.Passed || !sifted(run, runs)):
			run.Result = Passed
		}
	}
	return runs
}

// passThrough are the filters that leave a command's last words as they are.
var passThrough = text.Words("tail head tee cat Select-Object Out-String")

// sifted reports whether a working command's output went through a filter that may have dropped its errors.
func sifted(run *Run, line []Run) bool {
	after := false
	for i := range line {
		next := &line[i]
		switch {
		case !after:
			after = next == run
		case !next.Filter:
			return false
		case !passThrough[next.Tool.Name]:
			return run.Works()
		}
	}
	return false
}

// blameIdler fails the one working command of a line, if it found nothing to do.
func blameIdler(runs []Run, output string) bool {
	const brief = 1000 // bytes; in a longer output, something did run
	first := slices.IndexFunc(runs, func(r Run) bool { return r.Works() })
	alone := first >= 0 && !slices.ContainsFunc(runs[first+1:], func(r Run) bool { return r.Works() })
	if !alone || len(output) > brief {
		return false
	}
	match := toolchain.Idle.Match(output)
	if match == nil {
		return false
	}
	runs[first].Result = Failed
	runs[first].Errors = []Error{{Class: Other, Line: strings.TrimSpace(match[0])}}
	return true
}

// echoesFailure reports whether `echo "exit: $?"`, or the like, printed a status
// other than 0 for a command that does something.
func echoesFailure(runs []Run, output string) bool {
	for i := 1; i < len(runs); i++ {
		said := strings.Join(runs[i].Args[1:], " ")
		label, _, found := strings.Cut(said, "${PIPESTATUS[0]}")
		if !found && runs[i-1].Works() {
			label, _, found = strings.Cut(said, "$?")
		}
		if !found || label == "" || runs[i].Tool.Name != "echo" {
			continue
		}
		if _, status, _ := strings.Cut("\n"+output, "\n"+label); status != "" && '1' <= status[0] && status[0] <= '9' {
			return true
		}
	}
	return false
}

// blameByName fails each command that an error names a word of, and returns the first.
func blameByName(suspects []*Run, line, output string) (first *Run) {
	for _, e := range InvocationErrors(output) {
		var named *Run
		for _, run := range suspects {
			if word, ok := run.names(e, line); ok && (named == nil || strings.HasPrefix(e.Line, run.Tool.Name+":")) {
				named = run
				e.Subject = word
			}
		}
		if named != nil {
			named.Result = Failed
			named.Errors = append(named.Errors, e)
		}
	}
	if i := slices.IndexFunc(suspects, func(r *Run) bool { return r.Result == Failed }); i >= 0 {
		return suspects[i]
	}
	return nil
}

// names reports whether the error is about a word of the command, and which.
func (r *Run) names(e Error, line string) (string, bool) {
	switch e.Class {
	case MissingTool:
		return e.Subject, path.Base(r.Args[0]) == e.Subject || r.Tool.Name == e.Subject
	case ReadOnlyName:
		return e.Subject, strings.Contains(line, e.Subject+"=")
	}
	for _, arg := range r.Args {
		flag, _, _ := strings.Cut(arg, "=")
		switch {
		case e.Class == BadFlag && strings.HasPrefix(arg, "-") && strings.TrimLeft(flag, "-") == strings.TrimLeft(e.Subject, "-"):
			return flag, true
		case e.Class != BadFlag && arg == e.Subject,
			e.Class == BadValue && slices.Contains(strings.Split(strings.TrimPrefix(arg, flag+"="), ","), e.Subject):
			return e.Subject, true
		}
	}
	return "", false
}

// blameByKind picks the command that a failure of this kind can have come from,
// or nil if there is no telling.
func blameByKind(suspects []*Run, v Verdict, explained bool) *Run {
	only := func(keep func(*Run) bool) *Run {
		var kept *Run
		for _, run := range suspects {
			if keep(run) && kept != nil {
				return nil
			} else if keep(run) {
				kept = run
			}
		}
		return kept
	}
	faultsCode := v.Code || v.Tests
	knownFailure := explained || v.failed()
	tests := []func(*Run) bool{
		func(r *Run) bool { return v.task != "" && r.Tool.Task == v.task },
		func(r *Run) bool { return v.Tests && r.Purpose == toolchain.Test },
		func(r *Run) bool { return v.types && !v.Tests && r.Purpose == toolchain.Typecheck },
		func(r *Run) bool { return v.types && !v.Tests && r.Purpose == toolchain.Build },
		func(r *Run) bool { return v.layout && !v.Tests && r.Purpose == toolchain.Format },
		func(r *Run) bool { return v.Code && !v.Tests && r.Purpose == toolchain.Lint },
		func(r *Run) bool { return faultsCode && r.Purpose.Checks() },
		func(r *Run) bool { return faultsCode && r.Tool.Head() == "git commit" }, // its hooks run checks
		func(r *Run) bool { return knownFailure && r.Works() && !r.Tool.Routine() },
		func(r *Run) bool { return !r.Filter },
	}
	for _, test := range tests {
		if run := only(test); run != nil {
			return run
		}
	}
	return nil
}
