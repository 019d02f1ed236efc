package excerpt

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// A message is something that the person or the main agent said, in paragraphs.
type message struct {
	*condense.Entry
	paragraphs []paragraph
}

// A paragraph is short enough to be a line of its own.
type paragraph struct {
	*line
	cues    cue.Cue // of all its sentences
	heading string  // the nearest above it
}

var labels = map[archive.Role]string{
	archive.Prompt: "USER:", archive.Choice: "CHOICE:", archive.Plan: "PLAN:",
	archive.Remark: "AGENT:", archive.Answer: "AGENT:", archive.Commit: "COMMIT:",
}

func (m *message) byAgent() bool { return m.Role == archive.Remark || m.Role == archive.Answer }

// messages returns those of the open events.
func (x *Excerpt) messages() (talk []*message) {
	for event, said := range x.session.Said() {
		if labels[said.Role] == "" || !x.open(event) {
			continue
		}
		m := &message{Entry: &condense.Entry{Index: event, Role: said.Role, Said: condense.Clean(x.session, said.Text)}}
		m.split()
		if len(m.paragraphs) > 0 {
			talk = append(talk, m)
		}
	}
	return talk
}

// paragraphBytes is the size at which a paragraph is cut, after a sentence.
const paragraphBytes = 420

var (
	listItem = text.Pattern(`^(?:[-*•]|\d+[.)]) `)
	title    = text.Pattern(`^#{1,6} |^\*\*[^*]{1,60}\*\*:?$`)
	trailer  = text.Pattern(`^(?i:co-authored-by|signed-off-by|[\w-]+-(?:checkpoint|id)): `)
)

// split leaves out code and tables. A list goes with the line that leads to it, as far as there is room.
func (m *message) split() {
	var heading, prose string
	flush := func() {
		m.addProse(heading, prose)
		prose = ""
	}
	fenced := false
	for row := range strings.Lines(m.Said) {
		row = strings.TrimSpace(row)
		leads := strings.HasSuffix(prose, ":")
		switch {
		case strings.HasPrefix(row, "```"):
			fenced = !fenced
		case fenced, strings.HasPrefix(row, "|"), trailer().MatchString(row):
		case title().MatchString(row) && m.Role != archive.Prompt:
			flush()
			heading = strings.Trim(row, "#* ")
		case row == "":
			const subject = 100 // bytes of a line that says little without the next
			if !leads && len(prose) > subject {
				flush()
			}
		case listItem().MatchString(row) && !leads && len(prose)+len(row) > paragraphBytes/2:
			flush()
			prose = row
		case prose == "":
			prose = row
		default:
			prose += "\n" + row
		}
	}
	flush()
}

func (m *message) addProse(heading, prose string) {
	var held string
	flush := func() {
		if held = text.OneLine(strings.ReplaceAll(held, "**", "")); held != "" {
			p := paragraph{line: &line{entry: m.Entry, place: len(m.paragraphs), label: labels[m.Role], text: held}, heading: heading}
			for sentence := range text.Sentences(held) {
				p.cues |= cue.OfLesson(strings.TrimLeft(sentence, "-• "))
			}
			m.paragraphs = append(m.paragraphs, p)
		}
		held = ""
	}
	for sentence := range text.Sentences(text.OneLine(prose)) {
		if len(held) > paragraphBytes/2 && len(held)+len(sentence) > paragraphBytes {
			flush()
		}
		held += sentence
	}
	flush()
}

// holding returns the line that has the start of some words, or nil.
func (m *message) holding(words string) *line {
	const start = 40
	words = strings.TrimSuffix(text.Clip(text.OneLine(strings.ReplaceAll(words, "**", "")), start), "…")
	if i := slices.IndexFunc(m.paragraphs, func(p paragraph) bool { return strings.Contains(p.text, words) }); i >= 0 {
		return m.paragraphs[i].line
	}
	return nil
}
