package mine

import (
	"cmp"
	"os"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// waitingFile holds the words of claims that are too weak so far. The ref has
// only their ids, which is enough to count a teammate's sighting with ours.
// They are from conversations, so the file is in the archive's cache.
const waitingFile = "waiting"

func loadWaiting(repo *git.Repo) (sightings []rules.Candidate, kept bool) {
	return local.Load[[]rules.Candidate](archive.Of(repo).Cache(), waitingFile, cacheVersion)
}

func hasWaiting(repo *git.Repo) bool {
	_, kept := archive.Of(repo).Cache().LoadBytes(waitingFile, cacheVersion)
	return kept
}

func saveWaiting(repo *git.Repo, sightings []rules.Candidate) error {
	_ = os.Remove(local.Of(repo).Path(waitingFile)) // an earlier release kept it there
	kept := archive.Of(repo)
	if err := kept.MakeCache(); err != nil {
		return err
	}
	return kept.Cache().Save(waitingFile, cacheVersion, sightings)
}

// dropWaiting removes the sightings of a forgotten session.
func dropWaiting(repo *git.Repo, session string) error {
	sightings, kept := loadWaiting(repo)
	if !kept {
		return nil
	}
	return saveWaiting(repo, slices.DeleteFunc(sightings, func(c rules.Candidate) bool { return c.Evidence[0].Session == session }))
}

// keepWaiting keeps the latest sightings of the claims that are not findings.
func (w *writer) keepWaiting(sightings []rules.Candidate) {
	const mostEach, mostInAll = 8, 10000
	counts := map[format.ID]int{}
	for _, f := range w.findings {
		counts[f.ID] = mostEach
	}
	slices.SortStableFunc(sightings, func(a, b rules.Candidate) int { return cmp.Or(b.Rank-a.Rank, cmp.Compare(b.Date, a.Date)) })
	for _, c := range sightings {
		full := counts[c.ID] >= mostEach || len(w.waiting) >= mostInAll
		if c.Content == "" || full {
			continue
		}
		if !w.Has(c.ID) && !w.Rejected(c.ID) {
			counts[c.ID]++
			w.waiting = append(w.waiting, c)
		}
	}
}
