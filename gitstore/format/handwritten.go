package format

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/araddon/dateparse"
	"gopkg.in/yaml.v3"
)

// DecodeFinding reads the file at path. It forgives what people do when they
// write one: only content is required, and a missing id or kind comes from the
// path, or else from the claim.
func DecodeFinding(path string, data []byte) (*Finding, error) {
	f := &Finding{Confidence: 0.9, Miner: PersonMiner, Scope: Project, ID: PathID(path), Kind: pathKind(path)}
	if !decodeQuickly(data, maxFindingSize, f) {
		fields, err := parse(data, maxFindingSize)
		if err != nil {
			return nil, explainSyntax(err)
		}
		relax(fields)
		if err := fields.Decode(f); err != nil {
			return nil, err
		}
	}
	var kindErr, scopeErr, dateErr error
	f.Kind, kindErr = ParseKind(string(f.Kind))
	f.Scope, scopeErr = ParseScope(string(f.Scope))
	f.Date, dateErr = parseDate(string(f.Date))
	if err := errors.Join(kindErr, scopeErr, dateErr); err != nil {
		return nil, err
	}
	if err := errors.Join(parseIDs("supersedes", f.Supersedes), parseIDs("contradicts", f.Contradicts)); err != nil {
		return nil, err
	}
	f.Content = strings.TrimSpace(f.Content)
	f.ID = ID(strings.ToLower(string(f.ID)))
	if f.ID == "" {
		f.ID = f.ClaimID()
	}
	f.Edited = f.Miner != PersonMiner && EditedFinding(path, data, f)
	return f, f.Validate()
}

func parseIDs(field string, ids []ID) error {
	for i, id := range ids {
		ids[i] = ID(strings.ToLower(string(id)))
		if !ids[i].Valid() {
			return fmt.Errorf("%s %q, which is not a whole id of %d hex digits", field, id, idLength)
		}
	}
	return nil
}

// explainSyntax names the likely cause of the errors that prose gives in YAML.
func explainSyntax(err error) error {
	switch {
	case strings.Contains(err.Error(), "cannot start any token"):
		return fmt.Errorf("%w (quote text that starts with ` or @, indent with spaces, and leave out code fences)", err)
	case strings.Contains(err.Error(), "mapping values are not allowed"):
		return fmt.Errorf("%w (quote text that holds a colon, and put a plain space after a field's name)", err)
	}
	return err
}

// relax accepts field names in any case, a quoted number, and "a, b" for a
// list. Taken for an unknown field, "Kind:" would be dropped without a word.
func relax(fields *yaml.Node) {
	for i := 0; i+1 < len(fields.Content); i += 2 {
		name, value := fields.Content[i], fields.Content[i+1]
		name.Value = strings.ToLower(name.Value)
		if name.Value == "confidence" && value.Kind == yaml.ScalarNode {
			value.Tag = ""
			value.Style = 0
		}
		if !slices.Contains([]string{"tags", "paths", "globs", "supersedes", "contradicts"}, name.Value) || value.Kind != yaml.ScalarNode || value.ShortTag() == "!!null" {
			continue
		}
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for item := range strings.SplitSeq(value.Value, ",") {
			item = strings.TrimSpace(item)
			if item != "" {
				list.Content = append(list.Content, stringNode(item))
			}
		}
		fields.Content[i+1] = list
	}
}

// parseDate reads a day or a timestamp, but not 01/02/2026, which could be either of two days.
func parseDate(typed string) (Date, error) {
	typed = strings.TrimSpace(typed)
	if day, err := time.Parse(time.DateOnly, typed); typed == "" || err == nil && day.Year() > 0 {
		return Date(typed), nil
	}
	day, err := dateparse.ParseStrict(typed)
	switch {
	case errors.Is(err, dateparse.ErrAmbiguousMMDD):
		return "", fmt.Errorf("date %q does not say which number is the day; write it as 2026-01-31", typed)
	case err != nil || day.Year() == 0:
		return "", fmt.Errorf("date %q is not of the form 2026-01-31", typed)
	}
	return DateOf(day), nil
}

// WithID returns the path and bytes that give a hand-written finding its id, so
// that a later edit keeps it. Comments and unknown fields stay. It reports false
// if the file names an id already, or cannot be rewritten.
func WithID(file string, data []byte, id ID) (newFile string, newData []byte, ok bool) {
	fields, err := parse(data, maxFindingSize)
	if err != nil || PathID(file) != "" {
		return "", nil, false
	}
	for i := 0; i+1 < len(fields.Content); i += 2 {
		if strings.EqualFold(fields.Content[i].Value, "id") {
			if value := fields.Content[i+1]; value.Value != "" && value.ShortTag() != "!!null" {
				return "", nil, false
			}
			fields.Content = slices.Delete(fields.Content, i, i+2)
			break
		}
	}
	fields.Content = slices.Insert(fields.Content, 0, stringNode("id"), stringNode(string(id)))
	newData, err = write(quoted(fields), maxFindingSize)
	// The name has no variant, so the file still counts as a person's.
	stem, _ := splitName(file)
	newFile = path.Dir(file) + "/" + stem + "-" + string(id) + ".yaml"
	if err == nil {
		_, err = DecodeFinding(newFile, newData)
	}
	return newFile, newData, err == nil
}
