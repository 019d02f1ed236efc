package archive

import (
	"io"
	"os"
	"path/filepath"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// These files hold what this clone knows, and has left off the ref. Package
// gitstore writes them, under the ref's lock.
const namesFile, sketchesFile = "names.json", "sketches.json"

// Names are those that a session's record leaves out, as the remote does not have them.
type Names struct {
	Branch string   `json:"branch,omitempty"`
	Files  []string `json:"files,omitempty"`
}

// Empty reports whether nothing is left out.
func (n Names) Empty() bool { return n.Branch == "" && len(n.Files) == 0 }

// Names returns what the records leave out, by session.
func (a Archive) Names() map[string]Names { return readTable[string, Names](a, namesFile) }

// SetNames replaces what [Archive.Names] returns.
func (a Archive) SetNames(names map[string]Names) error { return a.writeTable(namesFile, names) }

// Sketches returns what the markers leave out: the sketches of wordings that were never shared.
func (a Archive) Sketches() map[format.ID]format.Sketch {
	return readTable[format.ID, format.Sketch](a, sketchesFile)
}

// SetSketches replaces what [Archive.Sketches] returns.
func (a Archive) SetSketches(sketches map[format.ID]format.Sketch) error {
	return a.writeTable(sketchesFile, sketches)
}

// readTable takes a missing or damaged file for an empty one: the ref serves without it.
func readTable[K ~string, V any](a Archive, name string) map[K]V {
	var table map[K]V
	data, err := os.ReadFile(filepath.Join(string(a), name))
	if err != nil || json.Unmarshal(data, &table) != nil || table == nil {
		return map[K]V{}
	}
	return table
}

func (a Archive) writeTable(name string, table any) error {
	data, err := json.Marshal(table)
	if err != nil {
		return err
	}
	return a.WriteFile(name, append(data, '\n'))
}

// WriteFile replaces a file at the top of the archive, in one step and for good.
func (a Archive) WriteFile(name string, data []byte) error {
	if err := a.make(); err != nil {
		return err
	}
	return a.explain(replace(filepath.Join(string(a), name), true, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}))
}
