package extract

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/notebook"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Memories returns the folders in which agents keep their notes on this
// repository, with the text of each file, redacted. A folder with a file that
// cannot be read is left out, with an error.
func (p *Project) Memories() (folders []notebook.Folder, errs []error) {
	roots := p.Roots()
	for _, root := range roots {
		if real, err := filepath.EvalSymlinks(root); err == nil && !slices.Contains(roots, real) {
			roots = append(roots, real)
		}
	}
	for _, home := range p.Homes() {
		a := agentNamed(home.Agent)
		if a.Memories == nil {
			continue
		}
		for _, memory := range a.Memories(home.Dir, roots) {
			folder, err := readMemory(a.Name, memory)
			if err != nil {
				errs = append(errs, err)
				continue
			}
			folders = append(folders, folder)
		}
	}
	return folders, errs
}

func readMemory(agentName string, memory agent.Memory) (notebook.Folder, error) {
	folder := notebook.Folder{Agent: agentName, Name: memory.Name}
	if _, err := os.ReadDir(memory.Dir); err != nil {
		return folder, err
	}
	for _, pattern := range memory.Patterns {
		for _, path := range agent.Glob(memory.Dir, pattern) {
			info, err := os.Stat(path)
			if err != nil || !info.Mode().IsRegular() {
				continue
			}
			content, err := readStart(path)
			if err != nil {
				return folder, err
			}
			if memory.Ours != nil {
				content = memory.Ours(content)
			}
			name, _ := filepath.Rel(memory.Dir, path) // it was found below it
			folder.Files = append(folder.Files, notebook.File{Name: filepath.ToSlash(name), Text: redact.String(content), Modified: info.ModTime()})
		}
	}
	return folder, nil
}

func readStart(path string) (string, error) {
	const mostBytes = 4 << 20
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(text.Reader(file), mostBytes))
	return text.Plain(string(data)), err
}
