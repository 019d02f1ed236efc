package moment

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// rulesIn returns the rules in something that the person typed.
func (f *finder) rulesIn(m message, prompt string, o occasion) (found []Moment) {
	const greeting = 7 // characters
	opens := true
	for _, b := range typed(prompt) {
		all := b.sentences()
		for i, s := range all {
			o.corrects = o.corrects || opens && s.has(cue.Objects)
			prominent := opens || o.corrects
			opens = opens && !strings.Contains(s.text, " ") && utf8.RuneCountInString(s.text) <= greeting // "Thanks." and "No." open nothing
			if chore, ok := choreIn(s); ok && !f.repeatsWhatWasRead(m, s.raw) {
				found = append(found, chore)
			}
			r, ok := ruleAt(all, i)
			if !ok {
				continue
			}
			r.prominent = prominent
			if moment, ok := r.moment(o); ok && !f.repeatsWhatWasRead(m, s.raw) {
				moment.Quote = s.raw
				found = append(found, moment)
			}
		}
	}
	return found
}

// ruling are the cues of which a rule has at least one.
const ruling = cue.Lasts | cue.Always | cue.Habit | cue.Binds | cue.Forbids | cue.Everywhere | cue.Chooses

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

// ruleAt reports false for a sentence that has nothing of a rule.
func ruleAt(all []sentence, i int) (rule, bool) {
	r := rule{sentence: all[i]}
	if opening := opener().FindString(r.text); opening != "" {
		r.sentence = newSentence(r.text[len(opening):])
	}
	if !r.has(ruling) {
		return r, false
	}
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
	return r, true
}

// moment judges a rule. "Don't", "always" and "never" in a prompt are nearly always
// about one task, so a rule is sure only if it says that it lasts, gives its reason,
// or is the point of the prompt.
func (r rule) moment(o occasion) (m Moment, ok bool) {
	const longest, brief = 250, 6 // characters, and words
	if r.asks() || r.reports() || personal().MatchString(r.bare) || r.has(cue.Passing) || leadsIn(r.text) || utf8.RuneCountInString(r.text) > longest || r.leans && o.subject() == "" {
		return m, false
	}
	m = Moment{Kind: Rule, Claim: r.text, Text: r.before + closed(strings.TrimSuffix(strings.TrimRight(r.text, ".!"), " please")) + r.after}
	ours := ofUs().MatchString(r.bare)
	_, rest, _ := strings.Cut(r.bare, ", ")
	warned := r.reasoned && r.warns || cue.OfLesson(rest).Has(cue.Ruins)
	swap := swaps().FindStringSubmatch(r.text)
	switch {
	case r.has(cue.Lasts), r.has(cue.Everywhere) && (r.has(cue.Always|cue.Habit|cue.Forbids) || ours || uses().MatchString(r.bare)):
		m.Sure, m.Weight = true, 4
	case r.has(cue.Always):
		m.Sure, m.Weight = r.prominent || r.reasoned, 2
	case ours:
		m.Sure = warned || o.corrects
	case swap != nil && (warned || len(words.Of(r.text)) <= brief):
		stopsIt := slices.Contains(strings.Fields(o.command), swap[1])
		m.Sure = warned || stopsIt || r.has(cue.Habit)
	case r.has(cue.Habit) && (warned || !r.has(cue.Harms)):
		m.Sure = warned
	case r.has(cue.Binds) && namesCode(subjectOf(r.sentence, cue.Binds)):
		m.Sure = warned || boundary().MatchString(r.bare)
		m.Slight = !warned && !absolute().MatchString(r.bare)
	case r.has(cue.Forbids) && forbids().MatchString(r.bare) && (warned || namesCode(r.text)):
		m.Sure = warned
	default:
		return m, false
	}
	if r.reasoned {
		m.Weight++
	}
	if r.leans {
		m.Text = "About " + o.subject() + ": " + m.Text
	}
	return m, utf8.RuneCountInString(m.Text) <= format.MaxContent
}

var (
	opener  = text.Pattern(`(?i)^(?:(?:ok|okay|no|nope|yes|also|and|but|btw|oh|hmm|wait|stop|please|actually|note|important|let's|make sure|nein|bitte|нет|пожалуйста)[,:.!]? +(?:[-–—] +)?)+`)
	uses    = text.Pattern(`(?i)^(?:we're |we )?us(?:e|ing) `)
	ofUs    = text.Pattern(`(?i)^we (?:should |must )?(?:always|never) `)
	forbids = text.Pattern(`(?i)^(?:don['’]?t|do not|avoid|stop \w+ing|nicht|kein\w*)\b|^[^[:ascii:]]`)
	// swaps puts one thing in the place of another, which it captures.
	swaps = text.Pattern("(?i)^(?:we )?(?:use|run) .*(?:, not|, never| instead of| rather than) `?([\\w./-]*\\w)")
	// personal is how one person likes to be treated, which is no rule for their team.
	personal = text.Pattern(`(?i)\b(?:me|mir|mich)\b`)
	remedy   = text.Pattern(`(?i)^(?:\w+ )?should be |^use |\binstead\b`)
	// boundary says what a part of the code may never do, and not what it is to do next.
	boundary = text.Pattern(`(?i)\b(?:must|should) (?:never|have nothing|always .* (?:no|never|without) )|\bmust not |\bshould(?: not|n['’]t) (?:use|depend|import|call|know|touch|access) `)
	// absolute is more than the "should" with which people describe the change that they want.
	absolute   = text.Pattern(`(?i)\b(?:must|never)\b`)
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
