package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// maxKeys bounds a mapping, as yaml.v3 takes quadratic time over its keys.
const maxKeys = 100

// ErrTooLarge means that a file is, or would be, over its size limit.
var ErrTooLarge = errors.New("the file is too large")

func checkSize(size, limit int) error {
	if size > limit {
		return fmt.Errorf("%w: %d bytes; the limit is %d", ErrTooLarge, size, limit)
	}
	return nil
}

// parse returns the mapping that a file holds.
func parse(data []byte, limit int) (*yaml.Node, error) {
	if err := checkSize(len(data), limit); err != nil {
		return nil, err
	}
	var doc, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&doc); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("the file is not a YAML mapping of fields")
	}
	switch err := decoder.Decode(&second); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(second.Content) > 0 && second.Content[0].ShortTag() != "!!null":
		return nil, fmt.Errorf("line %d: a second YAML document; give it a file of its own", second.Line)
	}
	fields := doc.Content[0]
	fields.HeadComment = strings.TrimSpace(doc.HeadComment + "\n" + fields.HeadComment)
	fields.FootComment = strings.TrimSpace(fields.FootComment + "\n" + doc.FootComment)
	return fields, check(fields)
}

func check(node *yaml.Node) error {
	switch {
	case node.Kind == yaml.AliasNode:
		return fmt.Errorf("line %d: YAML aliases are not allowed", node.Line)
	case node.Kind == yaml.MappingNode && len(node.Content) > 2*maxKeys:
		return fmt.Errorf("line %d: more than %d fields", node.Line, maxKeys)
	}
	for _, child := range node.Content {
		if err := check(child); err != nil {
			return err
		}
	}
	return nil
}

func encode(value any, previous []byte, limit int) ([]byte, error) {
	old, _ := parse(previous, limit) // with no readable predecessor there is nothing to carry over
	return write(toNode(reflect.ValueOf(value).Elem(), old), limit)
}

func write(node *yaml.Node, limit int) ([]byte, error) {
	var buf bytes.Buffer
	encoder := yaml.NewEncoder(&buf)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(node), encoder.Close()); err != nil {
		return nil, err
	}
	return buf.Bytes(), checkSize(buf.Len(), limit)
}

// toNode builds the YAML for one of our types, keeping the fields of old that
// the type does not have. Node.Encode cannot serve: it writes some multi-line
// strings in a style that it then fails to read.
func toNode(v reflect.Value, old *yaml.Node) *yaml.Node {
	switch v.Kind() {
	case reflect.String:
		return stringNode(v.String())
	case reflect.Slice:
		list := &yaml.Node{Kind: yaml.SequenceNode}
		olds := itemsByIdentity(old)
		for i := range v.Len() {
			item := v.Index(i)
			if item.Kind() != reflect.Struct {
				list.Content = append(list.Content, toNode(item, nil))
				continue
			}
			node := toNode(item, olds[item.Field(0).String()])
			node.Style = yaml.FlowStyle
			list.Content = append(list.Content, node)
		}
		return list
	case reflect.Struct:
		if stamp, ok := v.Interface().(interface{ MarshalText() ([]byte, error) }); ok {
			text, _ := stamp.MarshalText() // a time out of range becomes null
			return &yaml.Node{Kind: yaml.ScalarNode, Value: string(text)}
		}
		return structNode(v, old)
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(v.Interface())}
	}
}

func structNode(v reflect.Value, old *yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	var known []string
	for i := range v.NumField() {
		name, options, _ := strings.Cut(v.Type().Field(i).Tag.Get("yaml"), ",")
		known = append(known, name)
		field := v.Field(i)
		empty := field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0
		if name == "-" || empty && strings.Contains(options, "omitempty") {
			continue
		}
		value := toNode(field, fieldOf(old, name))
		if strings.Contains(options, "flow") {
			value.Style = yaml.FlowStyle
		}
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, value)
	}
	for i := 0; old != nil && old.Kind == yaml.MappingNode && i+1 < len(old.Content); i += 2 {
		if !slices.Contains(known, old.Content[i].Value) {
			node.Content = append(node.Content, old.Content[i], quoted(old.Content[i+1]))
		}
	}
	return node
}

func isBare(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '/' || c == '.' || c == '_' || c == '-'
}

// stringNode leaves a string bare only if it is a simple word or path.
func stringNode(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(s, "\ufffd")}
	simple := !strings.ContainsFunc(s, func(r rune) bool { return r > '~' || !isBare(byte(r)) })
	if !simple || len(s) <= 3 && strings.Contains(" y n yes no on off ", " "+strings.ToLower(s)+" ") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// quoted makes the multi-line strings in a carried-over value safe to write.
func quoted(node *yaml.Node) *yaml.Node {
	if strings.ContainsAny(node.Value, "\n\u2028\u2029") {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoted(child)
	}
	return node
}

func fieldOf(mapping *yaml.Node, name string) *yaml.Node {
	for i := 0; mapping != nil && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == name {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// itemsByIdentity indexes a list of mappings by their id or name.
func itemsByIdentity(list *yaml.Node) map[string]*yaml.Node {
	if list == nil {
		return nil
	}
	items := map[string]*yaml.Node{}
	for _, item := range list.Content {
		for _, name := range []string{"id", "name"} {
			if value := fieldOf(item, name); value != nil {
				items[value.Value] = item
			}
		}
	}
	return items
}
