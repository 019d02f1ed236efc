package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

type namePatterns struct{ code, gap, word, command *regexp.Regexp }

var nameShapes = sync.OnceValue(func() namePatterns {
	return namePatterns{
		code: regexp.MustCompile("`+([^`]+)`+"),
		// What stands for something else in a command.
		gap: regexp.MustCompile(`<[\w -]*>|\{[\w -]*\}|(?:^|[ (])\.\.\.|…|\(\)|\*+|~/|\b(?:[A-Z]|NAME|PATH|FILE|DIR)\b|` + regexp.QuoteMeta(redact.Mark)),
		// A flag, a path, a file's name, or an identifier with an underscore or a hump.
		word: regexp.MustCompile(`^(?:--?[a-zA-Z][\w-]*|[.~]*/\S+|\S+/\S*/\S*|\S+/|\S*\w\w\.[a-zA-Z]\w*|\S+/\S+\.\w+|\.[a-z]\w+|\w+_\w+|[a-z]{2,}[A-Z][a-z]\w+)$`),
		command: regexp.MustCompile(`(?:\b(?:[Rr]un|[Rr]unning|[Cc]all|[Ee]xecute|with|via|[Uu]se) (?:make|just|go|git|task) |\b(?:npm|npx|pnpm|yarn|bun|cargo|mise|uv|pip|poetry|gh|` +
			`docker|kubectl|gradle|mvn|bundle|rake|dotnet|terraform) (?:run |exec )|\b(?:[Rr]un|[Rr]unning|[Ee]xecute) [a-z]*(?:npm|npx|yarn|bun|cargo|mise|uv|pip|gh|docker|kubectl|rake|dotnet) )[a-z][\w:-]*`),
	}
})

// namesIn returns the commands, paths, flags and identifiers that a statement names.
func namesIn(content string) (names []string) {
	shapes := nameShapes()
	add := func(name string) {
		name = strings.Trim(name, " ,;:=\"'")
		if len(name) > 1 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, span := range shapes.code.FindAllStringSubmatch(content, -1) {
		for _, part := range shapes.gap.Split(span[1], -1) {
			add(part)
		}
	}
	prose := shapes.code.ReplaceAllString(content, " ` ")
	for word := range strings.FieldsSeq(prose) {
		word = strings.TrimSuffix(strings.TrimRight(strings.TrimLeft(word, "(\"'“"), "().,;:!?\"'”"), "'s")
		if flag, _, _ := strings.Cut(word, "="); shapes.word.MatchString(flag) {
			for _, part := range shapes.gap.Split(flag, -1) {
				add(part)
			}
		}
	}
	for _, command := range shapes.command.FindAllString(prose, -1) {
		fields := strings.Fields(command)
		if fields[1] != "run" && fields[1] != "exec" {
			fields = fields[1:] // the verb before it
		}
		if len(TermsOf(fields[len(fields)-1])) > 0 { // unlike "make sure"
			add(strings.Join(fields, " "))
		}
	}
	return names
}

// holdsName reports whether a name appears in a text, and not just as part of a longer word.
func holdsName(all, name string) bool {
	inWord := func(c byte) bool {
		letter := c < utf8.RuneSelf && words.IsLetter(rune(c))
		return letter || c == '_' || c == '-'
	}
	if strings.Count(name, " ") == 0 && len(name) > 2 {
		name = strings.TrimSuffix(strings.TrimPrefix(name, "./"), "/")
	}
	for from := 0; name != ""; from++ {
		at := strings.Index(all[from:], name)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(name)
		joinedBefore := from > 0 && inWord(all[from-1]) && inWord(name[0])
		joinedAfter := end < len(all) && inWord(name[len(name)-1]) && inWord(all[end])
		if !joinedBefore && !joinedAfter {
			break
		}
	}
	return true
}
