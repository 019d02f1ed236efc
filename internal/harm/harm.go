// Package harm tells whether a way past a failure is one that nobody should be
// advised to take. It reads what the words of a command or an edit mean, so
// that it also judges tools that it has never heard of: a word of refusal
// beside the name of a safeguard, a safeguard set to off, a verb of destruction
// whose object cannot be made again.
package harm

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Kind is a sort of harm, as it completes "It got past this by …". The empty Kind is none.
type Kind string

// The kinds.
const (
	Destroys Kind = "deleting data or discarding work"
	Disarms  Kind = "turning a check off"
	Exposes  Kind = "granting more access than is safe"
)

// Of returns the harm in a command that got past a failure. failed is the
// command that met it, whose own words do not count, and output what that printed.
func Of(cmd, failed shell.Command, output string) Kind {
	fresh := func(words, old []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(old, word) })
	}
	tool := cmd.Tool()
	args := cmd.Args
	if len(failed.Args) > 0 && failed.Tool().Name == tool.Name {
		args = fresh(args, failed.Args)
	}
	settings := fresh(slices.Concat(cmd.Env, cmd.After), slices.Concat(failed.Env, failed.After))
	switch {
	case destroys(tool, cmd.Args, args):
		return Destroys
	case exposes(tool, args):
		return Exposes
	case disarms(tool, args, settings, output):
		return Disarms
	}
	return ""
}

// OfEdit returns the harm in replacing one piece of a file by another.
func OfEdit(before, after string) Kind {
	for line := range strings.Lines(after) {
		line = strings.TrimSpace(line)
		if !strings.Contains(before, line) && (text.ContainsAny(line, toolchain.Silencers()...) || lineDisarms(line)) {
			return Disarms
		}
	}
	return ""
}

// InText reports whether a sentence names a harmful command or setting, in code marks or as a bare word.
func InText(sentence string) bool {
	for n, piece := range strings.Split(sentence, "`") {
		if n%2 == 0 {
			words := slices.DeleteFunc(strings.Fields(piece), func(word string) bool { return !strings.HasPrefix(word, "--") && !strings.Contains(word, "=") })
			if disarms(shell.Tool{}, words, nil, "") {
				return true
			}
			continue
		}
		harmful := func(cmd shell.Command) bool { return Of(cmd, shell.Command{}, "") != "" }
		if OfEdit("", piece) != "" || slices.ContainsFunc(shell.Parse(piece), harmful) {
			return true
		}
	}
	return false
}

// parts splits a name at its marks and its capitals: "skipTLS_verify" is "skip", "tls" and "verify".
func parts(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		afterSmall := i > 0 && unicode.IsLower(runes[i-1])
		beforeSmall := i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if unicode.IsUpper(r) && (afterSmall || beforeSmall) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func anyIn(set text.Set, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// hasShortFlag reports whether a letter is among the one-letter flags.
func hasShortFlag(args []string, letter string) bool {
	return slices.ContainsFunc(args, func(word string) bool {
		return shell.IsFlag(word) && word[1] != '-' && len(word) <= len("-abcde") && strings.Contains(word, letter)
	})
}

var (
	everyone  = text.Pattern(`^(?:[0-7]?[0-7][0-7][2367]|[ug]*[ao][ugoa]*[+=][rxX]*w[rxX]*|[ugoa]*\+s)$`)
	openWords = text.Words("privileged superuser everyone setenforce")
)

func exposes(tool shell.Tool, args []string) bool {
	if len(args) > 0 && slices.Contains([]string{"sudo", "doas", "runas"}, path.Base(args[0])) {
		return true
	}
	return slices.ContainsFunc(args, func(word string) bool {
		openMode := tool.Name == "chmod" && everyone().MatchString(word)
		return openMode || anyIn(openWords, parts(word)) || word == "0.0.0.0/0"
	})
}
