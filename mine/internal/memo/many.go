package memo

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// onManyThings words a page of headings and lists. Each item is a statement,
// with those that go on from it.
func onManyThings(items []*markdown.Item) (drafts []*draft) {
	var last *draft // the one that the next item may go on from
	var lastItem *markdown.Item
	for i, item := range items {
		gathered := lastItem != nil && lastItem.LeadsIn() && isBelow(item, lastItem) && last != nil
		if item.Role == markdown.Verbatim || item.Text == "" || gathered {
			continue
		}
		sameSection := lastItem != nil && slices.Equal(item.Headings, lastItem.Headings)
		explains := sameSection && isBelow(item, lastItem) && lastItem.Role == markdown.Bullet && !lastItem.LeadsIn()
		if explains || sameSection && goesOn().MatchString(item.Text) {
			if last != nil {
				last.addLasting(2, withList(items, i))
			}
			continue
		}
		last, lastItem = draftOf(items, i), item
		if last != nil {
			drafts = append(drafts, last)
		}
	}
	return slices.DeleteFunc(drafts, func(d *draft) bool { return !d.isWorthKeeping() })
}

// draftOf returns nil for an item that starts no statement.
func draftOf(items []*markdown.Item, i int) *draft {
	item := items[i]
	skipped := func(heading string) bool {
		return passingHeading().MatchString(heading) || personalHeading().MatchString(heading) && !strings.Contains(item.Text, "`") && !aboutWork().MatchString(item.Text)
	}
	// A list of rules is worth more one by one, each with its lead-in.
	listsRules := item.Leads && item.LeadsIn() && (item.Role == markdown.Paragraph || len(strings.Fields(item.Text)) <= 2)
	if slices.ContainsFunc(item.Headings, skipped) || pointer().MatchString(item.Text) || listsRules {
		return nil
	}
	said := withList(items, i)
	if !item.LeadsIn() {
		said = item.Statement()
	}
	if said == "" || !standsAlone(said) {
		return nil
	}
	d := &draft{heading: item.Heading(), line: item.Line}
	if topic := topicOf(item); topic != "" && !strings.Contains(strings.ToLower(said), strings.ToLower(topic)) {
		said = topic + ": " + said
	}
	d.addLasting(4, said)
	if d.parts == nil {
		return nil
	}
	return d
}

var dateRemark = text.Pattern(`\s*[(\[][^()\[\]]*(?:20\d\d|IMPORTANT|CRITICAL)[^()\[\]]*[)\]]|^\PL+|:$`)

// topicOf returns an item's heading if that says what it is about, and not only what sort of note it is.
func topicOf(item *markdown.Item) string {
	topic := dateRemark().ReplaceAllString(item.Heading(), "")
	if strings.TrimSpace(genericWords().ReplaceAllString(topic, "")) == "" || strings.Contains(strings.ToLower(topic), "memory") && len(item.Headings) == 1 {
		return ""
	}
	return topic
}

// isWorthKeeping leaves out the map of the code, which a look at it gives.
func (d *draft) isWorthKeeping() bool {
	const fewestWords, fewestBytes = 4, 20
	content := d.content()
	prose := text.CodeSpan().ReplaceAllString(content, "it")
	tells := cue.Of(prose).Has(cue.Explains|cue.Directs|cue.Forbids|cue.Denies|cue.Reverses) || directs().MatchString(prose) || breaks().MatchString(prose)
	spaced := strings.Contains(content, " ")
	switch {
	case len(content) < fewestBytes || spaced && len(strings.Fields(content)) < fewestWords:
		return false
	case tells:
		return true
	}
	return !mapHeading().MatchString(d.heading) && !entry().MatchString(prose)
}
