package extract

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"sync"

	"github.com/goccy/go-json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is the longest record read. A longer one counts as damaged.
const maxLine = 64 << 20

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

// scan calls visit with each JSON record of a log until it returns errStop.
// It counts the lines that are not JSON, but for an unfinished last line,
// which the agent is still writing. The record is valid only during the call.
func scan(path string, visit func(record []byte) error) (damaged int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(file)
	in, err := decoded(buffer)
	if err != nil {
		return 0, err
	}
	var long []byte
	for {
		line, err := in.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			for long = append(long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
				if line, err = in.ReadSlice('\n'); len(long) <= maxLine {
					long = append(long, line...)
				}
			}
			line = long
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return damaged, err
		}
		// A crash can leave zeros where the file had grown but was not yet written.
		line = bytes.Trim(line, "\x00 \t\r\n")
		line = bytes.TrimPrefix(line, []byte("\ufeff")) // from joining files
		last := err != nil
		failure := visitLine(line, visit)
		if errors.Is(failure, errStop) {
			return damaged, nil
		}
		if failure != nil && (!last || line[0] != '{') {
			damaged++
		}
		if last {
			return damaged, nil
		}
	}
}

var (
	errStop = errors.New("stop reading")
	// errMisshapen is for a record that a reader needs but cannot decode.
	errMisshapen = errors.New("misshapen record")
)

func visitLine(line []byte, visit func([]byte) error) error {
	if len(line) == 0 {
		return nil
	}
	if len(line) > maxLine || line[0] != '{' {
		return errors.New("not a record")
	}
	if err := visit(line); err == nil || errors.Is(err, errStop) {
		return err
	}
	// Two writers can leave two records on one line. A record that is JSON,
	// though of a type we do not know, is skipped without being counted.
	var failure error
	for record, err := range values(line) {
		if err != nil {
			if record = afterTear(line); record != nil && errors.Is(visit(record), errStop) {
				return errStop
			}
			return err
		}
		switch err := visit(record); {
		case errors.Is(err, errStop):
			return err
		case errors.Is(err, errMisshapen):
			failure = err
		}
	}
	return failure
}

// afterTear returns the whole record that ends a damaged line, if there is one:
// an agent that is killed in mid-line appends to that line when it is resumed.
func afterTear(line []byte) []byte {
	const mostTries = 32
	for at, tries := 1, 0; tries < mostTries; at++ {
		i := bytes.Index(line[at:], []byte(`{"`))
		if i < 0 {
			break
		}
		at += i
		if before := bytes.TrimRight(line[:at], " "); bytes.ContainsAny(before[len(before)-1:], ":,[") {
			continue // a value of the torn record
		}
		if tries++; stdjson.Valid(line[at:]) {
			return line[at:]
		}
	}
	return nil
}

func values(line []byte) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for decoder := stdjson.NewDecoder(bytes.NewReader(line)); decoder.More(); {
			var value stdjson.RawMessage
			if err := decoder.Decode(&value); !yield(value, err) || err != nil {
				return
			}
		}
	}
}

// decoded undoes gzip and UTF-16.
func decoded(in *bufio.Reader) (*bufio.Reader, error) {
	start, _ := in.Peek(2) // a read error comes back at the next read
	if string(start) == "\x1f\x8b" {
		plain, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(plain)
		start, _ = in.Peek(2)
	}
	if string(start) == "\xff\xfe" || string(start) == "\xfe\xff" {
		return bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop))), nil
	}
	return in, nil
}

// decode is json.Unmarshal, with a panic on odd input turned into an error.
func decode(data []byte, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("decode JSON: %v", cause)
		}
	}()
	return json.Unmarshal(data, into)
}

// misshapen marks the error of decoding a record if the record is of one of the
// types that the reader needs.
func misshapen(data []byte, err error, needed ...string) error {
	var head struct {
		Type    string `json:"type"`
		Payload struct {
			Type string `json:"type"`
		} `json:"payload"`
	}
	if decode(data, &head) == nil && slices.Contains(needed, cmp.Or(head.Payload.Type, head.Type)) {
		return fmt.Errorf("%w: %w", errMisshapen, err)
	}
	return err
}

// textBlocks is message content: a string, or a list of blocks of which only
// the text matters.
type textBlocks []string

func (t *textBlocks) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*t = textBlocks{""}
		return decode(data, &(*t)[0])
	}
	var blocks []struct {
		Text *string `json:"text"`
	}
	if decode(data, &blocks) == nil { // any other shape holds no text
		for _, block := range blocks {
			if block.Text != nil {
				*t = append(*t, *block.Text)
			}
		}
	}
	return nil
}
