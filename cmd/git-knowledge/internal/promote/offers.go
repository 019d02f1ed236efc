package promote

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/recall"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// returnedFile counts how often searches have returned each exchange. It holds
// what people asked, so it is in the archive's cache.
const returnedFile, returnedVersion = "returned", 1

// Turn names an exchange.
type Turn struct {
	Session string `json:"session"`
	Number  int    `json:"turn"`
}

type demand struct {
	Searches int
	Query    string  // the one that it answered best
	Score    float64 // for that
	Last     time.Time
	Decided  bool // a person has made it a finding, or declined to
}

type demands map[Turn]demand

func loadDemands(repo *git.Repo) demands {
	all, ok := local.Load[demands](archive.Of(repo).Cache(), returnedFile, returnedVersion)
	if !ok || all == nil {
		return demands{}
	}
	return all
}

// updateDemands changes the counts, and keeps the latest. A clone without an archive keeps none.
func updateDemands(ctx context.Context, repo *git.Repo, change func(demands)) error {
	const most = 2000
	kept := archive.Of(repo)
	if !kept.Exists() {
		return nil
	}
	if err := kept.MakeCache(); err != nil {
		return err
	}
	unlock, err := kept.Cache().Lock(ctx, returnedFile)
	if err != nil {
		return err
	}
	defer unlock()
	all := loadDemands(repo)
	change(all)
	latestFirst := slices.SortedFunc(maps.Keys(all), func(a, b Turn) int { return all[b].Last.Compare(all[a].Last) })
	for _, turn := range latestFirst[min(len(latestFirst), most):] {
		delete(all, turn)
	}
	return kept.Cache().Save(returnedFile, returnedVersion, all)
}

// Count notes the exchanges that a search was sure of, and that no finding came
// before. It is no reason for a search to fail, so where it cannot write it notes nothing.
func Count(ctx context.Context, repo *git.Repo, query string, results []index.Result) {
	const read = 3 // results, by most who search
	var sure []index.Result
	for _, r := range results[:min(len(results), read)] {
		if r.Zone != index.Hit || r.Passage == nil {
			break
		}
		// What another clone shared, the team has already.
		if r.OverruledBy == nil && r.Author == "" && r.Type != string(format.ToolPattern) {
			sure = append(sure, r)
		}
	}
	if len(sure) == 0 {
		return
	}
	query = text.Clip(text.OneLine(redact.String(query)), format.MaxContent)
	_ = updateDemands(ctx, repo, func(all demands) {
		for _, r := range sure {
			turn := Turn{r.Session, r.Turn}
			d := all[turn]
			d.Searches++
			d.Last = time.Now()
			if r.Score >= d.Score && !d.Decided {
				d.Query, d.Score = query, r.Score
			}
			all[turn] = d
		}
	})
}

// Decide notes that a person has made findings of exchanges or declined to, so that they are not offered again.
func Decide(ctx context.Context, repo *git.Repo, turns ...Turn) error {
	if len(turns) == 0 {
		return nil
	}
	return updateDemands(ctx, repo, func(all demands) {
		for _, turn := range turns {
			d := all[turn]
			d.Last, d.Decided = time.Now(), true
			all[turn] = d
		}
	})
}

// Forget drops the searches that returned a forgotten session, or that hold a forgotten finding's words.
func Forget(ctx context.Context, store *gitstore.Store) error {
	if len(loadDemands(store.Repo())) == 0 {
		return nil
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	rejections, err := catalog.Rejections()
	if err != nil {
		return err
	}
	return updateDemands(ctx, store.Repo(), func(all demands) {
		maps.DeleteFunc(all, func(turn Turn, d demand) bool {
			return rejections.Session(turn.Session) || rejections.Phrases.In(d.Query)
		})
	})
}

// Offer is an exchange that searches keep returning, as a finding that is stored nowhere yet.
type Offer struct {
	Turn
	Searches int             `json:"searches"`
	Draft    *format.Finding `json:"-"`
}

// Offers returns the few exchanges that searches have returned most, and that nobody has decided on.
// Of those that answered the same search, it returns the best.
func Offers(ctx context.Context, store *gitstore.Store, ix *index.Index) (offers []*Offer, err error) {
	const leastSearches, mostOffers = 3, 5
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	rejections, err := catalog.Rejections()
	if err != nil {
		return nil, err
	}
	all := loadDemands(store.Repo())
	answered := map[string]bool{}
	for _, turn := range slices.SortedFunc(maps.Keys(all), all.mostWantedFirst) {
		d := all[turn]
		if d.Searches < leastSearches || len(offers) == mostOffers {
			break
		}
		taken := answered[d.Query]
		answered[d.Query] = true
		if d.Decided || taken || rejections.Phrases.In(d.Query) {
			continue
		}
		e, err := recall.ReadExchange(ctx, store, ix, turn.Session, turn.Number)
		if err != nil { // it has been forgotten since
			continue
		}
		draft, err := Draft(ctx, ix, e, d.Query)
		if err != nil { // nothing is left of its answer
			continue
		}
		id, err := catalog.Identify(draft.Content)
		if err != nil {
			return nil, err
		}
		if !catalog.Has(id) && !catalog.Rejected(id) {
			offers = append(offers, &Offer{turn, d.Searches, draft})
		}
	}
	return offers, nil
}

func (all demands) mostWantedFirst(a, b Turn) int {
	return cmp.Or(all[b].Searches-all[a].Searches, cmp.Compare(all[b].Score, all[a].Score), cmp.Compare(a.Session, b.Session), a.Number-b.Number)
}
