package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// vectors is the cache of embeddings. It lies beside the index and outlives a
// rebuild, as it is slow or costly to fill.
type vectors struct {
	Server model.Embedder // without any password in its URL
	Tip    string         // whose documents are all here; "" if some are missing
	Places []place
	ByText map[textHash]vector

	embedder *model.Embedder
	dir      local.Dir
}

type textHash [12]byte

func hashText(s string) textHash {
	sum := sha256.Sum256([]byte(s))
	return textHash(sum[:len(textHash{})])
}

// A place is a document, and the text that stands for it.
type place struct {
	Document documentKey
	Text     textHash
}

// A documentKey is a finding's id, or a session's name with a turn.
type documentKey struct {
	Owner string
	Turn  int
}

func (d *document) key() documentKey {
	if d.Finding != nil {
		return documentKey{Owner: string(d.Finding.ID)}
	}
	return documentKey{d.Session, d.Slices[0].Turn}
}

// gist returns what is embedded of a document: a finding, or a turn's request and answer.
func (d *document) gist() string {
	if f := d.Finding; f != nil {
		return text.OneLine(f.Content + " " + f.Trigger)
	}
	gist := ""
	for _, slice := range d.Slices {
		if slice.Type != format.ToolPattern {
			gist += " " + slice.Content
		}
	}
	return text.OneLine(gist)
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

// openVectors returns nil if no server is set.
func openVectors(store *gitstore.Store) (*vectors, error) {
	embedder, err := model.ConfigureEmbedder(store.Repo().Config)
	if embedder == nil {
		return nil, err
	}
	dir, server := local.Of(store.Repo()), model.Embedder{URL: redact.String(embedder.URL), Name: embedder.Name}
	v, _ := local.Load[vectors](dir, vectorsFile, vectorsVersion)
	if v.Server != server || v.ByText == nil {
		v = vectors{Server: server, ByText: map[textHash]vector{}}
	}
	v.embedder, v.dir = embedder, dir
	return &v, nil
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
		for _, known := range v.ByText {
			if err == nil && len(known.Steps) != len(found[0]) { // another model goes by the same name
				v.Tip, v.ByText = "", map[textHash]vector{}
			}
			break
		}
		return found, err
	}
}

// mostTurns is how much past work has vectors, latest first.
const mostTurns = 2000

// fill embeds the documents that have no vector, findings first, and saves what it got.
func (v *vectors) fill(ctx context.Context, ix *Index) error {
	if v.Tip == ix.mark.Tip {
		return nil
	}
	var findings, turns []*document
	err := ix.read(ctx, func() error {
		findings, turns = nil, nil
		return ix.documents(Filter{}, []string{findingType, string(format.Prompt), string(format.Result)}, nil, func(d *document) {
			if d.Finding != nil {
				findings = append(findings, d)
			} else {
				turns = append(turns, d)
			}
		})
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(turns, func(a, b *document) int {
		return cmp.Or(cmp.Compare(b.Date, a.Date), cmp.Compare(a.Session, b.Session))
	})
	texts := slices.Clone(decoys)
	v.Tip, v.Places = "", nil
	for _, d := range append(findings, turns[:min(len(turns), mostTurns)]...) {
		if gist := d.gist(); gist != "" {
			texts, v.Places = append(texts, gist), append(v.Places, place{d.key(), hashText(gist)})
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
		v.Tip = ix.mark.Tip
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

func (ix *Index) mayEmbed() bool { return ix.store != nil && !ix.peeked && !ix.Empty() }

// Embed fetches the vectors that are missing, if knowledge.embed.url is set. A
// search fetches some too, but does not wait long for them.
func (ix *Index) Embed(ctx context.Context) error {
	if !ix.mayEmbed() {
		return nil
	}
	v, err := openVectors(ix.store)
	if v == nil || v.Tip == ix.mark.Tip {
		return err
	}
	unlock, err := v.dir.TryLock(vectorsFile)
	if err != nil {
		return nil // another process is at it, or nothing could be kept
	}
	defer unlock()
	err = v.fill(ctx, ix)
	v.note(err)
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
	v, err := openVectors(store)
	switch {
	case err != nil:
		return &VectorStatus{Error: err.Error(), Hint: hint.Of(err)}
	case v == nil:
		return nil
	}
	o := v.outage()
	status := &VectorStatus{Name: v.Server.Name, Error: o.Error, Hint: o.Hint}
	for _, p := range v.Places {
		if _, ok := v.ByText[p.Text]; ok {
			status.Cached++
		}
	}
	return status
}
