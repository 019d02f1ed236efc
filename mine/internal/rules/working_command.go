package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// workingCommands learns how to build, test, lint, format and generate here,
// from commands that succeed in session after session. A session in which one
// never succeeds speaks against it.
func workingCommands(o *observer) {
	var keys []format.Key
	uses := map[format.Key][]*episode.Step{}
	for _, s := range o.Steps {
		if key := commandKey(s); key != "" {
			if uses[key] == nil {
				keys = append(keys, key)
			}
			uses[key] = append(uses[key], s)
		}
	}
	for _, key := range keys {
		if best := usualRun(uses[key]); best != nil {
			c := describeCommand(key, best)
			// Where a task of the project runs a tool, calling that by hand is the lesser way.
			if best.Run.Tool.Task == "" {
				c.Rival = o.id(format.TopicTaskRuns.Key(best.Where, best.Run.Tool.Head()))
			}
			for _, cmd := range shell.Parse(expansion(best)) {
				o.support(format.TopicTaskRuns.Key(best.Where, cmd.Tool().Head()), best.Event)
			}
			o.report(c, best.Event, quoteOf(best))
		} else if i := slices.IndexFunc(uses[key], (*episode.Step).Failed); i >= 0 {
			o.report(Candidate{Finding: format.Finding{Key: key}, Failed: true}, uses[key][i].Event, "")
		}
	}
}

// commandKey returns "" for a command that is not part of working on the project.
func commandKey(s *episode.Step) format.Key {
	if s.Run == nil || !s.Inside || s.Run.Filter || s.Run.Dynamic || s.Run.Tool.Wrapped {
		return ""
	}
	tool := s.Run.Tool
	outside := func(word string) bool { return strings.HasPrefix(word, "/tmp/") || strings.HasPrefix(word, "../") }
	first, _, _ := strings.Cut(tool.Task, ":")
	if s.Run.Purpose == "" && (tool.Task == "" || tool.IsScript() || toolchain.IsBuiltInTask(first) || toolchain.IsBuiltInTask(tool.Task[strings.LastIndex(tool.Task, ":")+1:])) || slices.ContainsFunc(s.Run.Args, outside) ||
		strings.HasPrefix(tool.Task, "/") || slices.Contains(s.Run.Args, "--help") {
		return ""
	}
	return format.TopicCommand.Key(s.Where, s.Identity())
}

// usualRun returns a successful run in the form that the session used most,
// preferring a form that covers the whole project.
func usualRun(uses []*episode.Step) (best *episode.Step) {
	counts, most := map[string]int{}, 0
	for _, s := range uses {
		if !s.Passed() {
			continue
		}
		form := generalForm(s.Run)
		if counts[form]++; !strings.Contains(form, "<") {
			counts[form] += len(uses)
		}
		if counts[form] > most {
			best, most = s, counts[form]
		}
	}
	return best
}

func describeCommand(key format.Key, s *episode.Step) Candidate {
	run := s.Run
	c := Candidate{Need: 2, Finding: format.Finding{Key: key, Kind: format.Fact, Confidence: verified, Dir: s.Where,
		Tags: []string{cmp.Or(string(run.Purpose), "task"), run.Tool.Name}}}
	// A project's own task is worth knowing sooner than one of many ways to call a tool.
	switch {
	case run.Purpose == "":
		c.Need, c.Share = 3, 0.03
	case run.Tool.Task == "" || run.Tool.IsScript():
		c.Share = 0.07
	}
	// An agent's shell often stays in a folder by accident.
	if s.Where != "." {
		c.Share = max(c.Share, 0.03)
	}
	if run.Tool.IsScript() && s.Where == "." {
		c.Paths = []string{strings.TrimPrefix(run.Tool.Task, "./")}
	}
	c.Content = purposePhrase(run) + " " + text.Code(generalForm(run))
	if s.Where != "." {
		c.Content += " in " + text.Code(s.Where+"/")
	} else {
		c.Content += " at the root"
	}
	if n := len(run.After); n > 0 {
		c.Content += ", after " + text.Code(run.After[n-1])
	}
	if expands := expansion(s); expands != "" {
		c.Content += "; it runs " + text.Code(expands)
	}
	c.Content += "."
	return c
}

func purposePhrase(run *diagnose.Run) string {
	names := shell.NameWords(run.Tool.Task)
	has := func(word string) bool { return slices.Contains(names, word) }
	which := ""
	if words := shell.Qualifiers(run.Tool.Task); len(words) > 0 && !run.Tool.IsScript() && !strings.HasPrefix(run.Tool.Task, ":") && !strings.Contains(run.Tool.Task, " ") {
		which = " (" + strings.Join(words, " ") + ")"
	}
	for i, word := range run.Args[:len(run.Args)-1] {
		if run.Tool.Task != "" && toolchain.IsPartFlag(word) {
			which += " of " + text.Code(run.Args[i+1])
		}
	}
	switch run.Purpose {
	case toolchain.Test:
		if has("coverage") || has("cover") {
			return "Measure test coverage" + which + " with"
		}
		phrase := "Run the "
		if strings.Contains(generalForm(run), "<") {
			phrase = "Run selected "
		}
		for _, sort := range []string{"e2e", "integration", "unit", "smoke"} {
			if has(sort) {
				phrase += strings.Replace(sort, "e2e", "end-to-end", 1) + " "
			}
		}
		if has("ci") {
			which += " as CI does"
		}
		return phrase + "tests" + which + " with"
	case toolchain.Format:
		given := func(flag string) bool { return slices.Contains(run.Args, flag) }
		if has("check") || slices.ContainsFunc(run.Args, toolchain.IsCheckOnlyFlag) || (given("-l") || given("-d")) && !given("-w") {
			return "Check formatting" + which + " with"
		}
	case "":
		return "A task in regular use is"
	}
	return purposeVerbs[run.Purpose] + which + " with"
}

var purposeVerbs = map[toolchain.Purpose]string{
	toolchain.Format: "Format the code", toolchain.Typecheck: "Check for type and compile errors", toolchain.Lint: "Lint",
	toolchain.LintFix: "Fix lint problems automatically", toolchain.Build: "Build", toolchain.Generate: "Update generated files",
	toolchain.Check: "Run the checks", toolchain.Bench: "Run the benchmarks", toolchain.Release: "Bump the version or release",
	toolchain.Migrate: "Handle database migrations", toolchain.Configure: "Configure the build",
}

// expansion returns the command behind a task, if the runner echoed just one.
func expansion(s *episode.Step) string {
	if s == nil || s.Run.Tool.Task == "" || s.Run.Tool.IsScript() || len(s.Run.Tool.Rest) > 0 {
		return ""
	}
	task := s.Run.Tool.Task
	alone := strings.HasPrefix(strings.TrimSpace(s.Output), "$") && !strings.ContainsAny(s.Command, ";\n") && !strings.Contains(s.Command, "&&")
	var found []string
	previous := ""
	for line := range strings.Lines(s.Output) {
		if g := toolchain.Echo.Match(line); g != nil {
			announced := strings.HasPrefix(previous, "> ") && slices.Contains(strings.Fields(previous), task) && strings.Contains(previous, "@")
			if g[1] == task || announced || alone && line[0] == '$' && previous == "" {
				found = append(found, strings.TrimSpace(g[2]))
			}
			previous = line
		}
	}
	const longest = 70
	if len(found) != 1 || len(found[0]) > longest || strings.ContainsAny(found[0], "…#") || strings.HasPrefix(found[0], "/") || strings.HasPrefix(found[0], "~") {
		return ""
	}
	return found[0]
}
