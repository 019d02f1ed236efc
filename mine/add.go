package mine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ErrRejected means that a statement, or one much like it, was forgotten earlier.
var ErrRejected = errors.New("this was forgotten earlier")

// Add redacts and stores a person's statement and returns its id. If a finding
// already says the same, nothing is written and added is false. A rejected
// statement is refused with [ErrRejected] unless restore is set.
func Add(ctx context.Context, store *gitstore.Store, f format.Finding, restore bool) (id format.ID, added bool, err error) {
	f.Tags, f.Paths = slices.Clone(f.Tags), slices.Clone(f.Paths)
	fields := []*string{&f.Content, &f.Trigger, &f.Fix}
	for _, list := range [][]string{f.Tags, f.Paths} {
		for i := range list {
			fields = append(fields, &list[i])
		}
	}
	var secrets redact.Redactor
	for _, field := range fields {
		secrets.Learn(*field)
	}
	for _, field := range fields {
		*field = strings.TrimSpace(secrets.String(*field))
	}
	for _, field := range fields[1:] {
		if *field != text.Clip(*field, format.MaxContent) {
			return "", false, hint.With(fmt.Errorf("%q is over %d characters", text.Clip(*field, 30), format.MaxContent), "shorten it")
		}
	}
	f.Key, f.ID, f.Miner, f.Date = "", format.ContentID(f.Content), "person", format.DateOf(time.Now())
	if err := f.Validate(); err != nil {
		return "", false, hint.With(err, "give one self-contained statement of at most %d characters; split a longer one", format.MaxContent)
	}
	err = store.Update(ctx, func(change *gitstore.Change) (err error) {
		if f.ID, err = change.Identify(f.Content); err != nil {
			return err
		}
		if added = !change.Has(f.ID); !added {
			return nil
		}
		if change.Rejected(f.ID) && !restore {
			return hint.With(fmt.Errorf("%w, as %.8s", ErrRejected, f.ID), "to bring it back, add it again with --restore")
		}
		change.Message = fmt.Sprintf("Added a finding\n\n  %.8s  %s", f.ID, text.Clip(text.OneLine(f.Content), 110))
		return change.AddFinding(&f)
	})
	return f.ID, added && err == nil, err
}
