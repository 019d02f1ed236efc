package memo

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A draft is a statement as it is put together, from its most needed part on.
type draft struct {
	parts   []string
	heading string
	line    int
	quote   string // if it is not from that line
}

// room is in bytes, and leaves some for a person's edit.
const room = 460

func (d *draft) content() string { return strings.Join(d.parts, " ") }

// add adds a sentence if it fits.
func (d *draft) add(sentence string) (fits bool) {
	sentence = closed(tidy(sentence))
	fits = sentence != "" && len([]rune(d.content()+sentence)) < room
	if fits {
		d.parts = append(d.parts, sentence)
	}
	return fits
}

// addLasting adds at most so many of a text's sentences. It stops at one that
// does not fit, or is about one day or about the person.
func (d *draft) addLasting(most int, s string) {
	for i, sentence := range sentencesOf(s) {
		if i == most || isPassing(sentence) || isPersonal(sentence) || !d.add(sentence) {
			return
		}
	}
}

// sentencesOf joins again what [text.Sentences] cuts for its length, or inside a quotation or brackets.
func sentencesOf(s string) (sentences []string) {
	open := false
	for piece := range text.Sentences(s) {
		if open {
			sentences[len(sentences)-1] += piece
		} else {
			sentences = append(sentences, piece)
		}
		last := sentences[len(sentences)-1]
		unpaired := strings.Count(last, "`")%2+strings.Count(last, `"`)%2 > 0 || strings.Count(last, "(") > strings.Count(last, ")")
		open = unpaired || !ending().MatchString(last)
	}
	return sentences
}

var (
	ending    = text.Pattern(`[.!?。！？]["'”)*_]*\s*$`)
	crossLink = text.Pattern(`(?i)[;,(—]? *\(?(?:see(?: also)?|related|cf\.?):? (?:\[\[[^\]]+\]\](?:,| and)? *)+\)?`)
	wikiMarks = strings.NewReplacer("[[", "", "]]", "")
)

// tidy drops what points at the agent's other pages.
func tidy(s string) string {
	if strings.Contains(s, "[[") && !strings.Contains(s, "[[ ") {
		s = wikiMarks.Replace(crossLink().ReplaceAllString(s, ""))
	}
	return strings.TrimSpace(text.Unmarked(s))
}

// closed gives a sentence its full stop.
func closed(s string) string {
	s = strings.TrimRight(s, ":;, ")
	if strings.Trim(s, ".") == "" {
		return ""
	}
	if !ending().MatchString(s) {
		s += "."
	}
	return s
}

// withList returns an item that ends in a colon with what follows it: its
// bullets or its code, or only how each bullet starts if they are long. It
// returns "" if even that is too long.
func withList(items []*markdown.Item, i int) string {
	lead := items[i]
	if !lead.LeadsIn() {
		return lead.Text
	}
	var whole, starts []string
	for _, item := range items[i+1:] {
		isCode := item.Role == markdown.Verbatim && !lead.Leads && !strings.HasPrefix(item.Text, "|")
		if !isCode && !isBelow(item, lead) {
			break
		}
		if isCode && item.Text != "" && !strings.HasPrefix(item.Text, "#") {
			whole, starts = append(whole, text.Code(item.Text)), append(starts, text.Code(item.Text))
		} else if item.Lead == lead {
			whole, starts = append(whole, strings.TrimRight(item.Text, ".;,:")), append(starts, bulletStart().Split(item.Text, 2)[0])
		}
	}
	for _, joined := range []string{strings.Join(whole, "; "), strings.Join(starts, "; ")} {
		if s := lead.Text + " " + joined; joined != "" && len([]rune(s)) < room-60 {
			return s
		}
	}
	return ""
}

var bulletStart = text.Pattern(` [—–-] | \(|[:.] |\.$`)

func isBelow(item, lead *markdown.Item) bool {
	for above := item.Lead; above != nil; above = above.Lead {
		if above == lead {
			return true
		}
	}
	return false
}
