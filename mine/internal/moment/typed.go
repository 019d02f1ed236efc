package moment

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	// requestHeading is where a harness puts the person's words after a list of attachments.
	requestHeading = text.Pattern(`(?m)^#+ My request\b.*:$`)
	// document marks what was written beforehand: a specification, a command's template or a role for a program.
	document = text.Pattern(`(?m)^#{1,6} |\AYou are (?:an?|the) `)
	// enclosed is a text between tags, or indented as code is.
	enclosed = text.Pattern(`(?s)<[a-z][\w-]*(?: [^<>]*)?>.*</[\w-]+>|(?m:^(?: {4}|\t)[^\n]*$)`)
	showing  = text.Pattern(`(?i)\b(?:this|these|following|below)\b`)
	ownRules = text.Pattern(`(?i)\b(?:rule|convention|policy)`)
)

// typed returns the blocks of a prompt that the person wrote, and did not paste or quote.
func typed(prompt string) []block {
	const longest = 1500 // bytes; of more, only the first line is sure to be theirs
	if at := requestHeading().FindStringIndex(prompt); at != nil {
		prompt = prompt[at[1]:]
	}
	if len(prompt) > longest {
		prompt = text.FirstLine(text.Clip(prompt, longest))
	}
	if at := document().FindStringIndex(prompt); at != nil {
		prompt = prompt[:at[0]]
	}
	blocks := blocksOf(enclosed().ReplaceAllString(prompt, "\n"), false)
	for i, b := range blocks {
		lead, _, colon := strings.Cut(strings.ReplaceAll(b.text+" ", "：", ": "), ": ")
		announces := colon && !ownRules().MatchString(lead) || !colon && showing().MatchString(lead)
		if announces && cue.OfLesson(lead).Has(cue.Quotes) {
			blocks[i].text = lead
			return blocks[:i+1]
		}
	}
	return blocks
}

// hearsay reports what somebody else has ordered.
var hearsay = text.Pattern(`(?i)\b(?:says|said|wrote|writes|claims|suggests|tells|told|according to|schreibt|sagt|laut)\b|пишет|говорит|写道|说`)

// reports reports whether a sentence gives another's words.
func (s sentence) reports() bool {
	before, _ := cue.Before(s.bare, cue.Lasts|cue.Always|cue.Habit|cue.Binds)
	return hearsay().MatchString(before) && !strings.HasPrefix(before, "I ")
}

// repeatsWhatWasRead reports whether a sentence stood in a tool's output before the
// person sent it, so that they are likely to have copied it.
func (f *finder) repeatsWhatWasRead(m message, sentence string) bool {
	return slices.ContainsFunc(f.Events[:m.event], func(e transcript.Event) bool {
		return e.Status != transcript.Refused && !e.Talks() && strings.Contains(e.Output, sentence)
	})
}
