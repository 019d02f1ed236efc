package cursor

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var uuid = text.Pattern(`^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)

// identity returns a log's id, its parent's if it is a subagent's, and a
// hash of its opening, which copies of the conversation share.
//
// The id is only in the file's name. A log under another name goes by its
// opening, which runs to the first reply because prompts such as "commit this"
// recur. Until that reply the opening is empty.
func identity(file logfile.File) (id, parent, opening string) {
	var history string
	_, _ = logfile.Scan(file, func(data []byte) error { // reading the log reports what is wrong with it
		var r record
		if err := jsonval.Decode(data, &r); err != nil || !r.isMessage() {
			return err
		}
		history = r.extend(history)
		if r.Role == "assistant" {
			opening = history
			return logfile.ErrStop
		}
		return nil
	})
	if folder := path.Dir(filepath.ToSlash(file.Path)); path.Base(folder) == "subagents" {
		parent = path.Base(path.Dir(folder))
	}
	id = file.Stem()
	if !uuid().MatchString(id) && projectFolder(file) == "" {
		id = cmp.Or(opening, unanswered)
	}
	return id, parent, opening
}

// unanswered stands for the id of a log that has none yet.
const unanswered = "unanswered"

// extend adds the message to a hash of those before it, whatever the layout of the JSON.
func (r *record) extend(history string) string {
	for _, block := range r.Message.Content {
		var input map[string]json.RawMessage
		_ = jsonval.Decode(block.Input, &input) // text has none, and a patch is a bare string
		history = transcript.Fingerprint(history, block.Text, block.Name)
		for _, name := range slices.Sorted(maps.Keys(input)) {
			var value string
			_ = jsonval.Decode(input[name], &value) // other values have more than one spelling
			history = transcript.Fingerprint(history, name, value)
		}
	}
	return history
}
