package diagnose

import (
	"cmp"
	"hash/fnv"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A Sign is one thing by which a failure is recognised when it comes again.
type Sign struct {
	Kind  SignKind `json:"kind"`
	Shape string   `json:"shape"` // see [Shape]
	Line  string   `json:"-"`     // the line of output that gave it

	words string // of which Shape was made
}

func newSign(kind SignKind, words, line string) Sign { return Sign{kind, Shape(words), line, words} }

// Cleaned returns the sign as it may be stored: that of its words once they are redacted.
func (s Sign) Cleaned(redact func(string) string) Sign {
	return Sign{Kind: s.Kind, Shape: Shape(redact(s.words))}
}

// SignKind says what a sign points at.
type SignKind string

// The kinds of sign.
const (
	MisuseSign SignKind = "misuse" // a word of the command that was refused, however the refusal is worded
	TestSign   SignKind = "test"   // a test that failed
	CodeSign   SignKind = "code"   // a complaint about a place in the source
	ErrorSign  SignKind = "error"  // any other message
)

// Shape returns a line in lower case, without what differs from one occurrence
// to the next. Numbers and ids become "#", and a path becomes "/" and its last name.
func Shape(line string) string {
	const mostWords = 40
	words := strings.Fields(strings.ToLower(line))
	words = words[:min(len(words), mostWords)]
	previous := ""
	for i, word := range words {
		names := strings.HasPrefix(previous, "http") || previous == "port" || previous == "status"
		previous = word
		if names && len(strings.TrimFunc(word, unicode.IsPunct)) <= longestPort {
			continue // a status or a port is not just a number
		}
		host, port := cutPort(lastName(word))
		words[i] = withoutNumbers(host) + port
	}
	return strings.TrimLeft(strings.Join(words, " "), "×✘✖✗❌-#[]|:, ")
}

// Longer ports are handed out afresh for each run.
const longestPort = 4

// lastName shortens the path in a word, and keeps any quote that opens it.
func lastName(word string) string {
	if _, address, isURL := strings.Cut(word, "://"); isURL {
		host, _, _ := strings.Cut(address, "/")
		return "/" + host
	}
	at := strings.LastIndexAny(strings.TrimRight(word, `/\'"`+"`:,.)"), `/\`)
	if at < 0 {
		return word
	}
	opening := word[:len(word)-len(strings.TrimLeft(word, quotes+"(["))]
	return opening + "/" + word[at+1:]
}

var localPort = text.Pattern(`(?:localhost|\d\.\d+\.\d+\.\d+|::1?\]?)(:\d{2,4})\b`)

// Port returns the port of the local service that a line names, with its colon, or "".
func Port(line string) string {
	if match := localPort().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
}

// cutPort cuts a word before the port of a service, which tells one service from another.
func cutPort(word string) (host, port string) {
	if !text.ContainsAny(word, "localhost:", ".0.", "::") {
		return word, ""
	}
	if at := localPort().FindStringSubmatchIndex(word); at != nil {
		return word[:at[2]], word[at[2]:]
	}
	return word, ""
}

// withoutNumbers masks each run of letters and digits that has a digit, unless it is a name such as python3 or ts2345.
func withoutNumbers(word string) string {
	const digits, letters, longestCode = "0123456789", "abcdefghijklmnopqrstuvwxyz", 4
	if !strings.ContainsAny(word, digits) {
		return word
	}
	var out strings.Builder
	for word != "" {
		run := word[:len(word)-len(strings.TrimLeft(word, digits+letters))]
		number := strings.TrimLeft(run, letters)
		named := number != run && strings.Trim(number, digits) == "" && len(number) <= longestCode
		switch {
		case run == "":
			run = word[:1]
			out.WriteString(run)
		case named:
			out.WriteString(run)
		default:
			out.WriteByte('#')
		}
		word = word[len(run):]
	}
	return out.String()
}

// A Mark stands for a shape, or for a part of one, in an index.
type Mark string

func markOf(shape string) Mark {
	if shape == "" {
		return ""
	}
	hash := fnv.New64a()
	hash.Write([]byte(shape))
	return Mark(strconv.FormatUint(hash.Sum64(), 36))
}

// Marks are the ways in which two signs can agree. Any but Whole may be empty.
type Marks struct {
	Whole Mark
	Core  Mark // its message without labels, which is the same whoever reports it
	Sort  Mark // its wording without the names, which is the same for a failure of the same sort
}

// All returns those that are not empty.
func (m Marks) All() []Mark {
	all := []Mark{m.Whole}
	if m.Core != "" && m.Core != m.Whole {
		all = append(all, m.Core)
	}
	if m.Sort != "" {
		all = append(all, m.Sort)
	}
	return all
}

// Marks returns the sign's marks.
func (s Sign) Marks() Marks {
	if s.Kind == MisuseSign || s.Kind == TestSign {
		return Marks{Whole: markOf(string(s.Kind) + "\x00" + s.Shape)}
	}
	marks := Marks{Whole: markOf(s.Shape), Core: markOf(message(s.Shape))}
	if wording := withoutNames(s.Shape); wording != "" {
		marks.Sort = markOf("\x00" + cmp.Or(message(wording), wording))
	}
	return marks
}

// Weight is about the number of words in the sign, without those that any program may get from the system.
func (s Sign) Weight() int { return max(1, weight(systemWords.Replace(s.Shape))) }

var systemWords = strings.NewReplacer("no such file or directory", "", "os error", "", "permission denied", "", "operation not permitted", "")

func weight(shape string) (words int) {
	const perWord = 2 // characters, in scripts without spaces
	unspaced := 0
	for word := range strings.FieldsFuncSeq(shape, func(r rune) bool { return !unicode.IsLetter(r) }) {
		words++
		for _, r := range word {
			if r >= '⺀' {
				unspaced++
			}
		}
	}
	return max(words, unspaced/perWord)
}

// clauseStarts returns where each clause of a shape starts.
func clauseStarts(shape string) []int {
	starts := []int{0}
	for i := 1; i < len(shape); i++ {
		before := shape[:i]
		spaced := shape[i-1] == ' ' && (strings.HasSuffix(before, ": ") || strings.HasSuffix(before, "] ") || strings.HasSuffix(before, " - ") || strings.HasSuffix(before, " | "))
		if spaced || strings.HasSuffix(before, "：") {
			starts = append(starts, i)
		}
	}
	return starts
}

// message returns a shape without the labels and wrappers before what it says:
// from its longest clause on or, if all are short, its last two. The system's own
// words say nothing without the clause before them, which names what they are about.
func message(shape string) string {
	const long, fewest = 5, 4 // words
	starts := clauseStarts(shape)
	from, most := starts[max(0, len(starts)-2)], long-1
	for i, start := range starts {
		if words := weight(systemWords.Replace(shape[start:append(starts, len(shape))[i+1]])); words > most {
			from, most = start, words
		}
	}
	if weight(shape[from:]) < fewest {
		return ""
	}
	return strings.TrimRight(strings.TrimPrefix(shape[from:], `"`), `". `)
}

const quotes = "'\"`‘’“”„«»"

// withoutNames returns a shape without its paths and quoted words, or "" if it has none or little is left.
func withoutNames(shape string) string {
	const fewestWords = 3
	var kept []string
	words := strings.Fields(shape)
	for _, word := range words {
		quoted := strings.TrimLeft(word, quotes) != word
		frame := len(kept) == 0 && len(word) == 1 // as pytest's "E"
		if !quoted && !frame && !strings.Contains(word, "/") {
			kept = append(kept, word)
		}
	}
	if len(kept) == len(words) || len(kept) < fewestWords {
		return ""
	}
	return strings.Join(kept, " ")
}
