// Package jsonval decodes JSON as agents write it, where one field may have
// several shapes. Use [Decode] in place of json.Unmarshal.
package jsonval

import (
	"bytes"
	"fmt"

	"github.com/goccy/go-json"
)

// Decode is json.Unmarshal, with a panic on odd input turned into an error.
func Decode(data []byte, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decode JSON: %v", cause)
		}
	}()
	return json.Unmarshal(data, into)
}

// Unquote returns the content of a JSON string, and any other value as it is.
func Unquote(data []byte) []byte {
	var inner string
	if bytes.HasPrefix(data, []byte(`"`)) && Decode(data, &inner) == nil {
		return []byte(inner)
	}
	return data
}

// Quote returns text as a JSON string.
func Quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// List is a JSON list, or a string that holds one.
type List[T any] []T

// UnmarshalJSON takes a value of any other shape as no list.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	data = Unquote(data)
	if !bytes.HasPrefix(data, []byte("[")) {
		return nil
	}
	return Decode(data, (*[]T)(l))
}
