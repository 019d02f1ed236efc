package handover

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A sentence is a piece of a message's prose, without its markup.
type sentence struct {
	text    string
	heading bool
	item    bool // it is in a list
}

// leadsIn reports whether the sentence only makes sense with what follows.
func (s sentence) leadsIn() bool {
	return s.heading || strings.HasSuffix(s.text, ":") || strings.HasSuffix(s.text, "：")
}

func (s sentence) asks() bool {
	return strings.HasSuffix(s.text, "?") || strings.HasSuffix(s.text, "？")
}

var (
	link     = text.Pattern(`!?\[([^\]]*)\]\([^)]*\)`)
	bullet   = text.Pattern(`^(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\] )?`)
	headline = text.Pattern(`^(?:#{1,6} +|\*\*[^*.!?]+\*\*:?$)`)
	onlyCode = text.Pattern("^`[^`]+`$")
	// A table, a quotation, a rule, a tag on its own, or a directive to the agent's interface.
	noProse = text.Pattern(`^(?:[|>]|::|[-=*_─]{3}|</?[\w-]+[^>]*>$|\[Image\b[^\]]*\]$)`)
)

// sentencesOf returns the prose of a message, without its code, tables and what was forgotten.
func sentencesOf(message string) (all []sentence) {
	fenced := false
	for line := range strings.Lines(message) {
		line = strings.TrimSpace(line)
		fence := strings.HasPrefix(line, "```")
		fenced = fenced != (fence && strings.Count(line, "```") == 1)
		if line == "" {
			continue
		}
		drawn := strings.Contains(line, "─────") || noProse().MatchString(line)
		if fence || fenced || drawn {
			breakOff(all)
			continue
		}
		marker, heading := bullet().FindString(line), headline().MatchString(line)
		line = line[len(marker):]
		if heading {
			line = strings.TrimLeft(line, "# ")
		}
		if strings.Contains(line, "](") {
			line = link().ReplaceAllString(line, "$1")
		}
		labels := strings.HasPrefix(line, "**") || marker == "" && !awaited(all)
		line = strings.ReplaceAll(text.Unmarked(line), format.Withheld, "\n")
		if labels && onlyCode().MatchString(line) {
			line += ":" // a file's name above what was done to it
		}
		for piece := range text.Sentences(line) {
			if strings.ContainsFunc(piece, words.IsLetter) {
				all = append(all, sentence{text.OneLine(piece), heading, marker != ""})
			}
		}
	}
	return all
}

// awaited reports whether the last sentence leads in to the next.
func awaited(all []sentence) bool {
	return len(all) > 0 && strings.HasSuffix(all[len(all)-1].text, ":")
}

// breakOff keeps a sentence that leads in to code or a table from running on into what follows that.
func breakOff(all []sentence) {
	if awaited(all) {
		last := &all[len(all)-1]
		last.text = strings.TrimSuffix(last.text, ":") + " …"
	}
}

// opening joins the first sentences until they say something, with the list that they lead in to.
func opening(all []sentence, enough int) string {
	said := ""
	for i, s := range all {
		if len(said) > enough/2 && strings.HasSuffix(s.text, "…") && !all[i-1].leadsIn() {
			break
		}
		inList := i > 0 && s.item && all[i-1].item
		complete := i > 0 && !all[i-1].leadsIn() && len(said) >= enough
		listGoesOn := inList && len(said) <= longest/2
		if complete && !listGoesOn || len(said) > longest {
			break
		}
		said = join(said, s.text)
	}
	return text.Clip(said, longest)
}

// join marks the seam where the first text has no punctuation of its own, as a list's item.
func join(first, second string) string {
	last, _ := utf8.DecodeLastRuneInString(first)
	switch {
	case first == "":
		return second
	case strings.ContainsRune(".!?:;,…。！？：", last):
		return first + " " + second
	}
	return first + "; " + second
}

// Some names the first few of a list, and counts the rest.
func Some(names []string) string {
	const most = 3
	if len(names) <= most+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
