package logfile

import (
	"bufio"
	"bytes"
	stdjson "encoding/json"
	"errors"
	"io"
	"iter"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Scan calls visit with each JSON record of a log until it returns ErrStop. A
// record is a line or, where the JSON is pretty-printed or one list, a value.
// It counts the lines that are not JSON or are over [MaxRecord], but for an unfinished
// last line, which the agent is still writing. The record is valid only during the call.
func Scan(file File, visit func(record []byte) error) (skipped Skipped, err error) {
	var at Place
	err = file.Text(func(in *bufio.Reader) (err error) {
		if spansLines(in) {
			at.Damaged, err = scanValues(in, visit)
			return err
		}
		return scanLines(in, &at, visit)
	})
	return at.Skipped, err
}

// Skipped counts the lines of a log that could not be read.
type Skipped struct {
	Damaged int
	Long    int // of those, the ones over [MaxRecord]
}

var prettyStart = text.Pattern(`\A\s*(?:\[\s*\{|\{[ \t\r]*\n\s*")`)

// spansLines reports whether the text that in is about to give is pretty-printed JSON, or one list.
func spansLines(in *bufio.Reader) bool {
	start, _ := in.Peek(256) // a read error comes back at the next read
	return prettyStart().Match(start)
}

func scanValues(in *bufio.Reader, visit func([]byte) error) (damaged int, err error) {
	start, _ := in.Peek(256)
	// Each record starts a line as the first does, which is where reading goes on after damage.
	before, _, _ := bytes.Cut(start, []byte("{"))
	list := bytes.Contains(before, []byte("["))
	opening := string(before[bytes.LastIndexByte(before, '\n')+1:]) + "{"
	var pending []byte
	for {
		ahead := bytes.NewReader(pending)
		limit := &capped{io.MultiReader(ahead, in), MaxRecord, ErrLongRecord}
		decoder := stdjson.NewDecoder(limit)
		misshapen, err := visitValues(decoder, limit, list, visit)
		damaged += misshapen
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return damaged, nil
		}
		if _, ok := errors.AsType[*stdjson.SyntaxError](err); !ok {
			return damaged, err
		}
		damaged++
		pending, _ = io.ReadAll(io.MultiReader(decoder.Buffered(), ahead)) // both are in memory
		pending, err = skipToRecord(bytes.TrimLeft(pending, ", \t\r\n"), in, opening)
		if pending == nil {
			return damaged, err
		}
		if list {
			pending = append([]byte("["), pending...)
		}
	}
}

func visitValues(decoder *stdjson.Decoder, limit *capped, list bool, visit func([]byte) error) (misshapen int, err error) {
	if list {
		_, err = decoder.Token()
	}
	for err == nil && decoder.More() {
		var record stdjson.RawMessage
		err = decoder.Decode(&record)
		if err != nil {
			break
		}
		limit.left = MaxRecord
		if failure := visit(record); errors.Is(failure, ErrStop) {
			break
		} else if errors.Is(failure, ErrMisshapen) {
			misshapen++
		}
	}
	return misshapen, err
}

// skipToRecord reads on from pending into in, up to the next line with the given
// opening. It returns what it has read from there, or nil if there is no such line.
func skipToRecord(pending []byte, in *bufio.Reader, opening string) ([]byte, error) {
	mark := []byte("\n" + opening)
	for {
		if at := bytes.Index(pending, mark); at >= 0 {
			return pending[at:], nil
		}
		more, err := in.ReadSlice('\n')
		if len(more) == 0 {
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return nil, err
		}
		pending = append(pending[max(0, len(pending)-len(mark)):], more...)
	}
}

// longLines has room for the lines that are longer than a reader's buffer. Most logs have some.
var longLines = sync.Pool{New: func() any { return new([1 << 20]byte) }}

// scanLines moves at along with the lines that it visits.
func scanLines(in *bufio.Reader, at *Place, visit func([]byte) error) error {
	room := longLines.Get().(*[1 << 20]byte)
	defer longLines.Put(room)
	long := room[:0]
	for {
		line, err := in.ReadSlice('\n')
		size := len(line)
		if errors.Is(err, bufio.ErrBufferFull) {
			long, size, err = readOn(in, append(long[:0], line...))
			line = long
			if long == nil {
				at.Damaged++
				at.Long++
				if _, end := in.Peek(1); at.Offset == 0 && end != nil { // the log is that one record
					return ErrLongRecord
				}
			}
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// A crash can leave zeros where the file had grown but was not yet written.
		line = bytes.Trim(line, "\x00 \t\r\n")
		last := err != nil
		failure := visitLine(line, visit)
		if errors.Is(failure, ErrStop) {
			return nil
		}
		if failure != nil && (!last || line[0] != '{') {
			at.Damaged++
		}
		at.Offset += int64(size)
		if last {
			return nil
		}
	}
}

// readOn adds the rest of a line to its start. It passes over one that is too long, and returns nil.
func readOn(in *bufio.Reader, line []byte) (whole []byte, size int, err error) {
	const longest = MaxRecord + len("\r\n")
	for size = len(line); size <= maxSkip; {
		more, err := in.ReadSlice('\n')
		size += len(more)
		switch {
		case size > longest:
			line = nil
		case size > cap(line): // append's own small steps would leave five times the line as garbage
			line = append(append(make([]byte, 0, min(4*size, longest)), line...), more...)
		default:
			line = append(line, more...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, size, err
		}
	}
	return nil, size, ErrLongRecord
}

var (
	// ErrStop ends a scan without an error.
	ErrStop = errors.New("stop reading")
	// ErrMisshapen is for a record that a reader needs but cannot decode.
	ErrMisshapen = errors.New("misshapen record")
)

func visitLine(line []byte, visit func([]byte) error) error {
	if len(line) == 0 {
		return nil
	}
	if line[0] != '{' {
		return errors.New("not a record")
	}
	if err := visit(line); err == nil || errors.Is(err, ErrStop) {
		return err
	}
	// Two writers can leave two records on one line. A record that is JSON,
	// though of a type we do not know, is skipped without being counted.
	var failure error
	for record, err := range values(line) {
		if err != nil {
			record = afterTear(line)
			if record != nil && errors.Is(visit(record), ErrStop) {
				return ErrStop
			}
			return err
		}
		switch err := visit(record); {
		case errors.Is(err, ErrStop):
			return err
		case errors.Is(err, ErrMisshapen):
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
		tries++
		if stdjson.Valid(line[at:]) {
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
