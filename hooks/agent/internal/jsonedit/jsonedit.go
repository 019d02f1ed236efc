// Package jsonedit adds to and removes from a JSON file that a person keeps,
// leaving its order, layout and comments alone. Removing what was added gives
// back the same bytes.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// Document is a JSON object, in which comments and trailing commas are allowed.
type Document struct {
	root    hujson.Value
	mark    string // the byte order mark, if it has one
	newline string // empty if it is all on one line
	indent  string
}

// Parse reads a document.
func Parse(data []byte) (*Document, error) {
	d := &Document{newline: "\n", indent: "  "}
	data, marked := bytes.CutPrefix(data, []byte(byteOrderMark))
	if marked {
		d.mark = byteOrderMark
	}
	var err error
	d.root, err = hujson.Parse(data)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("not a JSON object")
	}
	if bytes.Contains(data, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		_, last := cutLastLine(object.Members[0].Name.BeforeExtra)
		if indent := bytes.TrimLeft(last, "\r\n"); len(indent) < len(last) {
			d.indent = string(indent)
		} else if !bytes.Contains(bytes.TrimSpace(data), []byte("\n")) {
			d.newline = ""
			d.indent = ""
		}
	}
	return d, nil
}

// Bytes returns the document's text.
func (d *Document) Bytes() []byte { return append([]byte(d.mark), d.root.Pack()...) }

// Root returns the outermost object.
func (d *Document) Root() *Node { return &Node{d, &d.root, 0} }

// Node is a value in a document. It is valid until its parent is changed. A nil
// Node stands for a value that is not there, and may be read.
type Node struct {
	document *Document
	value    *hujson.Value
	depth    int
}

// An item is a member of an object, or an element of an array, which has no name.
type item struct{ name, value *hujson.Value }

// lead returns the space and comments before the item.
func (i item) lead() *hujson.Extra {
	if i.name != nil {
		return &i.name.BeforeExtra
	}
	return &i.value.BeforeExtra
}

// items also returns what stands before the closing bracket, or nil if there is no bracket.
func (n *Node) items() (items []item, tail *hujson.Extra) {
	if n == nil {
		return nil, nil
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			items = append(items, item{&v.Members[i].Name, &v.Members[i].Value})
		}
		tail = &v.AfterExtra
	case *hujson.Array:
		for i := range v.Elements {
			items = append(items, item{nil, &v.Elements[i]})
		}
		tail = &v.AfterExtra
	}
	return items, tail
}

func (i item) key() string {
	if i.name == nil {
		return ""
	}
	return i.name.Value.(hujson.Literal).String()
}

// IsObject reports whether the node is an object.
func (n *Node) IsObject() bool { return n != nil && n.value.Value.Kind() == '{' }

// IsArray reports whether the node is an array.
func (n *Node) IsArray() bool { return n != nil && n.value.Value.Kind() == '[' }

// Children returns the values in an object or array.
func (n *Node) Children() (children []*Node) {
	items, _ := n.items()
	for _, item := range items {
		children = append(children, &Node{n.document, item.value, n.depth + 1})
	}
	return children
}

// Get returns a member of an object. Of two with one name it is the last, as for JavaScript.
func (n *Node) Get(name string) *Node {
	items, _ := n.items()
	for _, item := range slices.Backward(items) {
		if item.name != nil && item.key() == name {
			return &Node{n.document, item.value, n.depth + 1}
		}
	}
	return nil
}

// Decode reads the node as encoding/json would, and reports whether it could.
func (n *Node) Decode(into any) bool {
	if n == nil {
		return false
	}
	plain := n.value.Clone()
	plain.Minimize()
	return json.Unmarshal(plain.Pack(), into) == nil
}

// Add puts value at the end of an object, under name, or of an array. It is
// laid out like the rest of the document.
func (n *Node) Add(name string, value any) (*Node, error) {
	items, tail := n.items()
	if tail == nil {
		return nil, errors.New("not an object or array")
	}
	d := n.document
	margin := strings.Repeat(d.indent, n.depth+1)
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, d.indent)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	added, err := hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(encoded.Bytes()), []byte("\n"), []byte(d.newline)))
	if err != nil {
		return nil, err
	}
	// A comment before the closing bracket stays with the item that it followed.
	comments, closing := cutLastLine(*tail)
	lead := slices.Concat(comments, hujson.Extra(d.newline+margin))
	*tail = closing
	if len(items) == 0 && len(comments) == 0 && len(closing) == 0 {
		*tail = hujson.Extra(d.newline + strings.Repeat(d.indent, n.depth))
	}
	if len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // a trailing comma
	}
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		if d.newline != "" {
			added.BeforeExtra = hujson.Extra(" ")
		}
		v.Members = append(v.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = lead
		v.Elements = append(v.Elements, added)
	}
	return n.Children()[len(items)], nil
}

// Remove takes out the members or elements that unwanted picks, but not the
// comments around them. It reports whether that left the node with nothing in it.
func (n *Node) Remove(unwanted func(name string, child *Node) bool) (emptied bool) {
	items, _ := n.items()
	for i, item := range slices.Backward(items) {
		if unwanted(item.key(), &Node{n.document, item.value, n.depth + 1}) {
			emptied = n.remove(i)
		}
	}
	return emptied
}

func (n *Node) remove(i int) (emptied bool) {
	items, tail := n.items()
	comments, _ := cutLastLine(*items[i].lead())
	next := tail
	if i+1 < len(items) {
		next = items[i+1].lead()
	} else if i > 0 && items[i].value.AfterExtra == nil { // no trailing comma is to be left
		comments = slices.Concat(items[i-1].value.AfterExtra, comments)
		items[i-1].value.AfterExtra = nil
	} else if i > 0 { // one is, which hujson marks by a slice that is not nil
		items[i-1].value.AfterExtra = append(hujson.Extra{}, items[i-1].value.AfterExtra...)
	}
	if bytes.Contains(comments, []byte("//")) && !bytes.HasSuffix(comments, []byte("\n")) && !bytes.HasPrefix(bytes.TrimLeft(*next, "\r"), []byte("\n")) {
		comments = slices.Concat(comments, hujson.Extra("\n")) // or it would swallow what follows
	}
	*next = slices.Concat(comments, *next)
	switch v := n.value.Value.(type) {
	case *hujson.Object:
		v.Members = slices.Delete(v.Members, i, i+1)
	case *hujson.Array:
		v.Elements = slices.Delete(v.Elements, i, i+1)
	}
	emptied = len(items) == 1 && len(bytes.TrimSpace(*tail)) == 0
	if emptied {
		*tail = nil
	}
	return emptied
}

// cutLastLine splits off the blank space at the end, from its last line break if it has one.
func cutLastLine(extra hujson.Extra) (before, last hujson.Extra) {
	before = bytes.TrimRight(extra, " \t")
	before = bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r"))
	return before, extra[len(before):]
}
