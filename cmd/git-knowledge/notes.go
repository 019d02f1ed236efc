package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

// waitingNotes says how many notes wait, or is "" if none does.
func waitingNotes(n int) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 note from agents' memory waits; it stays in this clone until you keep it in `git knowledge review`"
	}
	return text.Count(n, "note") + " from agents' memory wait; they stay in this clone until you keep them in `git knowledge review`"
}

func (p *printer) lineOnNotes(waiting int) {
	if waiting > 0 {
		p.line("%s.", p.wrap(waitingNotes(waiting), 0))
	}
}

// noteToEdit is a waiting note. Neither it nor its draft leaves the notebook's folder.
func noteToEdit(ctx context.Context, store *gitstore.Store, id format.ID) editable {
	return editable{
		id: id, drafts: notebook.Dir(store.Repo()),
		read: func() ([]byte, error) {
			f, err := index.Show(ctx, store, string(id))
			if err != nil {
				return nil, err
			}
			_, data, err := f.Encode()
			return data, err
		},
		write: func(_, after []byte) error {
			f, err := gitstore.ReadEdit(id, after)
			if err != nil {
				return err
			}
			return mine.EditNote(ctx, store, id, *f)
		},
	}
}
