package extract

import (
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonscan"
)

// textBlocks is message content: a string, or a list of blocks of which only
// the text matters.
type textBlocks []string

func (t *textBlocks) UnmarshalJSON(data []byte) error {
	*t = textsOf(data)
	return nil
}

// textsOf reads [textBlocks]. Content of any other shape holds no text.
func textsOf(content []byte) (texts []string) {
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
