package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// brief returns a command without its arguments, as it was typed. Those before
// a task stay, as they say which task is meant.
func brief(run *diagnose.Run) string {
	if end := slices.Index(run.Args, run.Tool.Task); !run.Tool.IsScript() && run.Tool.Task != "" && end > run.Tool.At {
		return strings.Join(generalWords(run, end+1), " ")
	}
	return strings.Join(slices.Concat(run.Raw[:run.Tool.At+1], run.Tool.Sub), " ")
}

// isCosmetic reports whether the word at a position changes only what the command prints.
func isCosmetic(run *diagnose.Run, i int) bool {
	word, name := run.Args[i], run.Tool.Name
	switch {
	case word == "-s" && (name == "nox" || strings.HasPrefix(name, "mvn")), word == "-x" && strings.HasPrefix(name, "gradle"):
		return false
	case word == "-B":
		return strings.HasPrefix(name, "mvn")
	}
	return toolchain.IsCosmeticFlag(shell.FlagName(word)) || !shell.IsFlag(word) && (toolchain.IsCosmeticValuedFlag(run.Args[i-1]) || run.Args[i-1] == "-v" && name == "dotnet")
}

// generalForm returns a command as one would write it down for others: without
// cosmetic flags, and with placeholders for the files and tests of one occasion.
func generalForm(run *diagnose.Run) string {
	return strings.TrimSuffix(strings.Join(generalWords(run, len(run.Args)), " "), " --")
}

// generalWords returns the general form of the first n words of a command.
func generalWords(run *diagnose.Run, n int) (words []string) {
	for i := range n {
		word := run.Raw[i]
		if slices.Contains(run.Tool.Rest, i) {
			if isCosmetic(run, i) {
				continue
			}
			if word = cmp.Or(placeholder(run, i), word); word == words[len(words)-1] {
				continue
			}
		}
		words = append(words, word)
	}
	return words
}

// placeholder returns what stands for an argument of one occasion, and "" for any other.
func placeholder(run *diagnose.Run, i int) string {
	const longest = 60
	word, previous := run.Args[i], run.Args[i-1]
	beforeTask := slices.Contains(run.Args[i+1:], run.Tool.Task) || i < len(run.Args)-1 && !slices.Contains(run.Tool.Rest, i+1)
	switch name, _, assigns := strings.Cut(word, "="); {
	case strings.HasPrefix(word, "-only-testing:"):
		return "-only-testing:<name>"
	case assigns && toolchain.IsSelectorFlag(name) && !beforeTask:
		return name + "=<name>"
	case beforeTask, shell.IsFlag(word) && len(word) < 40 && !strings.Contains(word, "=/"),
		word == "." || word == "./..." || word == "//...",
		strings.Count(word, "/") == 1 && strings.HasSuffix(word, "/"),
		toolchain.IsSettingFlag(previous) && len(word) < longest && !strings.HasPrefix(word, "/"),
		previous == "-x" && !isCosmetic(run, i-1),
		toolchain.IsWhole(word) && !shell.IsFlag(previous), shell.IsFlag(previous) && !toolchain.IsSelectorFlag(previous) && strings.Trim(word, "0123456789") == "" && len(word) <= 2,
		previous == "-m" && run.Tool.Name == "pytest" && len(word) < longest,
		toolchain.IsAction(word) && (i == run.Tool.At+len(run.Tool.Sub)+1 && len(run.Tool.Sub) != 1 || run.Tool.Name == "xcodebuild"),
		run.Purpose == toolchain.Configure && !strings.HasPrefix(word, "/") && !strings.Contains(word, "=/"):
		return ""
	case strings.ContainsAny(word, "/.") && !strings.ContainsAny(word, " |") && !toolchain.IsSelectorFlag(previous):
		return "<path>"
	}
	return "<name>"
}

// example returns a command as it was run if that is short, else its general form.
func example(run *diagnose.Run) string {
	const longest = 90
	if whole := run.String(); len(whole) <= longest && !strings.Contains(whole, "\n") {
		return whole
	}
	// Its last arguments are the likeliest to be of that occasion only.
	for n := len(run.Raw) - 1; run.Tool.Inspects() && n > run.Tool.At+len(run.Tool.Sub)+1; n-- {
		if start := strings.Join(run.Raw[:n], " "); len(start) <= longest && !shell.IsFlag(run.Raw[n-1]) && !strings.Contains(start, "\n") {
			return start + " …"
		}
	}
	if form := strings.Join(append(slices.Clone(run.Env), generalForm(run)), " "); len(form) <= longest {
		return form
	}
	return brief(run) + " …"
}
