package geminicli

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ownFolder allows for GEMINI_CLI_HOME, which stands for the user's home and not for .gemini in it.
func ownFolder(home string) string {
	if home != "" && filepath.Base(home) != ".gemini" {
		return filepath.Join(home, ".gemini")
	}
	return home
}

func files(home string, _ []string) (paths []string) {
	for _, pattern := range []string{"*.json", "*.jsonl", "*/*.json", "*/*.jsonl"} {
		paths = append(paths, agent.Glob(ownFolder(home), "tmp/*/chats/"+pattern)...)
	}
	return paths
}

// recordedDir returns the working directory that Gemini CLI noted for the
// folder that holds a log, tmp/<project>/chats, or "".
func recordedDir(file logfile.File) string {
	chats := filepath.Dir(file.Path)
	if filepath.Base(chats) != "chats" {
		chats = filepath.Dir(chats) // a subagent's log lies one deeper
	}
	if !file.OnDisk() || filepath.Base(chats) != "chats" {
		return ""
	}
	return dirOfProject(filepath.Dir(chats))
}

func dirOfProject(project string) string {
	marker, _ := os.ReadFile(filepath.Join(project, ".project_root")) // older versions write neither file
	if dir := strings.TrimSpace(string(marker)); dir != "" {
		return dir
	}
	var registry struct {
		Projects map[string]string `json:"projects"`
	}
	data, err := os.ReadFile(filepath.Join(project, "..", "..", "projects.json"))
	if err != nil || jsonval.Decode(data, &registry) != nil {
		return ""
	}
	var dirs []string
	for dir, slug := range registry.Projects {
		if slug == filepath.Base(project) {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) != 1 {
		return ""
	}
	return dirs[0]
}

var projectHash = text.Pattern(`"projectHash"\s*:\s*"([0-9a-f]{64})"`)

// place falls back on the header's hash of the working directory. A hash
// can only confirm a guess, so it tries the roots and two levels below them.
func place(log logfile.Log, roots []string) string {
	if dir := recordedDir(log.File); dir != "" {
		return dir
	}
	start, _ := log.Start() // a log that cannot be read has no place
	hash := projectHash().FindSubmatch(start)
	if hash == nil {
		return ""
	}
	for _, root := range roots {
		for _, dir := range slices.Concat([]string{filepath.Clean(root)}, agent.Glob(root, "*"), agent.Glob(root, "[^.]*/*")) {
			if sum := sha256.Sum256([]byte(dir)); hex.EncodeToString(sum[:]) == string(hash[1]) {
				return dir
			}
		}
	}
	return ""
}
