package index

import (
	"slices"
	"strings"
	"sync"
)

// relatedWords are the words that programmers use for one another when they
// ask about a project. A word matches any other on its line, at a discount.
const relatedWords = `
format fmt style tidy prettify reformat
lint style clippy vet
build compile rebuild
typecheck type compile
test suite spec
fix autofix repair
generate regenerate codegen
config configuration settings
docs documentation document
repository repo
root top
directory folder dir
missing absent found installed
pr pull
flag option argument
change edit update modify touch
single one selected
duplicate copy pasted
delete remove
version release bump
flaky intermittent
timeout hang
dependency package
shell bash zsh script
css style stylesheet
subprocess exec spawn
spelling english language
`

var relatedTerms = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for line := range strings.Lines(relatedWords) {
		for a := range strings.FieldsSeq(line) {
			for b := range strings.FieldsSeq(line) {
				if a, b := stem(a), stem(b); a != b && !slices.Contains(related[a], b) {
					related[a] = append(related[a], b)
				}
			}
		}
	}
	return related
})
