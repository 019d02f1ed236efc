package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/why"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/block"
)

type whyInput struct {
	Path  string `json:"path" jsonschema:"A file or a folder, or lines of a file: PATH:LINE or PATH:FIRST-LAST."`
	Limit int    `json:"limit,omitempty" jsonschema:"The most commits to explain, up to 20; 5 by default."`
}

func (s Server) why(ctx context.Context, store *gitstore.Store, in whyInput) (string, error) {
	if in.Limit < 0 || in.Limit > 20 {
		return "", errors.New("give a limit from 1 to 20, or none")
	}
	if err := index.MayTell(store, nil); err != nil {
		return "", err
	}
	target, err := why.Parse(in.Path)
	if err != nil {
		return "", err
	}
	paths, err := s.Paths(store, []string{target.Path})
	if err != nil {
		return "", err
	}
	target.Path = paths[0]
	ix, err := index.Open(ctx, store)
	if err != nil {
		return "", err
	}
	defer ix.Close()
	answer, err := why.Ask(ctx, store, ix, target, cmp.Or(in.Limit, 5))
	if err != nil {
		return "", err
	}
	var lines fields
	for _, c := range answer.Commits {
		lines.addCommit(c)
	}
	return reply(ix, block.Of(append(lines, answer.Notes()...))), nil
}

func (f *fields) addCommit(c why.Commit) {
	heading := fmt.Sprintf("- commit %.8s, %s, %s: %s", c.ID, c.Date, c.Author, c.Subject)
	if c.ID == "" {
		heading = "- not committed yet"
	}
	if len(c.Lines) > 0 {
		heading += " (" + why.Describe(c.Lines) + ")"
	}
	*f = append(*f, heading)
	for _, s := range c.Sessions {
		about := fmt.Sprintf("[%s] turn %d, %s%s", s.Session, s.Turn, s.Date, archive.Credit(s.Author))
		switch {
		case s.Turn == 0:
			about = fmt.Sprintf("[%s] %s", s.Session, s.Date)
		case s.Excerpt:
			about += ", an excerpt"
		}
		f.add("session", strings.TrimSuffix(about+"; "+s.Caveat(), "; "))
		if s.Turn == 0 {
			*f = append(*f, why.NoWords)
		}
		if s.Request != "" {
			f.add("asked", s.From(s.RequestTurn)+s.Request)
		}
		f.add("reason", s.From(s.ReasonTurn)+s.Reason)
	}
}
