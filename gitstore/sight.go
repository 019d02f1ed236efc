package gitstore

import (
	"context"
	"errors"
	"strings"
)

// Sight says how well a clone knows the remote's knowledge without a [Store.Pull].
type Sight int

// The sights.
const (
	Clear   Sight = iota // git's own fetches bring it, or there is no remote
	Dated                // an earlier pull brought it, and git's fetches do not
	Unknown              // there is none here, and git may never have fetched every branch
	Blind                // the clone is single-branch, shallow or partial, and does not have it
)

// Sight tells whether the ref can be taken for the team's, as of git's last fetch.
func (s *Store) Sight(ctx context.Context) Sight {
	if s.checkRemote() != nil {
		return Clear
	}
	s.Refresh(ctx)
	remote, _ := s.resolve(s.tracking(s.ref))
	tip, _ := s.resolve(s.ref)
	head, _ := s.resolve(s.tracking("refs/heads/HEAD")) // a clone has one
	narrow := !s.gitFetches() || s.shallow(ctx)
	switch {
	case errors.Is(s.unmerged, errIncomplete), narrow && remote == "":
		return Blind
	case narrow:
		return Dated
	case remote+tip+head == "":
		return Unknown
	}
	return Clear
}

// CatchUp fetches the remote's knowledge, and merges it as [Store.Refresh] does.
func (s *Store) CatchUp(ctx context.Context) error {
	_, err := s.fetch(ctx)
	if err == nil {
		s.Refresh(ctx)
	}
	return err
}

// gitFetches reports whether a plain `git fetch` brings the remote's ref.
func (s *Store) gitFetches() (fetches bool) {
	for _, refspec := range s.repo.ConfigAll("remote." + s.Remote() + ".fetch") {
		source, _, _ := strings.Cut(strings.TrimLeft(refspec, "+^"), ":")
		start, end, isPattern := strings.Cut(source, "*")
		fits := source == s.ref || isPattern && strings.HasPrefix(s.ref, start) && strings.HasSuffix(s.ref, end)
		if fits && strings.HasPrefix(refspec, "^") {
			return false
		}
		fetches = fetches || fits
	}
	return fetches
}

func (s *Store) shallow(ctx context.Context) bool {
	answer, _ := s.repo.Run(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}
