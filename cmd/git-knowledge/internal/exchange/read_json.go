package exchange

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// object has the fields of every shape of row: a finding of ours, one of a campaign, and a session's fact.
type object struct {
	format.Finding
	Confidence json.Number     `json:"confidence"`
	Evidence   json.RawMessage `json:"evidence"` // ours is a list, a fact's a string
	ID         json.RawMessage `json:"id"`       // other tools have ids of their own

	Type          string   `json:"type"`
	SourceTaskIDs []string `json:"sourceTaskIds"`

	Fact     string `json:"fact"`
	Category string `json:"category"`
	Repo     string `json:"repo"`
}

type meta struct {
	SessionID string `json:"session_id"`
	Program   string `json:"program"`
}

// A list refuses more values than a file may have rows.
type list []json.RawMessage

func (l *list) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*[]json.RawMessage)(l))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for *l = (list{}); err == nil && decoder.More(); {
		if len(*l) == mostRows {
			return errManyRows
		}
		var value json.RawMessage
		err = decoder.Decode(&value)
		*l = append(*l, value)
	}
	return err
}

// holder is the part of an object that may hold others.
type holder struct {
	Findings  list `json:"findings"`
	Knowledge list `json:"knowledge"`
	Meta      meta `json:"meta"`
}

// jsonReader finds the line of each value by searching on from the last. It stops once it has too many rows.
type jsonReader struct {
	rest string
	line int
	rows []Row
}

func readJSON(content string) []Row {
	whole := &jsonReader{rest: content, line: 1}
	decoder := json.NewDecoder(strings.NewReader(content))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		switch {
		case len(whole.rows) > mostRows:
			return whole.rows
		case err == nil:
			whole.value(value, meta{}, 0)
			continue
		case errors.Is(err, io.EOF):
			return whole.rows
		case isJSONLines(content):
			return readLines(content)
		}
		at := len(strings.TrimRight(content, "\n"))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			// The decoder's own offset leaves out the space between values.
			start := int(decoder.InputOffset())
			if again, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content[start:]), &value)); ok {
				syntax = again
				at = start + int(again.Offset) - 1
			}
			err = syntax
		}
		return append(whole.rows, Row{Line: 1 + strings.Count(content[:max(0, at)], "\n"), Err: fmt.Errorf("not JSON: %w", err)})
	}
}

// isJSONLines reports whether the file is a value to a line, so that the lines after a bad one can be read.
func isJSONLines(content string) bool {
	for line := range strings.Lines(content) {
		if strings.HasPrefix(line, "{") && json.Valid([]byte(line)) {
			return !strings.HasPrefix(strings.TrimSpace(content), "[")
		}
	}
	return false
}

func readLines(content string) (rows []Row) {
	n := 0
	for line := range strings.Lines(content) {
		n++
		line = strings.TrimSpace(line)
		if line != "" && len(rows) <= mostRows {
			r := &jsonReader{rest: line, line: n}
			r.value(json.RawMessage(line), meta{}, 0)
			rows = append(rows, r.rows...)
		}
	}
	return rows
}

func (r *jsonReader) value(raw json.RawMessage, session meta, depth int) {
	if len(r.rows) > mostRows {
		return
	}
	at := max(0, strings.Index(r.rest, string(raw)))
	r.skip(at)
	var h holder
	var err error
	if raw[0] == '[' {
		err = json.Unmarshal(raw, &h.Findings)
	} else {
		err = json.Unmarshal(raw, &h)
	}
	row := Row{Line: r.line}
	var o object
	switch holds := h.Findings != nil || h.Knowledge != nil; {
	case err != nil:
		row.Err = explain(err)
	case holds && depth < mostDepth:
		for _, inner := range append(h.Findings, h.Knowledge...) {
			r.value(inner, h.Meta, depth+1)
		}
		return
	case holds:
		row.Err = fmt.Errorf("it is over the limit of %d lists in lists", mostDepth)
	case len(raw) > rowMegabytes<<20:
		row.Err = text.TooLong(rowMegabytes)
	default:
		if row.Err = explain(json.Unmarshal(raw, &o)); row.Err == nil {
			row.Finding, row.Err = o.finding(session)
		}
	}
	r.rows = append(r.rows, row)
	r.skip(len(raw))
}

func (r *jsonReader) skip(n int) {
	r.line += strings.Count(r.rest[:n], "\n")
	r.rest = r.rest[n:]
}

// explain says what is wrong without the names of our types.
func explain(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil || errors.Is(err, errManyRows):
		return err
	case strings.Contains(err.Error(), "Number"):
		return errors.New("confidence must be a number from 0 to 1")
	case !ok:
		return fmt.Errorf("not JSON: %w", err)
	case mismatch.Field == "":
		return fmt.Errorf("a finding must be an object, not a JSON %s", mismatch.Value)
	}
	wanted := map[reflect.Kind]string{reflect.Slice: "a list", reflect.Struct: "an object"}[mismatch.Type.Kind()]
	return fmt.Errorf("%s must hold %s, not a JSON %s", strings.TrimPrefix(mismatch.Field, "Finding."), cmp.Or(wanted, "text"), mismatch.Value)
}

const (
	unstated  = 0.7 // the confidence of a row that gives none
	weak      = 0.3
	mostCited = 20
)

func (o *object) finding(session meta) (f format.Finding, err error) {
	f = o.Finding
	f.Content = cmp.Or(f.Content, o.Fact)
	if f.Content == "" {
		return f, errors.New(`it has no "content" or "fact"`)
	}
	if f.Kind != "" && json.Unmarshal(o.ID, &f.ID) != nil || !f.ID.Valid() {
		f.ID = ""
	}
	kind := cmp.Or(string(f.Kind), o.Type, o.Category, string(format.Fact))
	if strings.EqualFold(strings.TrimSpace(kind), workspaceFact) {
		kind = string(format.Fact)
	}
	if f.Kind, err = format.ParseKind(kind); err != nil {
		return f, err
	}
	if strings.EqualFold(o.Repo, string(format.Global)) {
		f.Scope = format.Global
	}
	if f.Scope, err = format.ParseScope(string(cmp.Or(f.Scope, format.Project))); err != nil {
		return f, err
	}
	f.Miner = cmp.Or(f.Miner, format.ImportMiner)
	f.Confidence = unstated
	if o.Confidence != "" {
		if f.Confidence, err = o.Confidence.Float64(); err != nil {
			return f, fmt.Errorf("confidence %s is not between 0 and 1", o.Confidence)
		}
	}
	// What our own extract prints is true of one session: worth finding, not worth telling an agent.
	if session.Program != "" {
		f.Confidence = min(f.Confidence, weak)
	}
	f.Evidence, err = o.evidence(session)
	return f, err
}

func (o *object) evidence(session meta) (list []format.Evidence, err error) {
	var said string
	switch {
	case len(o.Evidence) == 0:
	case json.Unmarshal(o.Evidence, &said) == nil:
		e := format.Evidence{Session: strings.TrimPrefix(session.Program+"/"+session.SessionID, "/"), At: said}
		if strings.Contains(said, " ") {
			e.At, e.Quote = "", said
		}
		if said != "" {
			list = append(list, e)
		}
	case json.Unmarshal(o.Evidence, &list) != nil:
		return nil, errors.New("evidence must be text, or a list of objects with session, at and quote")
	}
	for _, task := range o.SourceTaskIDs {
		list = append(list, format.Evidence{Session: task})
	}
	return list[:min(len(list), mostCited)], nil
}
