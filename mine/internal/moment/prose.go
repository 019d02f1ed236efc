package moment

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A block is a paragraph or an item of a list.
type block struct {
	text string
	item bool
}

var (
	bullet  = text.Pattern(`^(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\] )?`)
	heading = text.Pattern(`^(?:#{1,6} +|\*\*[^*.!?]+\*\*:?$)`)
	// A place in a file is true for a day.
	lineNumber = text.Pattern(`(\.[a-z]{1,5})(?::\d+(?:[-–:]\d+)?|#L\d+(?:-L?\d+)?)\b| \((?:at )?lines? ~?\d[\d, –-]*\)| (?:at|on) lines? ~?\d+(?:[-–]\d+)?`)
)

// blocksOf returns the prose of a message, without its code, tables and
// quotations. Where lines are wrapped, as in a commit's message, they are joined.
func blocksOf(message string, wrapped bool) (blocks []block) {
	var fence string
	open := false // the last block may go on
	for line := range strings.Lines(message) {
		indented := strings.HasPrefix(line, "  ")
		line = strings.TrimSpace(line)
		mark := fenceOf(line)
		switch {
		case fence != "" || mark != "":
			if fence == "" {
				fence = mark
			} else if mark == fence {
				fence = ""
			}
			open = false
		case line == "" || noProse(line):
			open = false
		default:
			marker := bullet().FindString(line)
			if open && marker == "" && (wrapped || indented) && len(blocks[len(blocks)-1].text) <= longestBlock {
				blocks[len(blocks)-1].text += "\n" + line
			} else {
				blocks = append(blocks, block{line[len(marker):], marker != ""})
			}
			open = true
		}
	}
	return blocks
}

// noProse reports whether a line is a heading, a rule, a tag, a directive to the agent's interface, or part of a table or a quotation.
func noProse(line string) bool {
	return strings.ContainsAny(line[:1], "|><") || strings.HasPrefix(line, "::") || strings.HasPrefix(line, "---") ||
		strings.ContainsAny(line[:1], "#*") && heading().MatchString(line)
}

// fenceOf returns the mark with which a line opens or closes code or a boxed aside, or "".
func fenceOf(line string) string {
	for _, mark := range []string{"```", "~~~", `"""`} {
		if strings.Count(line, mark) == 1 {
			return mark
		}
	}
	if strings.Contains(line, "──────────") {
		return "─"
	}
	return ""
}

func leadsIn(s string) bool {
	s = strings.TrimRight(s, "* ")
	return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：")
}

// A sentence is a piece of a block.
type sentence struct {
	raw  string // as the message has it
	text string // on one line, without markup
	bare string // that, with its code and quotations blanked, as their words do nothing
	cues cue.Cue
}

var decided = text.Pattern(`^I (?:chose|decided|opted|went with|kept|used|avoided|tried|removed|reverted|disabled|pinned|deliberately|intentionally) `)

func newSentence(raw string) sentence {
	s := sentence{raw: strings.TrimSpace(raw), text: text.OneLine(text.Unmarked(raw))}
	if strings.ContainsAny(s.text, "0123456789") {
		s.text = lineNumber().ReplaceAllString(s.text, "$1")
	}
	if strings.HasPrefix(s.text, "I ") && decided().MatchString(s.text) {
		s.text = s.text[len("I "):] // a reader does not know who that is
	}
	s.bare = blanked(s.text)
	s.cues = cue.OfLesson(s.bare)
	return s
}

// longestBlock is the most bytes in a paragraph. A longer one is data.
const longestBlock = 4000

// sentences returns those of a block.
func (b block) sentences() (all []sentence) {
	if len(b.text) > longestBlock {
		return nil
	}
	for raw := range pieces(b.text) {
		all = append(all, newSentence(raw))
	}
	return all
}

// pieces yields whole sentences. One may start with a name in lower case, and
// none ends in code, a quotation or brackets.
func pieces(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start, depth := 0, 0
		inCode, inQuote := false, false
		for i, r := range s {
			next := i + utf8.RuneLen(r)
			switch {
			case r == '`':
				inCode = !inCode
			case inCode:
			case r == '"' || r == '“' || r == '”':
				inQuote = !inQuote
			case r == '(':
				depth++
			case r == ')':
				depth = max(0, depth-1)
			case depth > 0 || inQuote:
			case r == '。' || r == '！' || r == '？' || unicode.IsSpace(r) && endsSentence(s[start:i]):
				if !yield(s[start:next]) {
					return
				}
				start = next
			}
		}
		if strings.TrimSpace(s[start:]) != "" {
			yield(s[start:])
		}
	}
}

func endsSentence(s string) bool {
	s = strings.TrimRight(s, `*_`)
	if s == "" || !strings.ContainsAny(s[len(s)-1:], ".!?") {
		return false
	}
	last := s[strings.LastIndexAny(s, " \n(")+1:]
	return !abbreviations[last] && !strings.HasSuffix(last, "..")
}

var abbreviations = text.Words("e.g. i.e. vs. etc. cf. z.B. bzw. bspw. d.h.")

func (s sentence) has(cues cue.Cue) bool { return s.cues.Has(cues) }

func (s sentence) asks() bool { return strings.ContainsAny(s.bare, "?？") }

// closed returns a text as a sentence. A name at its start keeps its case.
func closed(s string) string {
	s = strings.TrimRight(s, " ,;:!.")
	first, _, _ := strings.Cut(s, " ")
	plain := !strings.ContainsFunc(strings.TrimRight(first, ",:"), func(r rune) bool { return !unicode.IsLower(r) && r != '\'' })
	if r, size := utf8.DecodeRuneInString(s); plain && size > 0 {
		s = string(unicode.ToUpper(r)) + s[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(s); !strings.ContainsRune(".。！", last) {
		s += "."
	}
	return s
}
