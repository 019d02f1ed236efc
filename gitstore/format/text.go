package format

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Text is one value or comment in a file.
type Text struct {
	Line  int
	Field string // the top-level field that it is in; "" for a comment
	Value string
}

// Texts returns all the text in a file as a reader would get it, with YAML's
// quoting undone. A field that the format lacks comes as "name: value". A file
// that is not YAML comes line by line.
func Texts(data []byte) (texts []Text) {
	fields, err := parse(data, MaxSessionSize)
	if err != nil {
		for i, line := range strings.Split(string(data), "\n") {
			texts = append(texts, Text{Line: i + 1, Value: line})
		}
		return texts
	}
	visit(fields, "", "", func(t Text) string {
		texts = append(texts, t)
		return t.Value
	})
	return texts
}

// MapTexts returns a finding's file with each value and comment passed through
// change. If nothing changes, the bytes are the same.
func MapTexts(data []byte, change func(string) string) ([]byte, error) {
	fields, err := parse(data, maxFindingSize)
	if err != nil {
		return nil, err
	}
	changed := false
	visit(fields, "", "", func(t Text) string {
		value := change(t.Value)
		changed = changed || value != t.Value
		return value
	})
	if !changed {
		return data, nil
	}
	return write(quoted(fields), maxFindingSize)
}

// visit replaces each text below a node. name is that of the field it is the value of.
func visit(node *yaml.Node, field, name string, replace func(Text) string) {
	for _, comment := range []*string{&node.HeadComment, &node.LineComment, &node.FootComment} {
		if *comment != "" {
			*comment = replace(Text{Line: max(node.Line, 1), Value: *comment})
		}
	}
	if node.Kind == yaml.ScalarNode {
		label := ""
		if name != "" && !knownField(name) {
			label = name + ": "
		}
		if value := strings.TrimPrefix(replace(Text{node.Line, field, label + node.Value}), label); value != node.Value {
			node.Value = value
			node.Tag = "!!str"
			node.Style = yaml.DoubleQuotedStyle
		}
	}
	for i, child := range node.Content {
		switch {
		case node.Kind != yaml.MappingNode:
			visit(child, field, name, replace)
		case i%2 == 0:
			visit(child, "", "", replace)
		case field == "":
			visit(child, strings.ToLower(node.Content[i-1].Value), node.Content[i-1].Value, replace)
		default:
			visit(child, field, node.Content[i-1].Value, replace)
		}
	}
}

func knownField(name string) bool {
	return slices.ContainsFunc([]reflect.Type{reflect.TypeFor[Finding](), reflect.TypeFor[Evidence](), reflect.TypeFor[Session](),
		reflect.TypeFor[ToolUse](), reflect.TypeFor[Slice](), reflect.TypeFor[Observation](), reflect.TypeFor[Span]()}, func(t reflect.Type) bool { return hasField(t, name) })
}

func hasField(t reflect.Type, name string) bool {
	for i := range t.NumField() {
		if known, _, _ := strings.Cut(t.Field(i).Tag.Get("yaml"), ","); strings.EqualFold(known, name) {
			return true
		}
	}
	return false
}

// Flaw is something wrong at a line of a file.
type Flaw struct {
	Line    int
	Message string
	Minor   bool // the file works, but perhaps not as its writer meant
}

// Check returns what is wrong with the file of a finding or a session record.
func Check(path string, data []byte) (flaws []Flaw) {
	lineOf := func(field string) int {
		for _, t := range Texts(data) {
			if t.Field == field {
				return t.Line
			}
		}
		return 1
	}
	var err error
	if strings.HasPrefix(path, SessionsDir+"/") {
		var s *Session
		s, err = DecodeSession(data)
		if err == nil && HasVariant(path) && PathID(path) != SessionID(s.Name) {
			err = errors.New("session is not the one that the file's name gives")
		}
	} else if f, decodeErr := DecodeFinding(path, data); decodeErr != nil {
		err = decodeErr
	} else if named := PathID(path); named != "" && named != f.ID {
		err = fmt.Errorf("id %s is not the %s in the file's name; a change of id rejects the old one", f.ID, named)
	} else if f.Key != "" && f.Key.ID() != f.ID {
		err = fmt.Errorf("key does not hash to the id %s; leave both as they were written", f.ID)
	} else if fields, _ := parse(data, maxFindingSize); fields != nil {
		for name := range slices.Chunk(fields.Content, 2) {
			if !hasField(reflect.TypeFor[Finding](), name[0].Value) {
				flaws = append(flaws, Flaw{name[0].Line, fmt.Sprintf("the field %.40q is unknown, and ignored", name[0].Value), true})
			}
		}
	}
	if err == nil {
		return flaws
	}
	// An error names its line, or starts with the name of its field.
	message := strings.Join(strings.Fields(err.Error()), " ")
	field, _, _ := strings.Cut(message, " ")
	line := lineOf(field)
	if found := regexp.MustCompile(`^(?:yaml: )?(?:unmarshal errors: )?line (\d+): (.*)`).FindStringSubmatch(message); found != nil {
		line, _ = strconv.Atoi(found[1]) // the pattern leaves only digits
		message = found[2]
	}
	return []Flaw{{Line: line, Message: message}}
}
