package index

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// A place says which turn a document is of. That of a block of turns has none.
type place struct {
	Session  string
	Turn     int      `json:",omitempty"`
	Likeness likeness `json:",omitempty"`
}

func (p *place) key() documentKey { return documentKey{p.Session, p.Turn} }

// branchShelf, followed by a branch or by nothing, lists this clone's own sessions, latest first.
const branchShelf = "branch:"

// putConversation makes the documents of an archived session's blocks, but for those that are kept.
func putConversation(add func(engine.Document) error, g archive.Growth, split *splitter) error {
	rest := g.Turns
	for n := g.Kept; n < len(g.Blocks); n++ {
		block := &archive.Conversation{Header: g.Header, Turns: rest[:min(len(rest), g.Blocks[n].Turns)]} // a damaged file has fewer
		rest = rest[len(block.Turns):]
		inBlock := func(d engine.Document) error {
			d.Keywords[turnField] = append(d.Keywords[turnField][:1], blockTerm(g.Session, n)) // a turn's parts share their keywords
			return add(d)
		}
		for _, turn := range block.Turns {
			if err := putTurn(inBlock, &exchange{g.Header, turn}, false, split); err != nil {
				return err
			}
		}
		if err := putBlock(inBlock, block, n == len(g.Blocks)-1); err != nil {
			return err
		}
	}
	return nil
}

// putBlock makes the document for the files and the episodes of some turns. That of a session's last also has its branch.
func putBlock(add func(engine.Document) error, c *archive.Conversation, last bool) error {
	stored, err := json.Marshal(document{Place: &place{Session: c.Session}})
	if err != nil {
		return err
	}
	var edited, shelves []string
	ended := c.Started
	for i := range c.Turns {
		edited = append(edited, c.Turns[i].Edited()...)
		ended = cmp.Or(c.Turns[i].Ended, ended)
	}
	if last {
		ended = c.Ended
	}
	if last && c.Author == "" { // what another clone left unfinished is not this one's to take up
		key := whenOf(ended) + "\x00" + c.Session
		shelves = []string{exactly(branchShelf) + key, exactly(branchShelf+c.Branch) + key}
	}
	shelves = append(shelves, episodeShelves(c, ended)...)
	keywords := map[string][]string{pathField: withFolders(edited), shelfField: shelves, turnField: {documentKey{c.Session, 0}.term()}}
	return add(engine.Document{ID: c.Session, Keywords: keywords, Stored: stored})
}

// putTurn makes the documents of a turn. A long one is cut into parts, so that
// BM25 does not lose one sentence in it; each has the start of the request.
// A turn that is recorded on the ref has its text and paths in its document.
func putTurn(add func(engine.Document) error, e *exchange, recorded bool, split *splitter) error {
	const partSize, requestSize = 1200, 300 // in terms, and in characters
	turn := &e.Turn
	split.reset()
	requestEnd := 0
	for n, m := range turn.Messages {
		split.add(m.Text)
		if n == 0 && turn.Request() != "" {
			requestEnd = len(split.terms)
		}
	}
	d := document{Place: &place{e.Header.Session, turn.Number, likenessOf(split.terms[:requestEnd], split.terms[requestEnd:])}}
	keywords := turnKeywords(e)
	if recorded {
		const mostFiles = 20 // enough to tell whether they have changed
		keywords[pathField] = withFolders(turn.Edited())
		d.Exchange = new(*e)
		d.Exchange.Turn.Edits = turn.Edits[:min(len(turn.Edits), mostFiles)]
	}
	stored, err := json.Marshal(d)
	if err != nil {
		return err
	}
	split.add(turn.Steps)
	terms := split.terms
	parts := max(1, (len(terms)+partSize/2)/partSize)
	if recorded {
		parts = 1
	}
	for n := range parts {
		part := slices.Clip(terms[n*len(terms)/parts : (n+1)*len(terms)/parts])
		if n > 0 {
			part = appendTerms(part, &split.analyzer, text.Clip(turn.Request(), requestSize))
		}
		if err := add(engine.Document{ID: e.Header.Session, Text: part, Keywords: keywords, Stored: stored}); err != nil {
			return err
		}
	}
	return nil
}

// A splitter gathers the terms of one document after another, each in the room of the last.
type splitter struct {
	analyzer words.Analyzer
	terms    []string
}

func (s *splitter) reset() { s.terms = s.terms[:0] }

func (s *splitter) add(text string) { s.terms = appendTerms(s.terms, &s.analyzer, text) }

func appendTerms(terms []string, analyzer *words.Analyzer, text string) []string {
	for w := range analyzer.Words(text) {
		terms = append(append(terms, w.Whole...), w.Parts...)
	}
	return terms
}

// turnKeywords returns what a [Filter] finds a turn by.
func turnKeywords(e *exchange) map[string][]string {
	var types []string
	for n := range e.Turn.Messages {
		types = append(types, string(typeOf(&e.Turn, n)))
	}
	if e.Turn.Steps != "" {
		types = append(types, string(format.ToolPattern))
	}
	slices.Sort(types)
	return map[string][]string{
		typeField: slices.Compact(types),
		dateField: {string(format.DateOf(e.Header.Started))},
		turnField: {documentKey{e.Header.Session, e.Turn.Number}.term()},
	}
}

// typeOf returns the type of a turn's message: the request and all else that the person said, or what the agent did.
func typeOf(turn *archive.Turn, message int) format.SliceType {
	role := turn.Messages[message].Role
	asks := message == 0 && turn.Request() != ""
	if asks || role == archive.Prompt || role == archive.Choice {
		return format.Prompt
	}
	return format.Result
}
