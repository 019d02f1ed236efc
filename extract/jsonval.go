package extract

import (
	"bytes"
	"fmt"

	"github.com/goccy/go-json"
)

// decode is json.Unmarshal, with a panic on odd input turned into an error.
func decode(data []byte, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decode JSON: %v", cause)
		}
	}()
	return json.Unmarshal(data, into)
}

// chatUnquote returns the content of a JSON string, and any other value as it is.
func chatUnquote(data []byte) []byte {
	var inner string
	if bytes.HasPrefix(data, []byte(`"`)) && decode(data, &inner) == nil {
		return []byte(inner)
	}
	return data
}

// chatQuote returns text as a JSON string.
func chatQuote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// chatList is a JSON list, or a string that holds one.
type chatList[T any] []T

func (l *chatList[T]) UnmarshalJSON(data []byte) error {
	if data = chatUnquote(data); !bytes.HasPrefix(data, []byte("[")) {
		return nil
	}
	return decode(data, (*[]T)(l))
}
