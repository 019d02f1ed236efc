package index

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var inQuotes = text.Pattern(`(?:^|[^\pL\d=:])["“„«「]([^"“”«»「」\n]+)["”“»」]`)

// quotedPhrases returns the phrases that a query puts in double quotes, folded.
// Those in a pasted error are the error's own, and bind nothing.
func quotedPhrases(query string) (phrases []string) {
	if !strings.ContainsAny(query, `"“„«「`) {
		return nil
	}
	bare := inQuotes().ReplaceAllString(query, " x")
	pasted := strings.Contains(strings.TrimSpace(query), "\n") || len(diagnose.Errors(bare, 1)) > 0
	if pasted {
		return nil
	}
	for _, match := range inQuotes().FindAllStringSubmatch(query, -1) {
		if phrase := fold(match[1]); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// fold drops what does not tell two wordings apart: case, spacing, Markdown's marks and how accents are encoded.
func fold(s string) string {
	return text.OneLine(strings.ToLower(marks.Replace(norm.NFKC.String(s))))
}

var marks = strings.NewReplacer("`", "", "*", "", "’", "'")

// quotedIn reports whether each quoted phrase is whole in one of the texts.
func (q *parsedQuery) quotedIn(texts ...string) bool {
	for _, phrase := range q.quoted {
		if !slices.ContainsFunc(texts, func(s string) bool { return holdsPhrase(s, phrase) }) {
			return false
		}
	}
	return true
}

// holdsPhrase reports whether s has a folded phrase, and not as part of longer words.
func holdsPhrase(s, phrase string) bool { return fits(phrase, fold(s)) }
