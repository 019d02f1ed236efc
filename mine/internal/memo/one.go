package memo

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// onOneThing words a page that gives a rule or a fact, why it holds and how to
// apply it. Its opening says that best, unless it tells a story; then the description does.
func onOneThing(h head, items []*markdown.Item) []*draft {
	d := &draft{line: 1}
	lead, first := "", ""
	opening := slices.IndexFunc(items, func(item *markdown.Item) bool { return item.Role != markdown.Verbatim })
	if opening >= 0 && labelOf(items[opening].Text) == "" {
		lead, d.line = ruleLabel().ReplaceAllString(withList(items, opening), ""), items[opening].Line
		first = firstSentence(lead)
	}
	if isOfOneDay(h, first) || isPersonal(h.description) || isPersonal(first) && !aboutWork().MatchString(h.description) {
		return nil
	}
	tellsAStory := dated().MatchString(first) || h.sort == "feedback" && !directs().MatchString(first) && directs().MatchString(h.description)
	if standsAlone(first) && (!tellsAStory || !isClaim(h.description)) {
		d.addLasting(3, lead)
	}
	if d.parts == nil && isClaim(h.description) {
		d.add(h.description)
		d.quote = h.description
	}
	why, how := labelled(items, "why"), labelled(items, "how")
	if d.parts == nil && directs().MatchString(firstSentence(how)) && standsAlone(how) {
		d.addLasting(2, text.Sentence(how))
		d.quote, how = how, ""
	}
	if d.parts == nil {
		return nil
	}
	if reason := firstSentence(why); reason != "" && !story().MatchString(reason) && !isPersonal(reason) {
		d.add("Why: " + reason)
	}
	// How to apply it is worth its length if it names the command or the file.
	if step := firstSentence(how); strings.Contains(step, "`") && len(d.content()) < room*2/3 {
		d.addLasting(1, text.Sentence(step))
	}
	return []*draft{d}
}

// isOfOneDay reports whether a page is a plan, or the record of a piece of work that draws no lesson from it.
func isOfOneDay(h head, first string) bool {
	about := h.description + " " + strings.NewReplacer("_", " ", "-up", "-up", "-", " ").Replace(h.name)
	teaches := directs().MatchString(h.description) || breaks().MatchString(h.description)
	return isPassing(about) && !lasts().MatchString(first) || isPassing(first) || h.sort == "project" && report().MatchString(about) && !teaches
}

func firstSentence(s string) string { return append(sentencesOf(s), "")[0] }

// labelled returns the text of the part that has a label.
func labelled(items []*markdown.Item, label string) string {
	for i, item := range items {
		switch {
		case item.Role == markdown.Verbatim:
		case labelOf(item.Text) == label:
			_, rest, _ := strings.Cut(strings.Replace(withList(items, i), "：", ":", 1), ":")
			return strings.TrimSpace(rest)
		case labelOf(item.Heading()+":") == label:
			return withList(items, i)
		}
	}
	return ""
}

var partLabel = text.Pattern(`(?i)^(?:(why|reason)(?: it matters| this matters)?|(how) to apply)\s*[:：]`)

// labelOf returns "why" or "how" for a text that starts one of those parts.
func labelOf(s string) string {
	switch found := partLabel().FindStringSubmatch(s); {
	case found == nil:
		return ""
	case found[1] != "":
		return "why"
	}
	return "how"
}
