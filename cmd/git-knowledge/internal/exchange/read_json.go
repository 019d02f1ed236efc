package exchange

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// object has the fields of every shape: a finding of ours, a campaign and its
// findings, and a session's description and its facts.
type object struct {
	format.Finding
	Confidence json.Number     `json:"confidence"`
	Evidence   json.RawMessage `json:"evidence"` // ours is a list, a fact's a string
	ID         json.RawMessage `json:"id"`       // other tools have ids of their own

	Findings      []json.RawMessage `json:"findings"`
	Type          string            `json:"type"`
	SourceTaskIDs []string          `json:"sourceTaskIds"`

	Meta      meta              `json:"meta"`
	Knowledge []json.RawMessage `json:"knowledge"`
	Fact      string            `json:"fact"`
	Category  string            `json:"category"`
	Repo      string            `json:"repo"`
}

type meta struct {
	SessionID string `json:"session_id"`
	Program   string `json:"program"`
}

// jsonReader finds the line of each value by searching on from the last.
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
		case err == nil:
			whole.value(value, meta{})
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
	return !strings.HasPrefix(strings.TrimSpace(content), "[") && slices.ContainsFunc(strings.Split(content, "\n"), func(line string) bool {
		return strings.HasPrefix(line, "{") && json.Valid([]byte(line))
	})
}

func readLines(content string) (rows []Row) {
	for n, line := range strings.Split(content, "\n") {
		line = strings.TrimSpace(line)
		if line != "" {
			r := &jsonReader{rest: line, line: n + 1}
			r.value(json.RawMessage(line), meta{})
			rows = append(rows, r.rows...)
		}
	}
	return rows
}

func (r *jsonReader) value(raw json.RawMessage, session meta) {
	at := max(0, strings.Index(r.rest, string(raw)))
	r.skip(at)
	var o object
	var err error
	if raw[0] == '[' {
		err = json.Unmarshal(raw, &o.Findings)
	} else {
		err = json.Unmarshal(raw, &o)
	}
	if err == nil && (o.Findings != nil || o.Knowledge != nil) {
		for _, inner := range append(o.Findings, o.Knowledge...) {
			r.value(inner, o.Meta)
		}
		return
	}
	row := Row{Line: r.line, Err: explain(err)}
	if err == nil {
		row.Finding, row.Err = o.finding(session)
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
	case err == nil:
		return nil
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
