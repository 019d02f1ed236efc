package jsonval

import (
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonscan"
)

// Texts is message content: a string, or a list of blocks of which only
// the text matters.
type Texts []string

// UnmarshalJSON never fails.
func (t *Texts) UnmarshalJSON(data []byte) error {
	*t = TextsOf(data)
	return nil
}

// TextsOf reads [Texts]. Content of any other shape holds no text.
func TextsOf(content []byte) (texts []string) {
	s := jsonscan.New(content)
	if s.Peek() == '"' {
		return []string{s.Text()}
	}
	s.List(func() {
		s.Object(func(key []byte) {
			if string(key) == "text" && s.Peek() != 'n' {
				texts = append(texts, s.Text())
			}
		})
	})
	if s.End() != nil {
		return nil
	}
	return texts
}
