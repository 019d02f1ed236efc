package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/index/internal/passage"
)

// work is an exchange that a query found.
type work struct {
	*exchange
	likeness likeness
	bm25     float64
	repeats  int // near-identical exchanges that it stands for

	reading *passage.Reading
	passage passage.Passage
	kind    format.SliceType
	score   float64

	overruledBy *work
	overruled   *work
	reworked    bool // a later request about the same led to an edit of the same file
}

func (w *work) key() documentKey { return documentKey{w.Header.Session, w.Turn.Number} }

// findWork returns the exchanges that BM25 ranks highest or that are nearest in meaning, best first.
func (ix *Index) findWork(q *weighedQuery) ([]*work, error) {
	types := q.Filter.workTypes()
	if len(types) == 0 || q.Unasked && q.subjectWords() == nil {
		return nil, nil
	}
	g := gatherer{ix: ix, q: q, met: map[documentKey]bool{}}
	if archived := ix.conversations.reader; archived != nil {
		selected, err := ix.conversations.selection(q.Filter, types)
		if err := cmp.Or(err, g.gather(archived, selected, deepestArchived)); err != nil {
			return nil, err
		}
	}
	if ix.reader != nil {
		selected, err := q.Filter.selection(ix.reader, types)
		if err := cmp.Or(err, g.gather(ix.reader, selected, deepestRecorded)); err != nil {
			return nil, err
		}
	}
	for _, w := range g.found {
		w.reading = passage.Read(w.Turn.Messages, q)
		q.choosePassage(w, types)
		w.score = q.scoreWork(w)
	}
	found := slices.DeleteFunc(g.found, func(w *work) bool { return w.passage.Text == "" })
	slices.SortStableFunc(found, byScore)
	return found, nil
}

func byScore(a, b *work) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.Turn.Started.Compare(a.Turn.Started), cmp.Compare(a.Header.Session, b.Header.Session), b.Turn.Number-a.Turn.Number)
}

// How many documents are looked at, at most. Repeats and twins are passed over
// without being read; one of the ref costs more, as it holds its text.
const deepestArchived, deepestRecorded = 2000, 300

// spareCandidates are read beyond the limit, as a closer look changes their order.
const spareCandidates = 10

// A gatherer collects exchanges in the order of their rank, one of each sort.
type gatherer struct {
	ix    *Index
	q     *weighedQuery
	met   map[documentKey]bool
	found []*work
}

func (g *gatherer) gather(reader *engine.Reader, selected engine.Selection, depth int) error {
	enough := len(g.found) + max(g.q.Limit, defaultLimit) + spareCandidates
	for match, err := range reader.Ranked(selected, g.q.candidates()) {
		if err != nil {
			return err
		}
		// Reading is dear, and a hook meets mostly requests that nothing answers.
		const hopeless = 0.2
		if g.q.Unasked && g.q.lexical(match.Score) < hopeless {
			break
		}
		if err := g.offer(match.Stored, match.Score); err != nil {
			return err
		}
		depth--
		if depth == 0 || len(g.found) == enough {
			break
		}
	}
	near := g.q.meaning.nearest(func(key documentKey) bool { return key.Turn > 0 && !g.met[key] })
	if len(near) == 0 {
		return nil
	}
	for _, key := range near {
		selected[turnField] = append(selected[turnField], key.term())
	}
	return reader.Each(selected, func(stored []byte) error { return g.offer(stored, 0) })
}

// offer keeps a document's exchange, unless it was met before, repeats one that
// was kept, or is the slices of a turn that the archive has whole.
func (g *gatherer) offer(stored []byte, bm25 float64) error {
	d, err := decode(stored)
	if err != nil {
		return err
	}
	key := d.key()
	if g.met[key] || key.Owner == g.q.Except {
		return nil
	}
	if d.Exchange != nil {
		if twin, err := g.ix.conversations.holds(key); twin || err != nil {
			return err
		}
	}
	g.met[key] = true
	if like := g.repeated(d.Place.Likeness); like != nil {
		like.repeats++
		return nil
	}
	e := g.ix.exchangeOf(d)
	if e != nil && g.q.quotedIn(e.texts()...) {
		g.found = append(g.found, &work{exchange: e, likeness: d.Place.Likeness, bm25: bm25})
	}
	return nil
}

// repeated returns the kept exchange that another repeats, if any. A routine is
// answered in ever new words, so only the best few with one request are kept.
func (g *gatherer) repeated(l likeness) *work {
	const mostOfOneRequest = 3
	var asked []*work
	for _, w := range g.found {
		if w.likeness.repeats(l) {
			return w
		}
		if w.likeness.asksTheSame(l) {
			asked = append(asked, w)
		}
	}
	if len(asked) < mostOfOneRequest {
		return nil
	}
	return asked[len(asked)-1]
}

// longestPassage is what a reader takes in of one result, in characters.
const longestPassage = 800

// A reply shorter than bareReply, such as "Done.", says less than the person did.
const bareReply = 40

// choosePassage picks what to show of an exchange: its part of the type that
// the question asks for, or else whichever side answers best.
func (q *weighedQuery) choosePassage(w *work, types []string) {
	turn, most := &w.Turn, -1.0
	for _, kind := range types {
		kind := format.SliceType(kind)
		var p passage.Passage
		if kind == format.ToolPattern {
			p = passage.Steps(turn.Steps, q)
		} else {
			p = w.reading.Choose(longestPassage, func(message int) bool { return typeOf(turn, message) == kind })
		}
		focus := p.Focus
		switch {
		case kind == q.wants:
			focus = math.Inf(1)
		case kind == format.Result && len(p.Text) < bareReply && p.Match < w.reading.Whole:
			focus /= 2
		}
		if p.Text != "" && focus > most {
			w.passage, w.kind, most = p, kind, focus
		}
	}
}

// scoreWork puts an exchange on the scale of findings. One that merely has a few
// common words of the query is grey at best, unless past work was asked for outright.
func (q *weighedQuery) scoreWork(w *work) float64 {
	lexical := q.lexical(w.bm25)
	if q.Retriever == BM25 {
		return lexical
	}
	whole, focus := max(w.reading.Whole, w.passage.Match), w.passage.Focus
	if w.kind == q.wants {
		focus = max(focus, w.reading.Request)
	}
	// The longer an exchange, the likelier that some place in it matches by chance.
	const usualSize, leastSize, byChance = 6000, 2000, 0.08
	focus *= math.Pow(float64(usualSize)/float64(w.reading.Size+leastSize), byChance)
	const ofLexical, steepness = 0.25, 1.8
	score := 1 - math.Exp(-steepness*((1-ofLexical)*focus+ofLexical*lexical))
	if q.wants == "" && len(q.Filter.Types) == 0 {
		const tellingWords = 1.3 // of those that nothing holds
		telling := min(1, whole*q.total/(tellingWords*q.smoothed(0)))
		score *= (1 + telling) / 2
	}
	if q.wants != "" && w.kind != q.wants {
		score *= otherTypeFactor
	}
	return q.meaning.raise(w.key(), score)
}

// Weights is for [passage.Question].
func (q *weighedQuery) Weights() (shares []float64) {
	for _, w := range q.weighed {
		shares = append(shares, w.weight/q.total)
	}
	return shares
}

// Credits is for [passage.Question].
func (q *weighedQuery) Credits(text string) []float64 {
	has := strengths(q.sieve.Words(text))
	if len(has) == 0 {
		return nil
	}
	credits := make([]float64, len(q.weighed))
	for i, w := range q.weighed {
		credits[i] = q.credit(w, has)
	}
	return credits
}
