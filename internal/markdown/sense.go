package markdown

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

const denial = `\b(?:never|not|no|cannot|\w+n['’]t|don['’]?ts?|avoid\w*|refrain|stop|nicht|nie|niemals|kein\w*|vermeide\w*|jamais|pas|nunca|evita\w*)\b|` +
	`(?:^|\PL)(?:не|нельзя|никогда|избега)|不要|不得|不可|避免|しない|いけない`

var (
	denies = text.Pattern(`(?i)` + denial)
	// condemns matches a label under which the items are what not to do.
	condemns = text.Pattern(`(?i)` + denial + `|\b(?:forbid\w*|prohibit\w*|banned|disallowed|discouraged|deprecated|obsolete|unsupported|off[- ]limits|out of scope|non-goals?|` +
		`anti[- ]?patterns?|bad|wrong|incorrect|mistakes|red flags|smells|rejected|verbot\w*|interdit\w*|prohibido)\b|запрещ|禁止|严禁|❌|🚫|⛔|✗|✘`)
	commends = text.Pattern(`(?i)^\PL*(?:do|do['’]?s|always|good|correct|right|prefer\w*|instead|allowed|recommended|required|must|best practices)(?: this| instead| these)*\PL*$|✅|✓|✔`)
	bothWays = text.Pattern(`(?i)\b(?:do['’]?s?|always|good|right)\s*(?:and|&|/|or|vs\.?)\s*(?:don|do not|never|bad|wrong)`)
	limits   = text.Pattern(`(?i)^\PL*(?:before|after|when|whenever|if|unless|only|while|during|on|ask)\b|\bonly\PL*$`)
	// pointsOn matches a line that is only the start of those below it, though it has no colon.
	pointsOn = text.Pattern(`(?i)\b(?:the following|these|below|things)\b|^\PL*(?:(?:you|we|must|should|please|do|not|never|ever|don['’]?ts?|avoid|forbidden|always)\PL*)+$|(?:\.\.\.|…)$`)
)

// LeadsIn reports whether an item is only the start of the bullets below it.
func (it *Item) LeadsIn() bool {
	ending := strings.TrimRight(it.Text, "*_")
	return strings.HasSuffix(ending, ":") || strings.HasSuffix(ending, "：") || it.Leads && pointsOn().MatchString(it.lastSentence())
}

func (it *Item) lastSentence() (last string) {
	for last = range text.Sentences(it.Text) {
	}
	return last
}

// Statement returns an item's text after the words above it that change its
// sense, as they stand: a lead-in, or a heading that forbids or sets a condition.
func (it *Item) Statement() string {
	labels := it.labels()
	// Under a bare "Never", an item that says never itself would be denied twice.
	if opening := strings.Fields(it.Text); denies().MatchString(strings.Join(opening[:min(3, len(opening))], " ")) {
		labels = slices.DeleteFunc(labels, onlyCondemns)
	}
	var s strings.Builder
	for _, label := range labels {
		s.WriteString(strings.TrimRight(strings.Trim(label, "*_"), ":：.…!*_ ") + ": ")
	}
	return s.String() + it.Text
}

// Condemned reports whether what stands above an item makes it something not to do.
func (it *Item) Condemned() bool { return slices.ContainsFunc(it.labels(), onlyCondemns) }

var framing = text.Pattern(`(?i)\b(?:you|we|must|should|please|ever|do|use|run|what|to|things|any|all|of|the|these|this|following|below|common|strictly|` +
	`absolutely|allowed|practices?|patterns?|examples?|actions?|commands?|rules?|list|under|circumstances|are|is|and)\b|事项|\PL`)

// onlyCondemns tells "Things to avoid" from "Do not forget" and "Bad input".
func onlyCondemns(label string) bool {
	return condemns().MatchString(label) && framing().ReplaceAllString(condemns().ReplaceAllString(label, " "), "") == ""
}

// labels returns the lead-ins and headings that bear on an item, the outermost first.
func (it *Item) labels() (labels []string) {
	settled := false // a nearer label has said whether to do it or not
	for lead := it.Lead; lead != nil && lead.LeadsIn(); lead = lead.Lead {
		label := lead.Text
		if lead.Role == Paragraph {
			label = lead.lastSentence()
		}
		labels = append(labels, label)
		settled = settled || commends().MatchString(label) || onlyCondemns(label)
	}
	explains := it.Lead != nil && it.Lead.Role == Bullet && !it.Lead.LeadsIn()
	settled = settled || explains || commends().MatchString(strings.SplitN(it.Text, ":", 2)[0])
	for i, heading := range slices.Backward(it.Headings) {
		nearest := i == len(it.Headings)-1
		switch {
		case bothWays().MatchString(heading) || commends().MatchString(heading):
			settled = true
		case condemns().MatchString(heading) && !settled && (nearest || onlyCondemns(heading)):
			labels = append(labels, heading)
			settled = true
		case nearest && limits().MatchString(heading):
			labels = append(labels, heading)
		}
	}
	slices.Reverse(labels)
	return labels
}
