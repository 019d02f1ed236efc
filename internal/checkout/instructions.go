package checkout

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/words"
)

// The files that tell a newcomer or an agent how to work here, as patterns.
var (
	folderInstructions = []string{"AGENTS.md", "AGENTS.override.md", "AGENT.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md", "QWEN.md", "README.md"}
	rootInstructions   = []string{".claude/CLAUDE.md", ".claude/rules/*.md", ".claude/rules/*/*.md", ".cursorrules", ".cursor/rules/*.md*", ".cursor/rules/*/*.md*",
		".github/copilot-instructions.md", ".github/instructions/*.md", ".windsurfrules", ".windsurf/rules/*.md", ".clinerules", ".clinerules/*.md",
		".hermes.md", "HERMES.md", "CONVENTIONS.md", "CONTRIBUTING.md", ".github/CONTRIBUTING.md", "README", "README.rst", "README.txt", "readme.md", "Readme.md"}
)

// An Instruction is a place in the checkout's instructions.
type Instruction struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// String returns file:line.
func (in Instruction) String() string { return fmt.Sprintf("%s:%d", in.File, in.Line) }

// A passage is a sentence of the instructions, or a few in a row.
type passage struct {
	Instruction
	heading string
	claim   *claim // made when first needed
}

// Says returns where the instructions already say a statement, in whatever
// words, or nil. They are AGENTS.md, CLAUDE.md, their kin and the README, at the
// root and above any of the paths. A statement that they contradict, or that
// adds a name or a number to them, is not said; one that only adds a reason is.
// The block that export keeps does not count.
func (c *Checker) Says(statement string, paths ...string) *Instruction {
	dirs := slices.DeleteFunc(foldersAbove(paths), func(dir string) bool { return c.repo.Top == "" || len(c.instructionsIn(dir).items) == 0 })
	if len(dirs) == 0 {
		return nil
	}
	claims := []claim{claimOf(statement)}
	if rule := claimOf(withoutReason(statement)); len(rule.terms) >= 3 && len(rule.terms) < len(claims[0].terms) {
		claims = append(claims, rule)
	}
	for _, dir := range dirs {
		for _, p := range c.instructionsIn(dir).near(claims[len(claims)-1]) {
			if slices.ContainsFunc(claims, p.says) {
				return &p.Instruction
			}
		}
	}
	return nil
}

// Exported returns a test for the findings in the block that export keeps in the instructions.
func (c *Checker) Exported() func(format.ID) bool {
	var blocks string
	for _, file := range c.instructionFiles(".") {
		_, kept, _ := strings.Cut(c.page(file), markdown.KeptStart)
		blocks += kept
	}
	return func(id format.ID) bool { return strings.Contains(blocks, fmt.Sprintf("(`%.8s`", id)) }
}

func (p *passage) says(c claim) bool {
	if p.claim == nil {
		made := claimOf(p.Text)
		for _, term := range claimOf(p.heading).terms {
			if !made.has(term) {
				made.terms = append(made.terms, term)
			}
		}
		p.claim = &made
	}
	return c.saidBy(*p.claim)
}

var (
	reasonStart = text.Pattern(`(?i),? (?:because|since|so that|otherwise|or else) |[.;] (?:why|reason|otherwise)\b`)
	ordering    = text.Pattern(`(?i)\b(?:always|never|must|should|do not|don['’]t|avoid|prefer)\b|^(?:use|run|keep)\b`)
)

// withoutReason cuts off why a rule holds. Of a fact, the cause is the news.
func withoutReason(statement string) string {
	if at := reasonStart().FindStringIndex(statement); at != nil && ordering().MatchString(statement[:at[0]]) {
		return statement[:at[0]]
	}
	return statement
}

// foldersAbove returns the root, and each folder that is or holds one of the paths.
func foldersAbove(paths []string) []string {
	dirs := []string{"."}
	for _, p := range paths {
		for p = path.Clean(p); filepath.IsLocal(p) && !slices.Contains(dirs, p); p = path.Dir(p) {
			dirs = append(dirs, p)
		}
	}
	return dirs
}

// instructions are those of one folder.
type instructions struct {
	items  []instructionItem
	byTerm map[string][]int // the items that have a term
}

type instructionItem struct {
	file     string
	item     *markdown.Item
	passages []*passage // made when first needed
}

func (c *Checker) instructionsIn(dir string) *instructions {
	if known := c.instructions[dir]; known != nil {
		return known
	}
	found := &instructions{byTerm: map[string][]int{}}
	c.instructions[dir] = found
	files := c.instructionFiles(dir)
	read := text.Set{} // CLAUDE.md is often a link to AGENTS.md, or a copy
	for i := 0; i < len(files); i++ {
		page := c.page(files[i])
		if read[page] {
			continue
		}
		read[page] = true
		for _, item := range markdown.Outline(page) {
			found.add(files[i], item)
			for _, imported := range importsOf(files[i], item) {
				if !slices.Contains(files, imported) {
					files = append(files, imported)
				}
			}
		}
	}
	return found
}

func (c *Checker) instructionFiles(dir string) (files []string) {
	// Most of what is asked about is a file, or has none of them.
	if info, err := os.Stat(filepath.Join(c.repo.Top, dir)); err != nil || !info.IsDir() {
		return nil
	}
	for _, name := range folderInstructions {
		if file := path.Join(dir, name); c.onDisk(file) {
			files = append(files, file)
		}
	}
	if dir == "." && c.repo.Top != "" {
		for _, pattern := range rootInstructions {
			matches, _ := fs.Glob(os.DirFS(c.repo.Top), pattern) // the patterns are sound
			files = append(files, matches...)
		}
	}
	return files
}

const longestPage = 256 << 10

// page returns the start of a file's text, or "" if it is no plain file inside the checkout.
func (c *Checker) page(name string) string {
	root, err := os.OpenRoot(c.repo.Top)
	if err != nil {
		return ""
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := root.Open(name)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.LimitReader(text.Reader(file), longestPage)) // what could be read still counts
	return string(data)
}

var importMark = text.Pattern(`(?:^|\s)@([\w./-]+\.md)\b`)

// importsOf returns the files that an item has an agent read too, as in "@docs/style.md".
func importsOf(file string, item *markdown.Item) (files []string) {
	if item.Role == markdown.Verbatim || !strings.Contains(item.Text, "@") {
		return nil
	}
	for _, found := range importMark().FindAllStringSubmatch(item.Text, -1) {
		files = append(files, path.Join(path.Dir(file), found[1]))
	}
	return files
}

func (in *instructions) add(file string, item *markdown.Item) {
	context := item.Heading()
	if item.Lead != nil {
		context += " " + item.Lead.Text
	}
	for term := range words.Set(context + " " + item.Text) {
		in.byTerm[term] = append(in.byTerm[term], len(in.items))
	}
	in.items = append(in.items, instructionItem{file: file, item: item})
}

// near returns the passages of the items that have most of a claim's terms.
func (in *instructions) near(c claim) (passages []*passage) {
	shared := make([]int, len(in.items))
	for _, term := range c.terms {
		for _, i := range in.byTerm[term] {
			shared[i]++
		}
	}
	for i, n := range shared {
		if n > 1 && 2*n > len(c.terms) {
			passages = append(passages, in.items[i].split()...)
		}
	}
	return passages
}

func (it *instructionItem) split() []*passage {
	const mostSentences = 3
	if it.passages != nil {
		return it.passages
	}
	sentences := slices.Collect(text.Sentences(it.item.Statement()))
	for n := 1; n <= mostSentences; n++ {
		for from := 0; from+n <= len(sentences); from++ {
			said := strings.TrimSpace(strings.Join(sentences[from:from+n], ""))
			it.passages = append(it.passages, &passage{Instruction: Instruction{it.file, it.item.Line, said}, heading: it.item.Heading()})
		}
	}
	return it.passages
}
