package extract

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

func cursorFiles(home string, _ []string) (paths []string) {
	for _, pattern := range []string{"*.jsonl", "*/*.jsonl", "*/subagents/*.jsonl"} {
		paths = append(paths, glob(home, "projects/*/agent-transcripts/"+pattern)...)
	}
	return paths
}

// cursorProjectFolder returns the folder, named for the workspace, in which
// Cursor keeps a log, or "" if the log is elsewhere.
func cursorProjectFolder(file File) string {
	i := strings.LastIndex(filepath.ToSlash(file.Path), "/agent-transcripts/")
	if i < 0 || !file.OnDisk() {
		return ""
	}
	return file.Path[:i]
}

// cursorSlug keeps what every version keeps of a path in a folder's name: its
// runs of ASCII letters and digits. Each ends in a dash, so a parent's slug is a prefix.
func cursorSlug(dir string) (slug string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(dir), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		slug += word + "-"
	}
	return slug
}

// workspaces returns the folders with the log's slug in which its calls worked.
func (c *cursorReader) workspaces() (dirs []string) {
	folder := cursorProjectFolder(c.Log.File)
	if folder == "" {
		return nil
	}
	slug, tried := cursorSlug(filepath.Base(folder)), map[string]bool{}
	for i := range c.Events {
		dir := c.Events[i].Dir
		if file := c.Events[i].Path; file != "" {
			dir = path.Dir(slashed(file))
		}
		const longestPath = 4096
		for ; (path.IsAbs(dir) || hasDrive(dir)) && len(dir) < longestPath && !tried[dir]; dir = path.Dir(dir) {
			if tried[dir] = true; cursorSlug(dir) == slug {
				dirs = append(dirs, dir)
				break
			}
		}
	}
	return dirs
}

// cursorPlace works out a log's directory from its slug, which shop/web,
// shop-web and shop_web share. The paths in the log tell them apart. A log with
// none is placed only if a single folder is known to have the slug.
func cursorPlace(log Log, roots []string) string {
	folder := cursorProjectFolder(log.File)
	slug := cursorSlug(filepath.Base(folder))
	near := slices.IndexFunc(roots, func(root string) bool { return strings.HasPrefix(slug, cursorSlug(root)) })
	if folder == "" || near < 0 {
		return ""
	}
	c := &cursorReader{Builder: NewBuilder(log)}
	if _, err := scan(log.File, c.record); err != nil {
		return ""
	}
	dirs := c.workspaces()
	if dirs == nil {
		dirs = cursorFolders(filepath.VolumeName(roots[near])+string(filepath.Separator), slug)
		// These two may have been deleted since.
		for _, dir := range append([]string{cursorTrusted(folder)}, roots...) {
			if dir != "" && cursorSlug(dir) == slug && !slices.Contains(dirs, slashed(dir)) {
				dirs = append(dirs, slashed(dir))
			}
		}
	}
	if len(dirs) != 1 {
		return ""
	}
	return filepath.FromSlash(dirs[0])
}

// cursorFolders lists the folders below dir that have a slug.
func cursorFolders(dir, slug string) (dirs []string) {
	entries, _ := os.ReadDir(dir) // nobody worked where they cannot read
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		below := filepath.Join(dir, entry.Name())
		if own := cursorSlug(below); own == slug {
			dirs = append(dirs, slashed(below))
		} else if strings.HasPrefix(slug, own) {
			dirs = append(dirs, cursorFolders(below, slug)...)
		}
	}
	return dirs
}

// cursorTrusted returns the workspace that Cursor's CLI noted in a project folder, or "".
func cursorTrusted(folder string) string {
	var marker struct {
		Workspace string `json:"workspacePath"`
	}
	if data, err := os.ReadFile(filepath.Join(folder, ".workspace-trusted")); err != nil || decode(data, &marker) != nil {
		return ""
	}
	return marker.Workspace
}
