package index

// Offline keeps an index from the server for embeddings, so that a query goes nowhere and is stored nowhere.
func (ix *Index) Offline() { ix.offline = true }

// Pads reports whether a result lies so far below the best that it is left out. What was set back keeps its place.
func (r Result) Pads(best Result) bool {
	setBack := r.Finding != nil && r.Stale || r.Passage != nil && r.OverruledBy != nil
	return r.Score < best.Score*paddingFactor && !setBack
}
