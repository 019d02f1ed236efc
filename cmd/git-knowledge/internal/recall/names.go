// Package recall finds a past session by the id that someone typed, and reads
// its exchanges. [Resolve] and [ReadExchange] are the entry points.
package recall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// telling matches the forms of id whose start tells one session from all others, and captures that start.
var telling = text.Pattern(`^(?:` +
	`([0-9a-f]{8})-[0-9a-f]{4}-4[0-9a-f-]{21}` + // a random UUID
	`|([0-9a-f]{8}-[0-9a-f]{4})-7[0-9a-f-]{21}` + // a UUID that starts with the millisecond, as Codex's
	`|(ses_[0-9a-f]{12})\w+` + // OpenCode's, which starts with the millisecond and a counter
	`)$`)

// Short returns as much of a session's name as [Resolve] needs. It depends on no
// other session, so it costs nothing, and is the same tomorrow and in every clone.
func Short(session string) string {
	_, id, _ := strings.Cut(session, "/")
	if starts := telling().FindStringSubmatch(id); starts != nil {
		return strings.Join(starts[1:], "")
	}
	return session
}

// Resolve returns the recorded or archived session that prefix names in full, or else
// the one whose name, with or without its agent, starts with it. It is "" if there
// is none, and an error if there are several.
func Resolve(ctx context.Context, store *gitstore.Store, prefix string) (string, error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return "", err
	}
	names, _ := archive.Of(store.Repo()).Sessions() // one that cannot be listed is as good as none
	for _, record := range catalog.Sessions() {
		names = append(names, record.Name)
	}
	return choose(names, prefix)
}

func choose(names []string, prefix string) (string, error) {
	var whole, started []string
	for _, name := range names {
		compared := name
		if !strings.Contains(prefix, "/") {
			_, compared, _ = strings.Cut(name, "/")
		}
		if prefix == "" || !strings.HasPrefix(compared, prefix) {
			continue
		}
		started = append(started, name)
		if compared == prefix || Short(name) == prefix {
			whole = append(whole, name)
		}
	}
	if len(whole) == 0 {
		whole = started
	}
	slices.Sort(whole)
	switch found := slices.Compact(whole); len(found) {
	case 0:
		return "", nil
	case 1:
		return found[0], nil
	default:
		return "", hint.With(fmt.Errorf("%q starts %d sessions' ids, such as %s and %s", prefix, len(found), found[0], found[1]), "give more of the id")
	}
}
