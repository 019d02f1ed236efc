package mine

import (
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// keep puts a session that was just read in the archive.
func (r *run) keep(s *extract.Session, m *mined, catalog *gitstore.Catalog) error {
	if r.dry || catalog.Rejected(format.SessionID(s.Name())) {
		return nil
	}
	c := conversationOf(s, m.record)
	if c.Started.IsZero() {
		var recorded bool
		c.Started, recorded = catalog.Ended(s.Name())
		if !recorded {
			c.Started = m.modified.UTC().Truncate(time.Second)
		}
		c.Ended = c.Started
	}
	return archive.Of(r.store.Repo()).Put(c)
}
