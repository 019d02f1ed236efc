package index

import (
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/words"
)

// vagueTerms say how a question is put, more than what it is about.
var vagueTerms = sync.OnceValue(func() map[string]bool {
	terms := map[string]bool{}
	for word := range strings.FieldsSeq(`run use way right best proper get see find show need want work know else
		project code codebase everything thing part still quickly usually locally same because new after out
		add create implement bring back stop again ever`) {
		terms[words.Stem(word)] = true
	}
	return terms
})
