package engine

import (
	"cmp"
	"math"
	"sync/atomic"
	"time"

	blugeindex "github.com/blugelabs/bluge/index"
	"github.com/blugelabs/bluge/index/mergeplan"
)

// A Writer is bluge's, but merges segments only when told to, and then to the
// end. Left alone, bluge starts merges that a short-lived process abandons.
type Writer struct {
	bluge   *blugeindex.Writer
	batch   *blugeindex.Batch
	draft   *draft
	allowed atomic.Int64 // how many segments there may be
	merged  chan error   // signals a round of merging
}

func openWriter(config blugeindex.Config) (w *Writer, err error) {
	w = &Writer{batch: blugeindex.NewBatch(), draft: newDraft(), merged: make(chan error, 1)}
	w.allowed.Store(math.MaxInt32)
	config.MergePlanOptions.SegmentsPerMergeTask = math.MaxInt32
	config.MergePlanOptions.MaxSegmentSize = math.MaxInt32
	config.MergePlanOptions.CalcBudget = func(int64, int64, *mergeplan.Options) int { return int(w.allowed.Load()) }
	// Segments of like size are merged first, so a document is rewritten only a few times.
	config.MergePlanOptions.ScoreSegments = func(largestFirst []mergeplan.Segment, _ *mergeplan.Options) float64 {
		var all int64
		for _, s := range largestFirst {
			all += s.LiveSize()
		}
		if w.allowed.Load() == 1 {
			return -float64(all)
		}
		return float64(largestFirst[0].LiveSize()) / float64(all)
	}
	config.AsyncError = func(err error) {
		select {
		case w.merged <- err:
		default: // one that persists is reported again
		}
	}
	config.EventCallback = func(e blugeindex.Event) {
		if e.Kind == blugeindex.EventKindMergerProgress {
			config.AsyncError(nil)
		}
	}
	// Readers may still be opening the files of the last snapshot; see [files.prune].
	config.DeletionPolicyFunc = func() blugeindex.DeletionPolicy { return keepAll{} }
	w.bluge, err = blugeindex.OpenWriter(config.WithSegmentPlugin(&segmentPlugin))
	return w, err
}

type keepAll struct{}

func (keepAll) Commit(*blugeindex.Snapshot)        {}
func (keepAll) Cleanup(blugeindex.Directory) error { return nil }

// mostSegments bounds the files of an index, each of which a search must open.
// A new one has fewer, to leave room; to merge its first few would only cost time.
const mostSegments, freshSegments = 8, 3

// compact merges until there are at most so many segments, or only one if a
// quarter of the documents are deleted.
func (w *Writer) compact(most int) error {
	segments, worn, err := w.shape()
	if worn {
		most = 1
	}
	if err != nil || segments <= most {
		return err
	}
	w.allowed.Store(int64(most))
	// An empty batch returns once all before it is on disk. It also wakes the
	// merger, which can miss one.
	for patience := 20 * time.Millisecond; ; patience *= 2 {
		if err := w.bluge.Batch(blugeindex.NewBatch()); err != nil || segments <= most {
			return err
		}
		select {
		case err = <-w.merged:
		case <-time.After(patience):
		}
		if err == nil {
			segments, _, err = w.shape()
		}
		if err != nil {
			return err
		}
	}
}

func (w *Writer) shape() (segments int, worn bool, err error) {
	snapshot, err := w.bluge.Reader()
	if err != nil {
		return 0, false, err
	}
	var deleted uint64
	for _, s := range snapshot.Segments() {
		segments++
		if s.Deleted() != nil {
			deleted += s.Deleted().GetCardinality()
		}
	}
	live, err := snapshot.Count()
	return segments, 3*deleted > live, cmp.Or(err, snapshot.Close())
}
