package index

import (
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/words"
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
missing absent installed
pr pull
review reviewer comment thread conversation
flag option argument
change edit update modify touch
single one selected only
skip ignore exclude only
duplicate copy repeated
delete remove
version release bump
flaky intermittent unreliable
timeout hang slow
dependency package library
shell bash zsh script
css style stylesheet
subprocess exec spawn process
spelling english language locale
api endpoint route backend server
frontend ui client
database db sql
auth login authentication
env environment variable
import require module
error exception failure
permission denied access
`

var relatedTerms = sync.OnceValue(func() map[string][]string {
	related := map[string][]string{}
	for line := range strings.Lines(relatedWords) {
		for a := range strings.FieldsSeq(line) {
			for b := range strings.FieldsSeq(line) {
				if a, b := words.Stem(a), words.Stem(b); a != b && !slices.Contains(related[a], b) {
					related[a] = append(related[a], b)
				}
			}
		}
	}
	return related
})

// vagueTerms say how a question is put, more than what it is about.
var vagueTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for word := range strings.FieldsSeq(`run use way right best proper get see find show need want work know else
		project code codebase everything thing part still quickly usually locally same because new after out`) {
		terms[words.Stem(word)] = true
	}
	return terms
})
