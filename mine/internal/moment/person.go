package moment

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// An occasion is what the person's words answer.
type occasion struct {
	subject  string // a stopped command or the agent's question, as it reads after "About "
	corrects bool   // they turned a call down, broke in, or began by objecting
}

// occasion returns what the prompt at a position answers, as far as that is plain.
func (f *finder) occasion(position int) occasion {
	const room = 120
	event := f.messages[position].event
	var o occasion
	for i := event; i >= max(0, event-2); i-- {
		e := &f.Events[i]
		o.corrects = o.corrects || e.Kind == transcript.Interrupt || e.Status == transcript.Refused
		if target := e.Command + e.Path; e.Status == transcript.Refused && target != "" {
			o.subject = text.Code(text.Clip(text.FirstLine(condense.Clean(f.Session, target)), room))
			return o
		}
	}
	if position == 0 || f.messages[position-1].Role != archive.Answer {
		return o
	}
	if said := strings.TrimSpace(f.messages[position-1].Text); strings.HasSuffix(said, "?") || strings.HasSuffix(said, "？") {
		said = condense.Clean(f.Session, said)
		all := block{text: said[strings.LastIndex(said, "\n")+1:]}.sentences()
		o.subject = question(all[len(all)-1].text)
	}
	return o
}

// question returns the agent's question as a subject, or "" if it is too long to be one.
func question(asked string) string {
	const longest = 140
	if utf8.RuneCountInString(asked) > longest {
		return ""
	}
	return "“" + asked + "”"
}

// rulesInAnswers reads what the person typed in answer to the agent's questions.
func (f *finder) rulesInAnswers(m message) (found []Moment) {
	for pair := range strings.SplitSeq("\n\n"+m.Text, "\n\nQ: ") {
		asked, answer, _ := strings.Cut(pair, "\nA: ")
		if strings.HasSuffix(answer, ")") { // the agent's own description of an option
			answer, _, _ = strings.Cut(answer, " (")
		}
		found = append(found, f.rulesIn(m, answer, occasion{subject: question(text.OneLine(asked))})...)
	}
	return found
}

var (
	// requestHeading is where a harness puts the person's words after a list of attachments.
	requestHeading = text.Pattern(`(?m)^#+ My request\b.*:$`)
	// document marks what was written beforehand: a specification, a command's template or a role for a program.
	document = text.Pattern(`(?m)^#{1,6} |\AYou are (?:an?|the) `)
	opener   = text.Pattern(`(?i)^(?:(?:ok|okay|no|nope|yes|also|and|but|btw|oh|hmm|wait|stop|please|actually|note|important|let's|make sure|nein|bitte|нет|пожалуйста)[,:.!]? +(?:[-–—] +)?)+|,? please[.!]*$`)
)

// typed returns the blocks of a prompt that the person wrote, and did not paste or quote.
func typed(prompt string) []block {
	const longest = 1500 // bytes; of more, only the first paragraph is sure to be theirs
	if at := requestHeading().FindStringIndex(prompt); at != nil {
		prompt = prompt[at[1]:]
	}
	if at := document().FindStringIndex(prompt); at != nil {
		prompt = prompt[:at[0]]
	}
	if len(prompt) > longest {
		prompt = text.FirstLine(prompt[:longest])
	}
	blocks := blocksOf(prompt, false)
	for i, b := range blocks {
		at := max(strings.Index(b.text+" ", ": "), strings.Index(b.text, "："))
		if at > 0 && cue.OfLesson(b.text[:at]).Has(cue.Quotes) {
			blocks[i].text = b.text[:at]
			return blocks[:i+1]
		}
	}
	return blocks
}

// rulesIn returns the rules in something that the person typed.
func (f *finder) rulesIn(m message, prompt string, o occasion) (found []Moment) {
	opens := true
	for _, b := range typed(prompt) {
		all := b.sentences()
		for i, s := range all {
			o.corrects = o.corrects || opens && s.has(cue.Objects)
			r := ruleAt(all, i)
			r.prominent = opens || o.corrects
			opens = false
			if moment, ok := r.moment(o); ok && !f.repeatsWhatWasRead(m, s.raw) {
				moment.Quote = s.raw
				found = append(found, moment)
			}
		}
	}
	return found
}

// A rule is a sentence of the person's that may be one, with what belongs to it.
type rule struct {
	sentence
	before    string // the statement that it leans on
	after     string // its reason, or what to do instead
	leans     bool
	reasoned  bool
	warns     bool // the reason is a harm, or how something behaves
	prominent bool // it opens the prompt, or the prompt is a correction
}

func ruleAt(all []sentence, i int) rule {
	r := rule{sentence: newSentence(opener().ReplaceAllString(all[i].text, ""))}
	order, reasoned := cue.Before(r.bare, cue.Reasons)
	r.reasoned, r.warns, r.leans = reasoned, r.has(cue.Harms|cue.Behaves), dangles(order)
	if i+1 < len(all) && all[i+1].statesFact() && (all[i+1].has(cue.Reasons|cue.Harms|cue.Behaves|cue.Limits) || remedy().MatchString(all[i+1].bare)) {
		r.after = " " + closed(all[i+1].text)
		r.reasoned, r.warns = true, r.warns || all[i+1].has(cue.Harms|cue.Behaves)
	}
	if r.leans && i > 0 && all[i-1].statesFact() && namesCode(all[i-1].text) && !all[i-1].leans() {
		r.before = closed(all[i-1].text) + " "
		r.reasoned, r.leans = true, false
	}
	return r
}

// moment judges a rule. "Don't", "always" and "never" in a prompt are nearly always
// about one task, so a rule is sure only if it says that it lasts, gives its reason,
// or is the point of the prompt.
func (r rule) moment(o occasion) (m Moment, ok bool) {
	const longest = 250
	if r.asks() || r.has(cue.Passing) || leadsIn(r.text) || utf8.RuneCountInString(r.text) > longest || r.leans && o.subject == "" {
		return m, false
	}
	m = Moment{Kind: Rule, Claim: r.text, Text: r.before + closed(r.text) + r.after}
	ours := ofUs().MatchString(r.bare)
	warned := r.reasoned && r.warns
	switch {
	case r.has(cue.Lasts), r.has(cue.Everywhere) && (r.has(cue.Always|cue.Forbids) || ours || uses().MatchString(r.bare)):
		m.Sure, m.Weight = true, 4
	case r.has(cue.Always):
		m.Sure, m.Weight = r.prominent || r.reasoned, 2
	case ours:
		m.Sure = warned || o.corrects
	case r.has(cue.Binds) && namesCode(subjectOf(r.sentence, cue.Binds)):
		m.Sure = warned || boundary().MatchString(r.bare)
	case r.has(cue.Forbids) && forbids().MatchString(r.bare) && (warned || namesCode(r.text)):
		m.Sure = warned
	default:
		return m, false
	}
	if r.reasoned {
		m.Weight++
	}
	if r.leans {
		m.Text = "About " + o.subject + ": " + m.Text
	}
	return m, utf8.RuneCountInString(m.Text) <= format.MaxContent
}

var (
	uses    = text.Pattern(`(?i)^(?:we're |we )?us(?:e|ing) `)
	ofUs    = text.Pattern(`(?i)^we (?:should |must )?(?:always|never) `)
	forbids = text.Pattern(`(?i)^(?:don['’]?t|do not|avoid|stop \w+ing|nicht|kein\w*)\b|^use .*, not |^[^[:ascii:]]`)
	remedy  = text.Pattern(`(?i)^(?:\w+ )?should be |^use |\binstead\b`)
	// boundary says what a part of the code may never do, and not what it is to do next.
	boundary   = text.Pattern(`(?i)\b(?:must|should) (?:never|have nothing|always .* (?:no|never|without) )|\bmust not |\bshould(?: not|n['’]t) (?:use|depend|import|call|know|touch|access) `)
	thisOrThat = text.Pattern(`(?i)\b(?:this|that)[ .!,]*$`)
	// frame holds the words of an order that say nothing of what it is about.
	frame = sync.OnceValue(func() text.Set { return words.Set("never always ever don't not now going forward remember again must") })
)

// dangles reports whether an order lacks its object: it has little more than a verb before a pronoun or its end.
func dangles(order string) bool {
	before, _ := cue.Before(order, cue.Points)
	told := slices.DeleteFunc(words.Of(before), func(w words.Word) bool { return frame()[w.Key()] })
	return len(told) < 2 || thisOrThat().MatchString(order)
}

// statesFact reports whether a sentence may stand beside a rule: it is short, lasts, and is no rule of its own.
func (s sentence) statesFact() bool {
	const longest = 200
	return !s.asks() && !s.has(cue.Passing|cue.Speaks|cue.Lasts|cue.Always) && !leadsIn(s.text) && len(s.text) <= longest
}

// repeatsWhatWasRead reports whether a sentence stood in a tool's output before the
// person sent it, so that they are likely to have copied it.
func (f *finder) repeatsWhatWasRead(m message, sentence string) bool {
	return slices.ContainsFunc(f.Events[:m.event], func(e transcript.Event) bool {
		return e.Status != transcript.Refused && !e.Talks() && strings.Contains(e.Output, sentence)
	})
}
