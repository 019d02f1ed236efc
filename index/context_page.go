package index

import (
	"fmt"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/block"
)

// bytesPerToken is low, as ids, paths and commands take more tokens than prose.
const bytesPerToken = 3

type entry struct {
	id   format.ID
	line string
	cure cure
}

type section struct {
	heading string
	entries []entry
	answers bool // it is about the error in the request
}

func findingSection(heading string, findings []*Finding, wording func(*Finding) string) section {
	s := section{heading: heading}
	for _, f := range findings {
		s.entries = append(s.entries, entry{id: f.ID, line: block.Line(fmt.Sprintf("- [%.8s] %s", f.ID, f.Labelled(wording(f))))})
	}
	return s
}

func workSection(work []Result) section {
	s := section{heading: "Similar past work"}
	for _, r := range work {
		s.entries = append(s.entries, entry{id: r.toldID(), line: block.Line(fmt.Sprintf("- [%s] %s", r.Session, r.Account()))})
	}
	return s
}

// toldID stands for a passage's whole turn, of which another request would choose other sentences.
func (r Result) toldID() format.ID {
	return format.SliceID(format.Result, format.Project, r.work.key().term())
}

// page lays out a block within a budget.
type page struct {
	room     int // in bytes
	skip     func(format.ID) bool
	placed   map[format.ID]bool
	opening  string // a line before the sections
	sections []section
}

func newPage(budget int, skip func(format.ID) bool) *page {
	const mostTokens = 1 << 24
	frame := len(block.Of([]string{""}))
	return &page{room: max(0, min(budget, mostTokens))*bytesPerToken - frame, skip: skip, placed: map[format.ID]bool{}}
}

// capacity returns about the most findings that could still fit.
func (p *page) capacity() int {
	const shortLine = 60
	return max(0, p.room)/shortLine + 1
}

func (p *page) wants(_ string, id format.ID) bool {
	return !p.placed[id] && (p.skip == nil || !p.skip(id))
}

// fill gives at most room bytes to some sections, an entry to each in turn, so
// that a long one cannot crowd out the rest. An entry is whole or left out.
func (p *page) fill(room int, offered ...section) {
	kept := make([]section, len(offered))
	for n, more := 0, true; more; n++ {
		more = false
		for i, s := range offered {
			if n >= len(s.entries) {
				continue
			}
			more = true
			e, size := s.entries[n], len(s.entries[n].line+"\n")
			if len(kept[i].entries) == 0 {
				size += len(s.heading + ":\n")
			}
			if size <= room && p.wants("", e.id) {
				kept[i] = section{s.heading, append(kept[i].entries, e), s.answers}
				p.placed[e.id], p.room, room = true, p.room-size, room-size
			}
		}
	}
	p.sections = append(p.sections, slices.DeleteFunc(kept, func(s section) bool { return len(s.entries) == 0 })...)
}

func (p *page) context() Context {
	c := Context{IDs: []format.ID{}}
	var lines []string
	if p.opening != "" {
		lines = append(lines, p.opening)
	}
	for _, s := range p.sections {
		lines = append(lines, s.heading+":")
		for _, e := range s.entries {
			lines, c.IDs = append(lines, e.line), append(c.IDs, e.id)
			if e.cure != nil {
				c.cures = append(c.cures, e.cure)
			}
		}
		c.answers = c.answers || s.answers
	}
	c.Text = block.Of(lines)
	return c
}
