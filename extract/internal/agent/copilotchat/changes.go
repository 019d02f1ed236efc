package copilotchat

import (
	"bufio"
	stdjson "encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// The kinds of change. A log opens with the whole chat, and is begun afresh from time to time.
const (
	whole = iota
	set
	push // onto a list, which is first cut to a length if one is given
	unset
)

type change struct {
	Kind   *int             `json:"kind"`
	Path   []jsonval.Scalar `json:"k"`
	Value  json.RawMessage  `json:"v"`
	Length *int             `json:"i"`
}

// apply takes a change, or the whole chat as older versions and exports have it.
func (c *chat) apply(data []byte) error {
	var ch change
	if err := jsonval.Decode(data, &ch); err != nil {
		return err
	}
	switch {
	case ch.Kind == nil:
		return c.replace(data)
	case *ch.Kind == whole:
		return c.replace(ch.Value)
	case *ch.Kind > unset || *ch.Kind < whole:
		return logfile.ErrMisshapen
	case len(ch.Path) == 0 || ch.Path[0] != "requests":
		return nil
	case len(ch.Path) == 1:
		c.Requests = changed(c.Requests, &ch)
		return nil
	}
	n, err := strconv.Atoi(string(ch.Path[1]))
	if err != nil || n < 0 || n >= len(c.Requests) {
		return logfile.ErrMisshapen
	}
	return c.Requests[n].apply(&ch, ch.Path[2:])
}

func (c *chat) replace(data []byte) error {
	var fresh chat
	if err := jsonval.Decode(data, &fresh); err != nil || fresh.Responder == nil {
		return err
	}
	*c = fresh
	return nil
}

func (q *request) apply(ch *change, path []jsonval.Scalar) error {
	switch {
	case len(path) == 0:
		*q = request{}
	case len(path) == 1 && path[0] == "response":
		q.Response = changed(q.Response, ch)
		return nil
	case *ch.Kind == push: // no other list is read
		return nil
	case path[0] == "result":
		q.Result = request{}.Result
	case path[0] == "shouldBeRemovedOnSend":
		q.Undone = nil
	}
	value := ch.Value
	if value == nil {
		return nil
	}
	for _, key := range slices.Backward(path) {
		value = fmt.Appendf(nil, "{%s:%s}", jsonval.Quote(string(key)), value)
	}
	if jsonval.Decode(value, q) != nil {
		return logfile.ErrMisshapen
	}
	return nil
}

func changed[T any](old list[T], ch *change) list[T] {
	var items list[T]
	_ = items.UnmarshalJSON(ch.Value) // it never fails
	if *ch.Kind != push {
		return items
	}
	if ch.Length != nil {
		old = old[:min(max(*ch.Length, 0), len(old))]
	}
	return append(old, items...)
}

// listLarge takes a chat whose first record may be too long for [logfile.Scan], by where it lies.
func listLarge(file logfile.File, _ []byte) ([]logfile.Log, error) {
	if file.Size <= logfile.MaxRecord || filepath.Base(filepath.Dir(file.Path)) != "chatSessions" {
		return nil, nil
	}
	return []logfile.Log{{Part: file.Stem(), Dir: workspaceOf(file), Links: []string{file.Stem()}}}, nil
}

// readLarge reads the first record a request at a time.
func readLarge(log logfile.Log, into *transcript.Builder) error {
	r := &reader{Builder: into, chat: chat{ID: log.Part}}
	err := log.Text(func(in *bufio.Reader) error {
		decoder := stdjson.NewDecoder(in)
		if err := r.chat.stream(decoder, true); err != nil {
			return err
		}
		for record := (stdjson.RawMessage{}); decoder.Decode(&record) == nil; { // the last may be half written
			if r.Record(record) != nil {
				r.Damaged++
			}
		}
		return nil
	})
	r.Finish()
	return err
}

// stream reads a chat or, if it is the outermost value, a change that holds one.
func (c *chat) stream(decoder *stdjson.Decoder, outermost bool) error {
	var value stdjson.RawMessage
	return within(decoder, func() error {
		switch key, err := decoder.Token(); {
		case err != nil:
			return err
		case key == "v" && outermost:
			return c.stream(decoder, false)
		case key == "requests":
			return within(decoder, func() error {
				var q request
				err := decoder.Decode(&value)
				_ = jsonval.Decode(value, &q) // as in a list
				c.Requests = append(c.Requests, q)
				return err
			})
		}
		return decoder.Decode(&value)
	})
}

// within calls next for as long as the object or list ahead holds more.
func within(decoder *stdjson.Decoder, next func() error) error {
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		err = next()
	}
	if err == nil {
		_, err = decoder.Token()
	}
	return err
}
