package geminicli

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
)

func memories(home string, roots []string) (found []agent.Memory) {
	for _, dir := range agent.Glob(ownFolder(home), "tmp/*/memory") {
		project := filepath.Dir(dir)
		recorded := dirOfProject(project)
		isOurs := func(root string) bool {
			sum := sha256.Sum256([]byte(root))
			return agent.SameFile(root, recorded) || filepath.Base(project) == hex.EncodeToString(sum[:])
		}
		if slices.ContainsFunc(roots, isOurs) {
			found = append(found, agent.MarkdownIn(dir, filepath.Base(project)))
		}
	}
	return found
}
