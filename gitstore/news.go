package gitstore

import (
	"context"
	"os"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// News is what a person should know of past merges, which mostly happen unattended.
type News struct {
	// Overruled holds the unshared edits that gave way to the remote's; Before is the text that was here.
	Overruled []FindingChange `json:"overruled"`
	// Rewritten is set if the remote was forced back. What it lost of this clone's own is unshared again.
	Rewritten bool `json:"rewritten"`
	// Purged names the other findings that it lost, which are gone here too.
	Purged []format.ID `json:"purged"`
	// Reclaimed is set if the ref was put back after git had deleted or overwritten it.
	Reclaimed bool `json:"reclaimed"`
}

const newsFile, newsVersion = "merge-news", 1

// TakeNews returns the news since it was last called.
func (s *Store) TakeNews() News {
	news, ok := local.Load[News](local.Of(s.repo), newsFile, newsVersion)
	if ok {
		_ = os.Remove(local.Of(s.repo).Path(newsFile)) // at worst it is told twice
	}
	news.Overruled = append([]FindingChange{}, news.Overruled...)
	news.Purged = append([]format.ID{}, news.Purged...)
	return news
}

// keepNews adds what a merge did to the news.
func (r *rebasing) keepNews(ctx context.Context) error {
	s := r.ours.store
	lost := r.ours.newDiff(nil)
	ids, _ := r.ours.sort(r.base.changesTo(r.ours))
	for _, id := range ids {
		ours, merged := r.ours.state(id), r.merged.state(id)
		proposed := r.proposed != nil && ours.means(r.proposed.state(id))
		editedHere := readable(ours.files) && ours.files[0].Edited && !ours.means(r.base.state(id))
		if editedHere && merged.present() && !proposed {
			lost.add(id, ours, merged, note{})
		}
	}
	rewritten := r.rewritten && !s.shallow(ctx) // history that is merely cut looks the same
	purged := r.purged()
	if len(lost.Findings)+len(purged) == 0 && !rewritten {
		return nil
	}
	return s.addNews(News{Overruled: lost.Findings, Rewritten: rewritten || len(purged) > 0, Purged: purged})
}

func (s *Store) addNews(more News) error {
	news, _ := local.Load[News](local.Of(s.repo), newsFile, newsVersion)
	news.Overruled = append(news.Overruled, more.Overruled...)
	news.Purged = append(news.Purged, more.Purged...)
	news.Rewritten = news.Rewritten || more.Rewritten
	news.Reclaimed = news.Reclaimed || more.Reclaimed
	return local.Of(s.repo).Save(newsFile, newsVersion, news)
}
