package moment

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

var (
	// codeName is code, a flag, a path, a file's name, or an identifier with an underscore, a hump or a dot.
	codeName = text.Pattern("`[^`]+`|(?:^| )--[a-z]|\\w\\w\\.[A-Za-z]\\w|\\w/\\S+/|\\w_\\w|[a-z][A-Z][a-z]|\\w:[a-z]")
	// member is a name inside another, as in Math.round or os.Exit.
	member    = text.Pattern(`^(\w+)(?:\.|::)[\w:.]+(?:\(.*\))?$`)
	seam      = text.Pattern(`[;:,—–] | (?:because|since|that|but|so|and|otherwise|weil|denn) `)
	clauseEnd = text.Pattern(`[;—–]|, (?:and|but|so|which) `)
	passive   = text.Pattern(`\b(?:is|are|isn['’]t|aren['’]t|won['’]t be|can['’]t be|cannot be) (?:not |only |never )?(?:\w+ly )?[a-z-]+ed (?:\w+ly )?by (?:the )?([\w-]+(?: [A-Z]\w+)*)`)
	// actor is a clause's subject, if that is short, and its verb, if that is in the present tense.
	actor = text.Pattern("^(?:[Tt]he )?((?:`[^`]+`|[\\pL][\\w.:()-]*)(?:(?:'s)? (?:`[^`]+`|[A-Z][\\w.]*|v?\\d[\\d.]*)){0,3})" +
		`(?: (?:now|already|also|only|always|never|often|sometimes|just|\w+ly))* (doesn['’]t|can['’]t|cannot|won['’]t|can|[a-z-]+s)\b`)
)

// namespaces are those of the common standard libraries. Any other may be the project's own.
var namespaces = text.Words(`os filepath exec json yaml time bufio strings bytes http io sync sql regexp url t reflect
	subprocess shutil pathlib asyncio datetime re sys fs process child_process Bun Deno JSON Math Date Promise Object Array Number String URL
	std tokio serde_json Files System File Dir Time`)

var sourceFile = text.Pattern(`\.(?:go|py|[jt]sx?|rs|rb|md)$`)

func namesCode(s string) bool { return codeName().MatchString(s) }

// subjectOf returns the words of the clause before a sentence's first phrase with one of the cues.
func subjectOf(s sentence, cues cue.Cue) string {
	before, _ := cue.Before(s.bare, cues)
	start := 0
	if seams := seam().FindAllStringIndex(before, -1); seams != nil {
		start = seams[len(seams)-1][1]
	}
	return s.text[start:len(before)]
}

// foreignClause returns the number, from 0, of the first clause that says in the present tense what
// something does that the project uses but does not own, or else -1. No edit can have changed that.
func (f *finder) foreignClause(s sentence) int {
	if at := passive().FindStringSubmatchIndex(s.text); at != nil && f.foreign(s.text[at[2]:at[3]]) {
		return len(seam().FindAllString(s.bare[:at[0]], -1))
	}
	starts := []int{0}
	for _, at := range seam().FindAllStringIndex(s.bare, -1) {
		starts = append(starts, at[1])
	}
	return slices.IndexFunc(starts, func(start int) bool {
		clause := s.text[start:]
		for _, joint := range []string{"but ", "so ", "and ", "because ", "since ", "otherwise "} {
			clause = strings.TrimPrefix(clause, joint)
		}
		found := actor().FindStringSubmatch(clause)
		if found == nil || found[2] == "was" {
			return false
		}
		said := s.bare[len(s.text)-len(clause):]
		if end := clauseEnd().FindStringIndex(said); end != nil {
			said = said[:end[0]]
		}
		return cue.OfLesson(said).Has(cue.Behaves|cue.Limits) && f.foreign(found[1])
	})
}

// foreign reports whether a name is that of a product, a program or a library's function.
func (f *finder) foreign(name string) bool {
	name = strings.ReplaceAll(name, "`", "")
	first, _, _ := strings.Cut(name, " ")
	first = strings.TrimSuffix(first, "'s")
	if parts := member().FindStringSubmatch(first); parts != nil {
		return namespaces[parts[1]] && !sourceFile().MatchString(first)
	}
	initial, _ := utf8.DecodeRuneInString(first)
	switch {
	case cue.OfLesson(first).Has(cue.Textbook|cue.Checks) || f.isFolder(first) || strings.ContainsAny(first, "._/"):
		return false
	case cue.OfLesson(first).Has(cue.Outside) || f.ran(first):
		return true
	case !unicode.IsUpper(initial) || namesCode(first) || strings.ToUpper(first) == first:
		return false
	}
	return f.isProper(first) && !f.declares(first)
}

// isProper reports whether the session's prose gives a word its capital inside a sentence, and mostly does.
func (f *finder) isProper(word string) bool {
	capital, small := 0, 0
	for _, m := range f.messages {
		for before := range textsBefore(m.Text, " "+word) {
			if last, _ := utf8.DecodeLastRuneInString(before); unicode.IsLower(last) || last == ',' {
				capital++
			}
		}
		small += strings.Count(m.Text, " "+strings.ToLower(word)+" ")
	}
	return capital > small
}

// textsBefore yields the text before each place where s has a word that no letter follows.
func textsBefore(s, word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from := 0; ; {
			at := strings.Index(s[from:], word)
			if at < 0 {
				return
			}
			from += at + len(word)
			if next, _ := utf8.DecodeRuneInString(s[from:]); !unicode.IsLetter(next) && !yield(s[:from-len(word)]) {
				return
			}
		}
	}
}

// isFolder reports whether the repository lies in a folder of this name, or the session worked in one.
func (f *finder) isFolder(name string) bool {
	name = strings.ToLower(name)
	named := func(path string) bool {
		return slices.Contains(strings.FieldsFunc(strings.ToLower(path), func(r rune) bool { return strings.ContainsRune(`/\-_`, r) }), name)
	}
	return named(f.Dir) || slices.ContainsFunc(f.Events, func(e transcript.Event) bool {
		file, inside := "", false
		if e.Path != "" {
			file, inside = f.Path(e.Dir, e.Path)
		}
		return inside && strings.Contains("/"+file, "/"+name+"/")
	})
}

var declaring = text.Words("class def func function fn type interface struct enum const")

// declares reports whether the session wrote or printed a declaration of a name.
func (f *finder) declares(name string) bool {
	for i := range f.Events {
		e := &f.Events[i]
		for _, code := range []string{e.Old, e.New, e.Output} {
			for before := range textsBefore(code, " "+name) {
				if declaring[before[strings.LastIndexAny(before, " \t\n:")+1:]] {
					return true
				}
			}
		}
	}
	return false
}

// ran reports whether the session ran a build tool, a test runner or the like of this name.
func (f *finder) ran(name string) bool {
	for i := range f.Events {
		if slices.ContainsFunc(f.Events[i].Runs(), func(run diagnose.Run) bool {
			return run.Tool.Name == name && run.Purpose != "" && run.Purpose != toolchain.Lint
		}) {
			return true
		}
	}
	return false
}
