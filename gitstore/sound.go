package gitstore

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Writers redact their texts, but then join, cut and reflow them, which can set a
// word beside the name of a secret. So each record is looked at once more, as it will be stored.

// ErrUnfit means that one record cannot be stored. The rest of its [Change] can.
var ErrUnfit = errors.New("cannot be stored")

var errSecret = errors.New("it holds what looks like a secret")

// scrub redacts the texts that hold a secret.
func scrub(texts ...*string) error {
	for _, s := range texts {
		if !redact.HasSecret(*s) {
			continue
		}
		*s = redact.String(*s)
		if redact.HasSecret(*s) {
			return errSecret
		}
	}
	return nil
}

func pointersTo(list []string) (texts []*string) {
	for i := range list {
		texts = append(texts, &list[i])
	}
	return texts
}

// soundFinding mends f, and returns its file if that has no fault.
func soundFinding(f *format.Finding) (path string, data []byte, err error) {
	// Redacted, a key would give another id, and a pattern would match other code.
	if redact.HasSecret(string(f.Key)) {
		f.Key = ""
	}
	if redact.HasSecret(f.Match) {
		f.Match, f.Globs = "", nil
	}
	texts := slices.Concat([]*string{&f.Content, &f.Trigger, &f.Fix, &f.Dir, (*string)(&f.Miner)}, pointersTo(f.Tags), pointersTo(f.Paths), pointersTo(f.Globs))
	for i := range f.Evidence {
		texts = append(texts, &f.Evidence[i].Session, &f.Evidence[i].At, &f.Evidence[i].Quote)
	}
	given := f.Content
	if err := scrub(texts...); err != nil {
		return "", nil, err
	}
	if f.Content != given {
		f.Content = text.Clip(f.Content, format.MaxContent)
	}
	path, data, err = f.Encode()
	if err != nil {
		return "", nil, err
	}
	if flaws := format.Check(path, data); len(flaws) > 0 {
		return "", nil, errors.New(redact.String(flaws[0].Message))
	}
	if slices.ContainsFunc(format.Texts(data), func(t format.Text) bool { return redact.HasSecret(t.Value) }) {
		return "", nil, errSecret
	}
	return path, data, nil
}

// mendSession is like soundFinding. Records are many and long, so their files are not read back.
func mendSession(s *format.Session) error {
	if redact.HasSecret(s.Name) || redact.HasSecret(s.Root) {
		return unfitSession(s, errSecret)
	}
	for _, t := range []*time.Time{&s.Started, &s.Ended} {
		*t = t.UTC()
		if !format.Datable(*t) {
			*t = time.Time{}
		}
	}
	texts := append(pointersTo(s.Files), &s.Model, &s.Branch, &s.Task)
	for i := range s.Tools {
		texts = append(texts, &s.Tools[i].Name)
	}
	for i := range s.Slices {
		texts = append(texts, &s.Slices[i].Content)
	}
	for i := range s.Observed {
		texts = append(texts, &s.Observed[i].At)
	}
	for i := range s.ModelRead {
		texts = append(texts, &s.ModelRead[i].From, &s.ModelRead[i].To)
	}
	if err := scrub(texts...); err != nil {
		return unfitSession(s, err)
	}
	return nil
}

func unfitSession(s *format.Session, cause error) error {
	return fmt.Errorf("session %s %w: %w", redact.String(s.Name), ErrUnfit, cause)
}
