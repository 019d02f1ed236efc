package moment

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	deliveries = []string{"commit", "push", "merge", "release", "deploy"}
	delivery   = `(` + strings.Join(deliveries, "|") + `)(?: (?:this|it|that|everything|(?:the|your) changes))?`
)

const (
	upkeep = `((?:update|bump|regenerate|rebuild|sync|document|format)(?: [\w./-]*\w){1,3}?)`
	joint  = `,? (?:and|then|and then|but)(?: also)? `
)

var (
	choreAfter  = text.Pattern(`\b` + delivery + joint + upkeep + `(?:$|[,.!]| (?:too|as well|please|when|and|before|first)\b)`)
	choreBefore = text.Pattern(`\b` + upkeep + joint + delivery + `(?:$|[,.!])`)
	// spelling is what differs from one request for a chore to the next.
	spelling = strings.NewReplacer("@", "", "`", "", ".md", "", " the ", " ")
	// workInHand is no part of the project.
	workInHand = text.Pattern(`\b(?:prs?|pull|branch|issue|ticket|plan|description|this|that|main|master)\b`)
)

// choreIn returns the upkeep that a sentence asks for along with a delivery, as in "bump the version and push".
// An agent that has to be told so again and again does not know that it is part of the job.
func choreIn(s sentence) (Moment, bool) {
	const longest = 120 // bytes
	if len(s.text) > longest || s.has(cue.Denies|cue.Lasts|cue.Always) {
		return Moment{}, false
	}
	said := strings.ToLower(s.text)
	if !text.ContainsAny(said, deliveries...) {
		return Moment{}, false
	}
	said = spelling.Replace(said)
	var occasion, chore string
	if found := choreAfter().FindStringSubmatch(said); found != nil {
		occasion, chore = found[1], found[2]
	} else if found := choreBefore().FindStringSubmatch(said); found != nil {
		chore, occasion = found[1], found[2]
	}
	if chore == "" || workInHand().MatchString(chore) || cue.OfLesson(chore).Has(cue.Points|cue.Speaks) {
		return Moment{}, false
	}
	return Moment{Kind: Rule, Text: "Expected with a " + occasion + ": " + chore + ".", Claim: s.text, Quote: s.raw, Chore: true}, true
}
