package condense

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// The labels, which the prompts explain. One that starts with a space is repeated on each line.
const (
	userLabel   = "USER:"
	agentLabel  = "AGENT:"
	outputLabel = "  |"
)

// A writer turns events into lines, and judges what each is worth.
type writer struct {
	*Transcript
	event  int
	seen   map[string]bool // lines so far; a repeat is worth little
	failed []string        // the commands of the latest failure, until one of them passes
	edits  int             // since that failure
}

// Clean makes a text of the session fit to send or store.
func Clean(s *transcript.Session, raw string) string {
	if raw == "" {
		return ""
	}
	return redact.String(s.Redact(s.Relative(raw)))
}

func (w *writer) clean(raw string) string { return Clean(w.Session, raw) }

func (w *writer) add(label, content string, worth float64, joins bool) {
	if w.seen[label+content] {
		worth = min(worth, worthRepeat)
	}
	w.seen[label+content] = true
	heads := len(w.lines) == 0 || w.lines[len(w.lines)-1].event != w.event
	w.lines = append(w.lines, line{w.event, len(w.lines), label, content, joins, heads, worth})
}

const longestLine = 240

func (w *writer) write(i int) {
	e := &w.Session.Events[i]
	entry := Entry{Index: i}
	w.event = i
	switch e.Kind {
	case transcript.Prompt, transcript.Reply:
		if e.Away {
			break
		}
		entry.Said = w.clean(e.Text)
		w.message(e, entry.Said)
	case transcript.Interrupt:
		w.add("INTERRUPTED", "by the user", worthRequest, false)
	case transcript.Shell:
		entry.Said = w.clean(e.Command)
		entry.Output = w.clean(e.Output)
		w.command(e, entry)
	default:
		w.call(e, &entry)
	}
	w.entries = append(w.entries, entry)
}

func (w *writer) message(e *transcript.Event, said string) {
	label, worth := agentLabel, worthRemark
	switch next := w.Session.Events[w.event+1:]; {
	case e.Kind == transcript.Prompt && !e.Relayed:
		label, worth = userLabel, worthRequest
	case e.Kind == transcript.Prompt:
		label, worth = "PLAN:", worthPlan
	case e.Thread == "" && (len(next) == 0 || next[0].Kind == transcript.Prompt):
		worth = worthConclusion
	}
	fenced := false
	before := 0 // bytes of the message so far
	for row := range strings.Lines(said) {
		if strings.HasPrefix(strings.TrimSpace(row), "```") {
			fenced = !fenced
			continue
		}
		for n, sentence := range Sentences(row) {
			w.add(label, sentence, proseWorth(worth, sentence, before, fenced), n > 0)
			before += len(sentence)
		}
	}
}

// Sentences splits a line of prose. A very long sentence is split too.
func Sentences(row string) (list []string) {
	const shortest, longest = 40, 500
	var sentence strings.Builder
	flush := func() {
		if sentence.Len() > 0 {
			list = append(list, strings.TrimSpace(sentence.String()))
			sentence.Reset()
		}
	}
	for word := range strings.FieldsSeq(row) {
		for _, r := range word {
			if sentence.Len() > 2*longest {
				flush()
			}
			sentence.WriteRune(r)
		}
		sentence.WriteByte(' ')
		ends := strings.ContainsAny(word[len(word)-1:], ".!?") && word != "e.g." && word != "i.e."
		if sentence.Len() > longest || sentence.Len() > shortest && ends {
			flush()
		}
	}
	flush()
	return list
}

func (w *writer) command(e *transcript.Event, entry Entry) {
	const longest = 700
	exit := map[transcript.Status]diagnose.Result{transcript.OK: diagnose.Passed, transcript.Failed: diagnose.Failed}[e.Status]
	var failing []string
	worth, outputWorth := worthLook, worthLook
	shown := 1 // lines at each end of the output
	for _, run := range diagnose.Blame(entry.Said, entry.Output, exit) {
		switch head := run.Tool.Head(); {
		case run.Result == diagnose.Failed:
			failing = append(failing, head)
		case slices.Contains(w.failed, head):
			worth = worthCure
			w.failed = nil
		case head == "git commit" || strings.HasPrefix(head, "gh pr create"):
			worth = max(worth, worthDelivery)
			shown = 3
		case run.Works():
			worth, outputWorth = max(worth, worthWork), worthOutput
			shown = 3
		}
	}
	label := "$"
	switch {
	case e.Status == transcript.Refused:
		label = "REFUSED $"
		worth, outputWorth = worthFailure, worthFailure
		shown = 3
	case len(failing) > 0 || e.Status == transcript.Failed && entry.Output != "":
		label = "FAILED $"
		worth, outputWorth = worthFailure, worthWork
		shown = 4
		w.failed = failing
		w.edits = 0
	}
	w.add(label, text.OneLine(strings.ReplaceAll(text.Ends(entry.Said, longest), "\n", " ⏎ ")), worth, false)
	w.output(entry.Output, shown, outputWorth, worth == worthFailure)
}

// output adds the first and last lines of an output and, of a failure, the errors between.
func (w *writer) output(output string, each int, worth float64, failed bool) {
	const mostErrors = 6
	rows := slices.DeleteFunc(strings.Split(output, "\n"), func(row string) bool { return strings.TrimSpace(row) == "" })
	errs := 0
	afterError := false
	for n, row := range rows {
		row = text.Clip(text.OneLine(row), longestLine)
		wanted := failed && errs < mostErrors && !w.seen[outputLabel+row]
		isError := wanted && (errorLine(row) || len(rows) <= 2)
		switch {
		case isError:
			w.add(outputLabel, row, worthFailure-float64(errs)/2, false)
			errs++
		case afterError || n < each || n >= len(rows)-each:
			w.add(outputLabel, row, worth, false)
		}
		afterError = isError
	}
}

// call writes an edit, or the use of any other tool.
func (w *writer) call(e *transcript.Event, entry *Entry) {
	path, _ := w.Session.Path(e.Dir, e.Path)
	if e.Path == "" {
		path = ""
	}
	label := "TOOL"
	subject := strings.TrimSpace(e.Tool + " " + path)
	worth := worthLook
	switch e.Kind {
	case transcript.Edit:
		const mostCuring = 3
		label = "EDIT"
		subject = cmp.Or(path, e.Tool)
		worth = worthWork
		if len(w.failed) > 0 && w.edits < mostCuring {
			worth = worthCure
		}
		w.edits++
	case transcript.View:
		label = "READ"
		subject = cmp.Or(path, e.Tool)
	}
	failed := e.Status == transcript.Failed || e.Status == transcript.Refused
	if failed {
		label = "FAILED " + label
		worth = worthFailure
	}
	subject = text.Clip(text.OneLine(w.clean(subject)), longestLine)
	if !failed && e.Kind != transcript.Edit && w.seen[label+subject] {
		return
	}
	w.add(label, subject, worth, false)
	if e.Kind == transcript.Edit {
		before, after := w.clean(e.Old), w.clean(e.New)
		entry.Said = before + "\n" + after
		const mostChanged = 3
		for n, changed := range [][]string{OnlyIn(before, after), OnlyIn(after, before)} {
			for _, row := range changed[:min(len(changed), mostChanged)] {
				w.add([]string{"  -", "  +"}[n], text.Clip(text.OneLine(row), longestLine), worth-1, false)
			}
		}
	}
	entry.Output = w.clean(e.Output)
	w.output(entry.Output, 2, worth, failed)
}

// OnlyIn returns the lines of one side of an edit that the other side lacks.
func OnlyIn(side, other string) []string {
	kept := strings.Split(other, "\n")
	return slices.DeleteFunc(strings.Split(side, "\n"), func(row string) bool {
		return len(strings.TrimSpace(row)) <= len("…") || slices.Contains(kept, row)
	})
}
