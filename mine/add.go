package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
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

// Add redacts and stores a statement and returns its id. It is a person's unless
// Miner says otherwise, and the ids that it supersedes or contradicts may be
// prefixes. If a finding already says the same, nothing is written and added is
// false, unless that is an agent's unverified note, whose place a person's word takes.
// A rejected statement is refused with [ErrRejected] unless restore is set.
func Add(ctx context.Context, store *gitstore.Store, f format.Finding, restore bool) (id format.ID, added bool, err error) {
	f.Key, f.ID = "", ""
	f.Miner = cmp.Or(f.Miner, format.PersonMiner)
	f.Date = format.DateOf(time.Now())
	f, err = cleaned(f)
	if err != nil {
		return "", false, err
	}
	err = store.Update(ctx, func(change *gitstore.Change) (err error) {
		f.ID, err = change.Identify(f.Content)
		if err != nil {
			return err
		}
		known, absent := change.Finding(f.ID)
		takesOver := absent == nil && f.Miner == format.PersonMiner && known.AwaitsPerson() && len(known.Evidence) == 0
		added = !change.Has(f.ID) || takesOver
		if !added {
			return nil
		}
		if change.Rejected(f.ID) && !restore {
			return hint.With(fmt.Errorf("%w, as %.8s", ErrRejected, f.ID), "to bring it back, add it again with --restore")
		}
		for _, ids := range []*[]format.ID{&f.Supersedes, &f.Contradicts} {
			*ids, err = resolveAll(change.Catalog, *ids)
			if err != nil {
				return err
			}
		}
		change.Message = "Added a finding\n" + quoteLine(&f)
		if takesOver {
			return change.Revise(&f)
		}
		return change.AddFinding(&f)
	})
	return f.ID, added && err == nil, err
}

// quoteLine is the one form in which a commit message may quote a finding.
func quoteLine(f *format.Finding) string {
	return fmt.Sprintf("\n  %.8s  %s", f.ID, text.Clip(text.OneLine(f.Content), 110))
}

func resolveAll(catalog *gitstore.Catalog, prefixes []format.ID) (ids []format.ID, err error) {
	for _, prefix := range prefixes {
		id, err := catalog.Resolve(string(prefix))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// cleaned returns a finding from outside as it may be stored: redacted, within
// the limits, and with an id.
func cleaned(f format.Finding) (format.Finding, error) {
	const mostItems = 50
	f.Tags = slices.Clone(f.Tags)
	f.Paths = slices.Clone(f.Paths)
	f.Globs = slices.Clone(f.Globs)
	f.Evidence = slices.Clone(f.Evidence)
	fields := []*string{&f.Content, (*string)(&f.Key), &f.Trigger, &f.Fix, &f.Dir, (*string)(&f.Miner)}
	for _, list := range [][]string{f.Tags, f.Paths, f.Globs} {
		if len(list) > mostItems {
			return f, hint.With(fmt.Errorf("%d tags, paths or globs are too many; the limit is %d", len(list), mostItems), "name a folder, or split the finding")
		}
		for i := range list {
			fields = append(fields, &list[i])
		}
	}
	for i := range f.Evidence {
		fields = append(fields, &f.Evidence[i].Session, &f.Evidence[i].At, &f.Evidence[i].Quote)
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
			return f, hint.With(fmt.Errorf("%q is over %d characters", text.Clip(*field, 30), format.MaxContent), "shorten it")
		}
	}
	if err := checkMatch(f.Match, &secrets); err != nil {
		return f, err
	}
	f.ID = cmp.Or(f.ID, f.ClaimID())
	if err := f.Validate(); err != nil {
		return f, hint.With(err, "give one self-contained statement of at most %d characters; split a longer one", format.MaxContent)
	}
	return f, nil
}

// checkMatch refuses a pattern with a secret, as redacting it would change what it matches.
func checkMatch(match string, secrets *redact.Redactor) error {
	pattern, err := regexp.Compile(match)
	switch {
	case match == "":
	case err != nil:
		return hint.With(fmt.Errorf("match is not an RE2 pattern: %w", err), `put \ before any of ( ) [ { . * + ? that stands for itself; RE2 has no lookahead`)
	case pattern.MatchString("") && pattern.MatchString("any line"):
		return hint.With(fmt.Errorf("match %q fits every line", match), "give a pattern for the offending code")
	case secrets.String(match) != match:
		return hint.With(errors.New("match holds what looks like a secret, an address or a home directory"), "match its shape instead, as in token_[0-9a-f]+")
	}
	return nil
}
