package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// urls returns where git fetches a remote from, and where it pushes to.
func (s *Store) urls(ctx context.Context, remote string) (fetch string, push []string) {
	fetch, _ = s.repo.Run(ctx, "remote", "get-url", remote) // the push says what is wrong with the remote
	all, _ := s.repo.Run(ctx, "remote", "get-url", "--push", "--all", remote)
	return fetch, strings.Split(all, "\n")
}

// askFor returns the commit that a remote or a URL has for a ref just now, or "".
func (s *Store) askFor(ctx context.Context, where, ref string) (string, error) {
	out, err := s.repo.Attended(ctx, nil, "ls-remote", "--", where, ref)
	for line := range strings.Lines(out) {
		if commit, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			return commit, err
		}
	}
	return "", err
}

func (s *Store) holds(ctx context.Context, remote, ref, commit string) bool {
	at, err := s.askFor(ctx, remote, ref)
	return err == nil && at == commit
}

// catchUp sends a commit that a remote has to those of its several push URLs
// that lack it. A proposal replaces only a commit that this clone has seen.
func (s *Store) catchUp(ctx context.Context, remote, commit, ref string, opts ShareOptions) error {
	_, urls := s.urls(ctx, remote)
	if len(urls) < 2 || commit == "" || opts.DryRun {
		return nil
	}
	for _, url := range urls {
		at, err := s.askFor(ctx, url, ref)
		if err == nil && at != commit {
			var options []string
			if seen, _ := s.resolve(at); seen != "" && ref != s.ref {
				options = append(options, lease(ref, at))
			}
			// By the remote's name, for its settings and the hook. Those that are up to date stay so.
			if err = s.gitPush(ctx, remote, commit, ref, opts, options...); err != nil && s.holds(ctx, url, ref, commit) {
				err = nil
			}
		}
		if err != nil {
			return hint.With(fmt.Errorf("%s has %s, but one of its push URLs does not: %w", remote, ref, err), "%s",
				cmp.Or(hint.Of(err), "once that can be reached, run this command again"))
		}
	}
	return nil
}
