package diagnose

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// The most signs of each kind that one output gives.
const mostTests, mostComplaints, mostMessages = 6, 4, 24

// signsIn picks the lines of an output that tell what went wrong. If it is
// known to have failed and no line says so, its last lines stand in: they may
// be in a language or of a tool that we do not know.
func signsIn(output string, misuses []Error, failed bool) []Sign {
	var found signs
	for _, e := range misuses {
		found.addMisuse(e)
	}
	var verdict Verdict
	if failed {
		verdict = judge(output)
		if cause, ok := reportedCause(output); ok {
			found.addMessage(cause.Line, false)
		}
		for _, test := range FailedTests(output) {
			found.add(newSign(TestSign, test.Name, test.Line), mostTests)
			found.addMessage(test.Message, false)
		}
	}
	if verdict.Code {
		for _, d := range Diagnostics(output) {
			found.add(newSign(CodeSign, path.Base(d.File)+": "+d.Rule+": "+d.Message, d.Line), mostComplaints)
		}
	}
	// In a long output, what went wrong is said first or last.
	const first, last = 12, 16
	alarming := distinct(alarms(output))
	if len(alarming) > first+last {
		alarming = slices.Delete(alarming, first, len(alarming)-last)
	}
	for _, line := range alarming {
		found.addMessage(line, verdict.Code)
	}
	if failed && len(found) == 0 {
		const last = 3
		var said []string
		for _, line := range slices.Backward(slices.Collect(lines(output))) {
			if len(said) < last && tells(line) {
				said = append(said, line)
			}
		}
		for _, line := range slices.Backward(said) {
			found.addMessage(line, verdict.Code)
		}
	}
	return found
}

// distinct returns the lines that have other words than all before them.
func distinct(lines iter.Seq[string]) (kept []string) {
	seen := map[string]bool{}
	for line := range lines {
		words := strings.Map(func(r rune) rune {
			if unicode.IsDigit(r) {
				return -1
			}
			return r
		}, line)
		if !seen[words] {
			kept, seen[words] = append(kept, line), true
		}
	}
	return kept
}

// Alarms returns the signs in the output of a command that passed. They are signs
// of nothing, but for a count of errors, which shows that the status was wrong.
func Alarms(output string) []Sign {
	return slices.DeleteFunc(signsIn(output, nil, false), func(s Sign) bool { return errorCount().MatchString(s.Line) })
}

var errorCount = text.Pattern(`\b[1-9]\d* errors?\b`)

type signs []Sign

func (s *signs) add(sign Sign, most int) {
	const mostOfASort = 2
	sort, alike := withoutNames(sign.Shape), 0
	for _, known := range *s {
		if known.Kind == sign.Kind {
			most--
		}
		if sort != "" && sign.Kind == ErrorSign && withoutNames(known.Shape) == sort {
			alike++
		}
		if known.Shape == sign.Shape || most == 0 || alike == mostOfASort {
			return
		}
	}
	*s = append(*s, sign)
}

var classNames = [...]string{MissingTool: "program", BadFlag: "flag", BadValue: "value", BadSubcommand: "subcommand",
	ExtraArgument: "operand", BadGlob: "pattern", ReadOnlyName: "variable", MissingPath: "path"}

func (s *signs) addMisuse(e Error) {
	subject := strings.TrimLeft(strings.TrimSuffix(e.Subject, "/"), "-./")
	if e.Class == ExtraArgument && !strings.HasPrefix(e.Subject, "-") {
		subject = "" // any other operand would have been refused too
	}
	class := e.Class
	if strings.HasPrefix(e.Subject, "-") {
		class = BadFlag
	}
	s.add(newSign(MisuseSign, classNames[class]+" "+subject, e.Line), mostComplaints)
	s.addMessage(e.Line, false)
}

// addMessage adds a line unless it says nothing particular. Where a compiler
// or a linter has spoken, what is printed around its complaints is about the code too.
func (s *signs) addMessage(line string, amidComplaints bool) {
	if !tells(line) {
		return
	}
	said := Message(line)
	outside := Environmental(line) || toolchain.AboutSetUp.In(line)
	switch {
	case !outside && toolchain.AboutCode.In(line) && (amidComplaints || said == text.OneLine(line)):
		s.add(newSign(CodeSign, line, line), mostComplaints)
	case outside || !amidComplaints:
		s.add(newSign(ErrorSign, said, line), mostMessages)
	}
}

// blandWords are all that there is to a summary or a footer.
var blandWords = text.Words(`error errors err fail failed fails failing failure failures fatal exit exited code status with command script task process
	test tests suite suites passed pass passing skipped total found warning warnings in of s ms and a the see above for more details information
	traceback most recent call last caused by e ran returned non zero check checks build run at stopping after short summary info across files`)

var frame = text.Pattern(`^(?:[>|│] ?)?\d+ *(?:\d+ *)?[|│]|^(?:[-+$>✓✔√│|] |at |File "|[Uu]sage:|hint:|help:|note:|(?i:warn)|raise |throw |except |//|\(pass\)|ok )|[;{]$`)

// tells reports whether a line could tell one failure from another: it is no
// summary, no quoted code, and no assertion, which are all alike.
func tells(line string) bool {
	lower := strings.ToLower(line)
	particular := slices.ContainsFunc(strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool { return !blandWords[word] })
	if !particular || weight(lower) < 2 || text.ContainsAny(lower, "assert", "expect(", "rust_backtrace") || frame().MatchString(line) {
		return false
	}
	summary := toolchain.Footer.In(line) && !toolchain.Cause.In(line) || toolchain.TestsFailed.In(line) || toolchain.FailedTest.In(line)
	return !summary && !toolchain.Passed.In(line) && !strings.Contains(line, " PASSED")
}

// alarmWords say that something went wrong. One that starts with "*" may end a longer word.
var alarmWords = sync.OnceValue(func() *keywords.Set[bool] {
	set := new(keywords.Set[bool])
	for phrase := range strings.SplitSeq("error,errors,*Error,*Exception,*Expired,ERR,fatal,failed,failure,panic,panicked,cannot,can't,could not,couldn't,unable to,"+
		"not found,not set,not installed,not running,not permitted,not allowed,not supported,not recognized,no such,no module,does not exist,"+
		"is required,must be set,missing,unreachable,unavailable,already in use,read-only,denied,refused,unauthorized,forbidden,timed out,segmentation fault,killed,aborted,aborts,aborting,out of memory,"+
		"SIGABRT,SIGSEGV,SIGKILL,SIGBUS,SIGILL,ENOENT,EACCES,EPERM,ENOTFOUND,ECONNREFUSED,EADDRINUSE,ENOSPC,EMFILE,"+
		"fehler,fehlgeschlagen,erreur,échec,errore,erro,falló,ошибка,не удалось,错误,失败,錯誤,エラー,失敗,오류,실패", ",") {
		phrase, ends := strings.CutPrefix(phrase, "*")
		first, size := utf8.DecodeRuneInString(phrase)
		forms := []string{phrase}
		if !ends {
			forms = append(forms, strings.ToUpper(phrase), string(unicode.ToUpper(first))+phrase[size:])
		}
		for _, form := range slices.Compact(forms) {
			set.Add(form, ends)
		}
	}
	return set
})

// Alarming reports whether a sentence has one of the alarmWords.
func Alarming(sentence string) bool {
	for range alarms(sentence) {
		return true
	}
	return false
}

// alarms yields the lines of an output that have one of the alarmWords.
func alarms(output string) iter.Seq[string] {
	return func(yield func(string) bool) {
		done := 0
		for match := range alarmWords().In(output) {
			if match.Start < done || !standsAlone(output[:match.Start], output[match.End:], match.Value) {
				continue
			}
			start := strings.LastIndexByte(output[:match.Start], '\n') + 1
			done = match.End + cmp.Or(strings.IndexByte(output[match.End:], '\n')+1, len(output)-match.End)
			for line := range lines(output[start:done]) {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// standsAlone reports whether the word between two texts is said, and is not part of a name or counted as none.
func standsAlone(before, after string, mayEndWord bool) bool {
	inName := func(c byte) bool {
		letter := 'a' <= c|' ' && c|' ' <= 'z'
		return letter || c == '_' || c == '-' || c == '/'
	}
	joinsBefore := before != "" && (inName(before[len(before)-1]) || before[len(before)-1] == '.') && !mayEndWord
	member := len(after) > 1 && after[0] == '.' && inName(after[1])
	joinsAfter := after != "" && (inName(after[0]) || after[0] == '(' || after[0] == '=') || member
	last := strings.ToLower(before[max(0, len(before)-4):])
	none := strings.HasSuffix(" "+last, " 0 ") || strings.HasSuffix(last, "\n0 ") || strings.HasSuffix(last, "no ") || strings.HasPrefix(after, ": 0")
	return !joinsBefore && !joinsAfter && !none
}
