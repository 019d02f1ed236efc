package index

import (
	"math"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Result is a finding, or a passage of past work.
type Result struct {
	Type     string      `json:"type"`
	ID       format.ID   `json:"id"`
	Content  string      `json:"content"`
	Score    float64     `json:"score"`
	Zone     Zone        `json:"zone"`
	*Finding             // nil for a passage
	*Passage             // nil for a finding
	Date     format.Date `json:"date,omitempty"`
}

// Passage says where a result's words are from, and what has become of them.
type Passage struct {
	Session string       `json:"session"`
	Turn    int          `json:"turn"`
	Agent   string       `json:"agent"`
	Author  string       `json:"author,omitempty"`  // who shared it, if it is from another clone
	Role    archive.Role `json:"role,omitempty"`    // of the message that most of it is from
	Request string       `json:"request,omitempty"` // the start of the turn's, if the passage is not that
	Answer  string       `json:"answer,omitempty"`  // the start of the turn's, if the passage is what the person said
	Commits []string     `json:"commits,omitempty"` // that the turn led to
	Repeats int          `json:"repeats,omitempty"` // near-identical exchanges that were left out
	// ChangedSince lists the files that it was about, and that later commits have changed.
	ChangedSince []string `json:"changed_since,omitempty"`
	// OverruledBy is the later exchange that corrected or reversed it.
	OverruledBy *TurnRef `json:"overruled_by,omitempty"`

	Episode *archive.Episode `json:"-"` // that it tells of, if it says what happened when a failure was met before

	work *work
}

// TurnRef names an exchange.
type TurnRef struct {
	Session string      `json:"session"`
	Turn    int         `json:"turn"`
	Date    format.Date `json:"date"`
}

// settle rounds a result's score, and gives it its zone.
func (r *Result) settle() {
	r.Score = math.Round(r.Score*1000) / 1000
	r.Zone = Grey
	if r.Score >= hitScore {
		r.Zone = Hit
	}
}

func passagesOf(found []*work) (results []Result) {
	for _, w := range found {
		p := &Passage{Session: w.Header.Session, Turn: w.Turn.Number, Agent: w.Header.Agent(), Author: w.Header.Author, Repeats: w.repeats, work: w}
		turn := &w.Turn
		if w.kind != format.ToolPattern {
			p.Role = turn.Messages[w.passage.Message].Role
		}
		if w.kind != format.Prompt || w.passage.Message > 0 {
			p.Request = startOf(turn.Request())
		}
		if w.kind == format.Prompt {
			p.Answer = startOf(turn.Answer())
		}
		if later := w.overruledBy; later != nil {
			p.OverruledBy = &TurnRef{later.Header.Session, later.Turn.Number, format.DateOf(later.when())}
		}
		id := format.SliceID(w.kind, format.Project, w.passage.Text)
		results = append(results, Result{Type: string(w.kind), ID: id, Content: w.passage.Text, Score: w.score, Passage: p, Date: format.DateOf(w.Header.Started)})
	}
	return results
}

func startOf(message string) string {
	const longest = 400
	return text.Clip(text.OneLine(text.Unmarked(text.Clip(message, 2*longest))), longest)
}
