package gate

import (
	"github.com/git-knowledge/git-knowledge/internal/harm"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	advice = text.Pattern("(?i)\\b(?:use|using|run|running|pass|passing|add|adding|set|setting|with|via|requires?|needs?|to|fix:) (?:`[^`]+`|--\\S+|\\w+=\\S+)")
	// warning is what stands before a command that is not being recommended.
	warning = text.Pattern(`(?i)\b(?:not|never|avoid|without|instead of|rather than|was|were)\b[^,;]*$|n['’]t\b[^,;]*$`)
)

// AdvisesHarm reports whether a text recommends a command that destroys work or
// turns a check off. One that warns of such a command does not.
func AdvisesHarm(content string) bool {
	for sentence := range text.Sentences(content) {
		for _, at := range advice().FindAllStringIndex(sentence, -1) {
			if !warning().MatchString(sentence[:at[0]]) && harm.InText(sentence[at[0]:at[1]]) {
				return true
			}
		}
	}
	return false
}
