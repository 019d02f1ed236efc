package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// vectors is a cache of embeddings. One lies beside each index and outlives a
// rebuild, as it is slow or costly to fill.
type vectors struct {
	Server model.Embedder // without any password in its URL
	Tip    string         // whose documents are all here; "" if some are missing
	Places []embedded
	ByText map[textHash]vector

	embedder *model.Embedder
	dir      local.Dir
	tip      string // what Tip is once nothing is missing
	gists    func(context.Context) ([]gist, error)
}

type textHash [12]byte

func hashText(s string) textHash {
	sum := sha256.Sum256([]byte(s))
	return textHash(sum[:len(textHash{})])
}

// embedded is a document, and a text that stands for it.
type embedded struct {
	Document documentKey
	Text     textHash
}

// A vector of length 1 is kept in a byte for each dimension.
type vector struct {
	Steps []byte // each an int8
	Scale float32
}

func quantize(exact []float32) vector {
	v := vector{make([]byte, len(exact)), max(slices.Max(exact), -slices.Min(exact)) / math.MaxInt8}
	for i, x := range exact {
		v.Steps[i] = byte(int8(math.Round(float64(x / v.Scale))))
	}
	return v
}

// cosine is 0 for a vector that is missing.
func (v vector) cosine(other []float32) float64 {
	var sum float32
	for i, step := range v.Steps[:min(len(v.Steps), len(other))] {
		sum += float32(int8(step)) * other[i]
	}
	return float64(sum * v.Scale)
}

const vectorsFile, vectorsVersion = "vectors", 1

// vectorCaches returns the ref's cache and then any of the archive, or none if no server is set.
func (ix *Index) vectorCaches() ([]*vectors, error) {
	embedder, err := model.ConfigureEmbedder(ix.store.Repo().Config)
	if embedder == nil {
		return nil, err
	}
	server := model.Embedder{URL: redact.String(embedder.URL), Name: embedder.Name}
	tip := fmt.Sprint(ix.mark.Tip, ix.conversations.mark.Mark) // each bears on the gists of both
	load := func(dir local.Dir, gists func(context.Context) ([]gist, error)) *vectors {
		v, _ := local.Load[vectors](dir, vectorsFile, vectorsVersion)
		if v.Server != server || v.ByText == nil {
			v = vectors{Server: server, ByText: map[textHash]vector{}}
		}
		v.embedder, v.dir, v.tip, v.gists = embedder, dir, tip, gists
		return &v
	}
	caches := []*vectors{load(local.Of(ix.store.Repo()), ix.refGists)}
	if kept := ix.conversations.archive; kept.Exists() {
		caches = append(caches, load(kept.Cache(), ix.archiveGists))
	}
	return caches, nil
}

// dropVectors takes the documents of owners that are gone out of the cache in dir.
func dropVectors(dir local.Dir, present func(owner string) bool) {
	v, ok := local.Load[vectors](dir, vectorsFile, vectorsVersion)
	if !ok {
		return
	}
	unwanted := map[textHash]bool{}
	for _, p := range v.Places {
		unwanted[p.Text] = true
	}
	v.Places = slices.DeleteFunc(v.Places, func(p embedded) bool { return !present(p.Document.Owner) })
	for _, p := range v.Places {
		delete(unwanted, p.Text)
	}
	maps.DeleteFunc(v.ByText, func(hash textHash, _ vector) bool { return unwanted[hash] })
	_ = dir.Save(vectorsFile, vectorsVersion, v) // the index was just written there
}

// outage is the latest failure of the server, if nothing has succeeded since.
type outage struct {
	Server      model.Embedder
	Time        time.Time
	Error, Hint string
}

const outageFile, outageVersion = "vectors-outage", 1

func (v *vectors) outage() outage {
	if o, _ := local.Load[outage](v.dir, outageFile, outageVersion); o.Server == v.Server {
		return o
	}
	return outage{}
}

// note keeps the outcome of a call, where .git can be written.
func (v *vectors) note(err error) {
	if err != nil {
		_ = v.dir.Save(outageFile, outageVersion, outage{v.Server, time.Now(), redact.String(err.Error()), hint.Of(err)})
	} else if v.outage().Error != "" {
		_ = v.dir.Save(outageFile, outageVersion, outage{})
	}
}

// embed redacts and embeds texts. It halves them if they are too long for the model.
func (v *vectors) embed(ctx context.Context, texts []string) ([][]float32, error) {
	const longest, shortest = 800, 100
	for limit := longest; ; limit /= 2 {
		var clipped []string
		for _, s := range texts {
			clipped = append(clipped, text.Clip(redact.String(redact.Start(s, limit)), limit))
		}
		found, err := v.embedder.Embed(ctx, clipped)
		if errors.Is(err, model.ErrOverflow) && limit > shortest {
			continue
		}
		if err == nil {
			v.dropUnlike(found[0])
		}
		return found, err
	}
}

// dropUnlike empties the cache if a fresh vector shows that another model goes by the same name.
func (v *vectors) dropUnlike(fresh []float32) {
	for _, known := range v.ByText {
		if len(known.Steps) != len(fresh) {
			v.Tip, v.ByText = "", map[textHash]vector{}
		}
		return
	}
}

// fill embeds the gists that have no vector, in their order, and saves what it got.
func (v *vectors) fill(ctx context.Context) error {
	if v.Tip == v.tip {
		return nil
	}
	gists, err := v.gists(ctx)
	if err != nil {
		return err
	}
	var texts []string
	v.Tip, v.Places = "", nil
	for _, g := range gists {
		texts = append(texts, g.text)
		if g.of != (documentKey{}) {
			v.Places = append(v.Places, embedded{g.of, hashText(g.text)})
		}
	}
	wanted := map[textHash]bool{}
	missing := slices.DeleteFunc(texts, func(s string) bool {
		hash := hashText(s)
		_, cached := v.ByText[hash]
		repeat := wanted[hash]
		wanted[hash] = true
		return cached || repeat
	})
	maps.DeleteFunc(v.ByText, func(hash textHash, _ vector) bool { return !wanted[hash] })
	err = v.fetch(ctx, missing)
	if len(v.ByText) == len(wanted) {
		v.Tip = v.tip
	}
	_ = v.dir.Save(vectorsFile, vectorsVersion, v) // where .git is read-only, they serve this search alone
	return err
}

func (v *vectors) fetch(ctx context.Context, texts []string) error {
	const batchSize, patience = 16, time.Minute
	for batch := range slices.Chunk(texts, batchSize) {
		limited, cancel := context.WithTimeout(ctx, patience)
		found, err := v.embed(limited, batch)
		cancel()
		if err != nil {
			return err
		}
		for i, exact := range found {
			v.ByText[hashText(batch[i])] = quantize(exact)
		}
	}
	return nil
}

func (ix *Index) mayEmbed() bool { return ix.store != nil && !ix.peeked && !ix.offline && !ix.Empty() }

// Embed fetches the vectors that are missing, if knowledge.embed.url is set. A
// search fetches some too, but does not wait long for them.
func (ix *Index) Embed(ctx context.Context) error {
	if !ix.mayEmbed() {
		return nil
	}
	caches, err := ix.vectorCaches()
	if !slices.ContainsFunc(caches, func(v *vectors) bool { return v.Tip != v.tip }) {
		return err
	}
	unlock, err := caches[0].dir.TryLock(vectorsFile)
	if err != nil {
		return nil // another process is at it, or nothing could be kept
	}
	defer unlock()
	for _, v := range caches {
		if err = v.fill(ctx); err != nil {
			break
		}
	}
	caches[0].note(err)
	return err
}

// VectorStatus is how a repository's embeddings are doing.
type VectorStatus struct {
	Name   string `json:"name"`
	Cached int    `json:"cached"`          // findings and turns that have a vector
	Error  string `json:"error,omitempty"` // in the settings, or of the latest call
	Hint   string `json:"hint,omitempty"`
}

// Vectors returns nil if no server is set. It calls nothing.
func Vectors(store *gitstore.Store) *VectorStatus {
	caches, err := newIndex(store).vectorCaches()
	switch {
	case err != nil:
		return &VectorStatus{Error: err.Error(), Hint: hint.Of(err)}
	case caches == nil:
		return nil
	}
	cached := map[documentKey]bool{}
	for _, v := range caches {
		for _, p := range v.Places {
			if _, ok := v.ByText[p.Text]; ok {
				cached[p.Document] = true
			}
		}
	}
	o := caches[0].outage()
	return &VectorStatus{Name: caches[0].Server.Name, Cached: len(cached), Error: o.Error, Hint: o.Hint}
}
