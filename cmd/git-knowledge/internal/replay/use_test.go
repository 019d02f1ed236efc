package replay

import (
	"cmp"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/check"
	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine"
)

var (
	logs    = flag.String("logs", "", "a folder with a folder of transcripts for each project")
	verbose = flag.Bool("rows", false, "print each alarm and each block")
)

// counts are a replay's figures, by name.
type counts map[string]int

// TestUse measures check and inject on real transcripts: `make replay LOGS=DIR`.
func TestUse(t *testing.T) {
	projects, err := os.ReadDir(*logs)
	if err != nil {
		t.Skip("skipped: no folder of real transcripts; see `make replay`")
	}
	total := counts{}
	for _, project := range projects {
		if !project.IsDir() {
			continue
		}
		sessions := readProject(t, filepath.Join(*logs, project.Name()))
		if len(sessions) < 10 {
			continue
		}
		// Few findings have a match, so those are tried on every session too.
		all := learnFrom(t, sessions, &transcript.Session{Events: []transcript.Event{{Time: sessions[len(sessions)-1].End.AddDate(1, 0, 0)}}})
		for _, s := range sessions {
			total.matches(t, all, s, "match, learned from all")
		}
		split := len(sessions) * learnPercent / 100
		earlier := learnFrom(t, sessions[:split], sessions[split])
		for _, s := range sessions[split:] {
			total.matches(t, earlier, s, "match")
			total.companions(t, earlier, s)
			total.failures(t, earlier, s)
			total.requests(t, earlier, s)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(total)) {
		t.Logf("%6d  %s", total[name], name)
	}
	if wrong, edits := total["match, learned from all: false"], total["match, learned from all: edits"]; 100*wrong > edits {
		t.Errorf("%d false alarms in %d edits is over 1%%", wrong, edits)
	}
}

func readProject(t *testing.T, dir string) (sessions []*transcript.Session) {
	project := new(extract.Project)
	found, _ := project.Find([]string{dir})
	var lock sync.Mutex
	err := project.ReadAll(t.Context(), extract.Families(found), func(_ int, read []*transcript.Session, _ []error) {
		lock.Lock()
		defer lock.Unlock()
		sessions = append(sessions, read...)
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(sessions, func(a, b *transcript.Session) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Name(), b.Name()))
	})
	return sessions
}

func learnFrom(t *testing.T, earlier []*transcript.Session, next *transcript.Session) past {
	p, err := pastOf(earlier, next)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.index.Close)
	return p
}

func (c counts) row(t *testing.T, name string, details ...string) {
	if c[name]++; *verbose {
		t.Logf("%s\t%s", name, strings.Join(details, "\t"))
	}
}

func (p past) check(t *testing.T, want check.Type, files ...check.File) []check.Remark {
	remarks, err := check.Run(t.Context(), p.index, files, func() (*tally.Tally, error) { return p.seen, nil })
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(remarks, func(r check.Remark) bool { return r.Type != want })
}

// matches checks each edit alone, as if it were about to be committed.
func (c counts) matches(t *testing.T, p past, s *transcript.Session, name string) {
	for i, e := range s.Events {
		path, inside := s.Path(e.Dir, e.Path)
		if e.Kind != transcript.Edit || e.Status == transcript.Failed || e.Status == transcript.Refused || !inside {
			continue
		}
		c[name+": edits"]++
		file := check.File{Path: path, Added: index.Lines(e.New)}
		for line := range strings.Lines(e.Old) {
			file.Remove(line)
		}
		for _, r := range p.check(t, check.Match, file) {
			c.row(t, name+": "+fate(s.Events[i+1:], e.Path, index.Lines(e.New)[r.Line-1].Text, r), path, r.Source)
		}
	}
}

// fate judges an alarm. It is true if the linter went on to say the same or the
// line was changed, and false if the line outlived a clean run of the linter.
func fate(later []transcript.Event, path, line string, r check.Remark) string {
	for _, e := range later {
		if e.Kind == transcript.Edit && e.Path == path && strings.Contains(e.Old+"\n", line+"\n") && !strings.Contains(e.New+"\n", line+"\n") {
			return "true"
		}
		if e.Kind != transcript.Shell || !strings.Contains(e.Command, "lint") || e.Status == transcript.Refused {
			continue
		}
		diagnostics := diagnose.Diagnostics(e.Output)
		if slices.ContainsFunc(diagnostics, func(d toolchain.Diagnostic) bool {
			return strings.Contains(r.Message, text.Code(d.Rule)) && strings.HasSuffix(path, d.File)
		}) {
			return "true"
		}
		if e.Status == transcript.OK && len(diagnostics) == 0 {
			return "false"
		}
	}
	return "never linted"
}

// companions checks each request's edits, and calls a note true if the session edited the companion at all.
func (c counts) companions(t *testing.T, p past, s *transcript.Session) {
	for _, turn := range s.Turns() {
		var files []check.File
		for _, path := range s.Edited(turn.Events) {
			files = append(files, check.File{Path: path})
		}
		c["companion: requests with edits"] += min(1, len(files))
		for _, r := range p.check(t, check.Companion, files...) {
			c.row(t, "companion: "+verdict(slices.Contains(s.Edited(s.Events), r.Companion)), r.File, r.Message)
		}
	}
}

func verdict(right bool) string { return map[bool]string{true: "true", false: "false"}[right] }

func (p past) context(t *testing.T, request index.Request) index.Context {
	block, err := p.index.Context(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return block
}

// failures gives inject the whole output of each failed command. A block is
// confirmed if it holds a finding that the rules draw from that very session.
func (c counts) failures(t *testing.T, p past, s *transcript.Session) {
	findings, err := p.index.List(t.Context(), index.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	own := mine.Failures(s)
	borneOut := map[format.ID]bool{}
	for _, candidate := range mine.Observations(s) {
		borneOut[candidate.ID] = true
	}
	for _, e := range s.Events {
		if e.Kind != transcript.Shell || e.Status != transcript.Failed {
			continue
		}
		var claims []format.ID
		for _, f := range own {
			if f.At == e.At {
				claims = append(claims, f.Claims...)
			}
		}
		block := p.context(t, index.Request{Failure: s.Relative(e.Output) + "\n"})
		command, output := text.Clip(text.OneLine(e.Command), 100), text.Clip(text.OneLine(e.Output), 200)
		switch c["failure: commands"]++; {
		case slices.ContainsFunc(block.IDs, func(id format.ID) bool { return slices.Contains(claims, id) || borneOut[id] }):
			c.row(t, "failure: answered, confirmed", command, output, body(block))
		case block.Text != "":
			c.row(t, "failure: answered, not confirmed", command, output, body(block))
		case slices.ContainsFunc(findings, func(f *index.Finding) bool { return slices.Contains(claims, f.ID) && f.Kind != format.Question }):
			c.row(t, "failure: known but not answered", command, output)
		}
	}
}

func (c counts) requests(t *testing.T, p past, s *transcript.Session) {
	for _, turn := range s.Turns() {
		if turn.Prompt == "" {
			continue
		}
		c["request: all"]++
		if block := p.context(t, index.Request{Query: turn.Request()}); block.Text != "" {
			c.row(t, "request: got a block", text.Clip(text.OneLine(turn.Request()), 200), body(block))
		}
	}
}

func body(block index.Context) string {
	lines := strings.Split(block.Text, "\n")
	return strings.Join(lines[3:len(lines)-2], " ")
}
