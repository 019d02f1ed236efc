package index

import (
	"context"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A shape is what a line of output must hold for a finding to answer it: pieces
// of lower-case text, in order, with a gap where the error varies. Ranking by
// shared words will not do, as most of an error is the same for another cause.
const gap = "\x01"

// errorShapes returns the shapes of the errors that a finding answers.
func errorShapes(f *Finding) (shapes []string) {
	trigger := text.Plain(f.Trigger)
	if trigger == "" {
		return nil
	}
	var subject string
	errs := diagnose.InvocationErrors(trigger)
	if errs == nil {
		errs = diagnose.InvocationErrors("sh: " + trigger) // a signature has lost its shell's prefix
	}
	for _, e := range errs {
		subject, shapes = e.Subject, append(shapes, restated(e))
	}
	if f.Key.Topic() == format.TopicLint && f.Fix != "" && f.Kind != format.AntiPattern {
		shapes = append(shapes, restatedRule(f.Key.Subject()))
	}
	line := errorLine(trigger)
	shapes = append(shapes, shapeOf(diagnose.Message(line)))
	// A pasted error still has the paths and numbers of one occurrence.
	if !f.Miner.IsRule() {
		const telling = 4 // words
		if general := shapeOf(diagnose.Signature(line, subject)); len(shapeWords(general)) >= telling {
			shapes = append(shapes, general)
		}
	}
	return slices.DeleteFunc(shapes, func(shape string) bool { return shelfWord(shape) == "" })
}

// errorLine picks the line of a trigger that counts: the rest may be any traceback's.
func errorLine(trigger string) string {
	lines := strings.Split(strings.TrimSpace(trigger), "\n")
	if len(lines) == 1 {
		return lines[0]
	}
	for _, e := range diagnose.Errors(trigger, 1) {
		return e.Line
	}
	if strings.HasPrefix(lines[0], "Traceback") {
		return lines[len(lines)-1]
	}
	return lines[0]
}

func shapeOf(message string) string {
	message = strings.ToLower(strings.TrimLeft(message, "× "))
	// The same program goes by several names: pytest, python -m pytest, __main__.py.
	if _, rest, ok := strings.Cut(message, ": error: unrecognized "); ok {
		message = "error: unrecognized " + rest
	}
	if cut, clipped := strings.CutSuffix(message, "…"); clipped { // perhaps within a word
		message = strings.TrimRightFunc(cut, words.IsLetter)
	}
	return placeholdersToGaps.Replace(strings.TrimSpace(message))
}

var placeholdersToGaps = strings.NewReplacer("=<n>", gap, "<path>", gap, "<n>", gap, "<id>", gap, "<url>", gap, "…", gap)

// restated words an error that each shell or tool puts in its own way.
func restated(e diagnose.Error) string {
	if e.Class != diagnose.MissingTool && e.Class != diagnose.MissingPath {
		return ""
	}
	return "\x02" + string('0'+rune(e.Class)) + " " + strings.ToLower(strings.TrimPrefix(strings.TrimSuffix(e.Subject, "/"), "./")) + "\x02"
}

func restatedRule(rule string) string { return "\x02 " + strings.ToLower(rule) + "\x02" }

func shapeWords(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !words.IsLetter(r) })
}

// shelfWord is the word under which a shape is shelved: its longest, and one
// that most errors have only if there is no other.
func shelfWord(shape string) (chosen string) {
	const usual = " error fatal unknown unrecognized unexpected invalid argument arguments option flag command subcommand found such file directory failed cannot "
	most := 0
	for _, word := range shapeWords(shape) {
		weight := len(word)
		if !strings.Contains(usual, " "+word+" ") {
			weight *= 4
		}
		if weight > most {
			chosen, most = word, weight
		}
	}
	return chosen
}

// fits reports whether a line has the shape. `python` does not fit `python3`,
// nor `--stat` `--stat-width`.
func fits(shape, line string) bool {
	joins := func(c byte) bool {
		letter := c < utf8.RuneSelf && words.IsLetter(rune(c))
		return letter || c == '_' || c == '-'
	}
	pieces := strings.Split(shape, gap)
	at := 0
	for i, piece := range pieces {
		for piece != "" {
			n := strings.Index(line[at:], piece)
			if n < 0 {
				return false
			}
			start, end := at+n, at+n+len(piece)
			startsInWord := start > 0 && joins(line[start-1]) && joins(piece[0])
			endsInWord := end < len(line) && joins(line[end]) && joins(line[end-1])
			cutsFirst, cutsLast := i == 0 && startsInWord, i == len(pieces)-1 && endsInWord
			if cutsFirst || cutsLast {
				at = start + 1
				continue
			}
			at = end
			break
		}
	}
	return true
}

// comparableLines returns the lines of a command's output as shapes are matched against them.
func comparableLines(output string) (lines []string) {
	for line := range strings.Lines(output) {
		lines = append(lines, strings.ToLower(text.OneLine(line)))
	}
	for _, e := range diagnose.InvocationErrors(output) {
		lines = append(lines, restated(e))
	}
	for _, d := range diagnose.Diagnostics(output) {
		lines = append(lines, restatedRule(d.Rule), strings.ToLower(d.Message+" ("+d.Rule+")"))
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// isAbout reports whether a finding's trigger is in a command's output.
func isAbout(f *Finding, output string) bool {
	lines := comparableLines(output)
	return !hasAnotherCause(f, output) && slices.ContainsFunc(errorShapes(f), func(shape string) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return fits(shape, line) })
	})
}

// answers returns the sound findings whose trigger is in a command's output.
func (ix *Index) answers(ctx context.Context, output string, limit int, wanted func(string, format.ID) bool) ([]*Finding, error) {
	const mostBytes = 32 << 10
	output = text.Plain(text.Ends(output, mostBytes))
	holding := map[string][]string{} // the lines, by word
	for _, line := range comparableLines(output) {
		for _, word := range shapeWords(line) {
			holding[word] = append(holding[word], line)
		}
	}
	var found []*Finding
	for _, word := range slices.Sorted(maps.Keys(holding)) {
		more, err := ix.take(ctx, exactly(errorShelf+word), limit, func(shape string, id format.ID) bool {
			return slices.ContainsFunc(holding[word], func(line string) bool { return fits(shape, line) }) && wanted(shape, id)
		})
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	found = slices.DeleteFunc(found, func(f *Finding) bool { return hasAnotherCause(f, output) })
	slices.SortFunc(found, byRank)
	return ix.sound(ctx, found)
}

// hasAnotherCause reports whether the same words come from another test or tool than the finding's.
func hasAnotherCause(f *Finding, output string) bool {
	topic, subject := f.Key.Topic(), f.Key.Subject()
	tool, _, _ := strings.Cut(strings.Replace(subject, " ", ":", 1), ":")
	anotherTool := strings.Contains(output, "Usage: ") && !strings.Contains(output, tool)
	switch topic {
	case format.TopicTest:
		return !slices.ContainsFunc(diagnose.FailedTests(output), func(t diagnose.FailedTest) bool { return strings.HasPrefix(subject+":", t.Name+":") })
	case format.TopicArguments:
		return anotherTool || !slices.ContainsFunc(diagnose.InvocationErrors(output), func(e diagnose.Error) bool { return e.Class == diagnose.ExtraArgument })
	}
	return topic == format.TopicFlag && anotherTool
}
