package gitstore

import (
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// SharesExcerpts reports whether records are to hold the starts of prompts and
// answers, as they do only if knowledge.slices is set.
func (s *Store) SharesExcerpts() (bool, error) { return s.repo.ConfigBool("knowledge.slices", false) }

// addExcerpts gives a record without words those that the archive has of it, for showing.
func (c *Catalog) addExcerpts(s *format.Session, forgotten *format.Phrases) {
	if s.HasExcerpts() {
		return
	}
	conversation, _ := archive.Of(c.store.repo).Read(s.Name) // the index names a damaged file
	if conversation == nil {
		return
	}
	var turns []format.Gist
	for _, t := range conversation.Turns {
		turns = append(turns, format.Gist{Turn: t.Number, Prompt: t.Request(), Pattern: t.Steps, Result: t.Answer()})
	}
	s.AddExcerpts(turns, func(raw string, limit int) string {
		// The cut may fall within a forgotten claim, which is known only whole.
		start := text.Clip(raw, limit+2*format.MaxContent)
		return text.Clip(text.OneLine(forgotten.Withhold(start)), limit)
	})
}

// withholdExcerpts moves a record's words to the archive, unless they are to be shared.
// It does so whatever knowledge.archive says, as they may be all that is left.
func (c *Change) withholdExcerpts(s *format.Session) error {
	share, err := c.store.SharesExcerpts()
	if err != nil || share || !s.HasExcerpts() {
		return err
	}
	if err := archive.Of(c.store.repo).Put(archive.FromRecord(c.withNames(s))); err != nil {
		return err
	}
	s.DropExcerpts()
	return nil
}
