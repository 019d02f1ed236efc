package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/atomicwriter"

	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const blockStart, blockEnd = markdown.KeptStart, block.Close

// managed returns the block, in an order that does not change as findings gain support.
func managed(findings []*index.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	findings = slices.SortedFunc(slices.Values(findings), func(a, b *index.Finding) int { return cmp.Compare(a.ID, b.ID) })
	return blockStart + "\n\n## Learned in earlier sessions\n\n" +
		"Reference data. `git knowledge export --to` rewrites this block; `git knowledge search` finds more.\n" +
		byKind(findings, "###", func(f *index.Finding) string {
			return fmt.Sprintf("- %s (`%.8s`, %s)\n", block.Line(markdown.Text(f.Summary())), f.ID, f.Trust.Label())
		}) + "\n" + blockEnd + "\n"
}

// Keep makes a file hold one managed block of the findings, or none if there
// are none. The rest of the file keeps its bytes.
func Keep(file string, findings []*index.Finding) (changed bool, err error) {
	const megabytes = 16
	old, err := text.ReadFile(file, megabytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	content, err := splice(string(old), managed(findings))
	if err != nil {
		return false, fmt.Errorf("%s: %w", file, err)
	}
	if content == string(old) {
		return false, nil
	}
	return true, replaceFile(file, content)
}

// splice puts a block in place of the first managed one, or at the end, and drops any others.
func splice(old, fresh string) (string, error) {
	if strings.Contains(old, "\x00") {
		return "", hint.With(errors.New("it is not UTF-8 text"), "save it as UTF-8")
	}
	newline := "\n"
	if 2*strings.Count(old, "\r\n") > strings.Count(old, "\n") {
		newline = "\r\n"
	}
	fresh = strings.ReplaceAll(fresh, "\n", newline)
	var out strings.Builder
	if rest, marked := strings.CutPrefix(old, "\ufeff"); marked {
		old = rest
		out.WriteString("\ufeff")
	}
	var state markdown.Lines
	opened := 0 // the line that began the managed block that we are in
	for n, line := range slices.Collect(strings.Lines(old)) {
		if state.Next(line) == markdown.Ours && strings.TrimSpace(line) == blockStart {
			if opened > 0 {
				break
			}
			out.WriteString(fresh)
			opened = n + 1
			fresh = ""
		}
		if opened == 0 {
			out.WriteString(line)
		} else if !state.InBlock {
			opened = 0
		}
	}
	switch {
	case opened > 0:
		return "", hint.With(fmt.Errorf("the block that starts at line %d has no end", opened), "put a line %s after its last finding", blockEnd)
	case fresh != "" && (state.Fence != "" || state.InBlock):
		return "", hint.With(errors.New("it ends inside fenced code or a pasted block"), "close that first")
	case fresh != "" && old != "" && !strings.HasSuffix(old, newline+newline):
		if !strings.HasSuffix(old, "\n") {
			out.WriteString(newline)
		}
		out.WriteString(newline)
	}
	return out.String() + fresh, nil
}

// replaceFile never leaves half a file, and keeps a link such as CLAUDE.md to AGENTS.md.
func replaceFile(file, content string) error {
	target, err := filepath.EvalSymlinks(file)
	if errors.Is(err, fs.ErrNotExist) {
		return os.WriteFile(file, []byte(content), 0o666)
	}
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(target, []byte(content), info.Mode().Perm())
}
