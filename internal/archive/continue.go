package archive

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/goccy/go-json"
)

// Opens reports whether a session's own file starts when a header says, and has at least so many turns.
func (a Archive) Opens(h Header, turns int) bool {
	file, err := os.Open(a.Path(h.Session))
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	first, err := readFirst(bufio.NewReader(file))
	return err == nil && first.Session == h.Session && !first.Excerpt && first.Started.Equal(h.Started) && first.Turns >= turns
}

func readFirst(in *bufio.Reader) (firstLine, error) {
	line, err := in.ReadBytes('\n')
	if err != nil {
		return firstLine{}, errHeader
	}
	return decodeFirst(line, json.Unmarshal)
}

// Continue is [Archive.Put] for a conversation that lacks its first turns, as the
// file that it [Archive.Opens] has them. They are copied without being read.
func (a Archive) Continue(c *Conversation, kept int) error {
	old, err := os.Open(a.Path(c.Session))
	if err != nil {
		return a.explain(err)
	}
	defer func() { _ = old.Close() }()
	in := bufio.NewReaderSize(old, bufferSize)
	first, err := readFirst(in)
	if err != nil || first.Ended.After(c.Ended) {
		return a.explain(err)
	}
	return a.write(c.Session, true, func(out io.Writer) error {
		if err := encodeLine(out, firstLine{Version: Version, Header: c.Header, Turns: kept + len(c.Turns)}); err != nil {
			return err
		}
		if err := copyLines(out, in, kept); errors.Is(err, io.EOF) {
			a.noteDamage(c.Session)
			return fmt.Errorf("%s has lost turns", old.Name())
		} else if err != nil {
			return err
		}
		_ = old.Close() // on Windows, an open file cannot be replaced
		return encodeTurns(out, c.Turns)
	})
}

func copyLines(out io.Writer, in *bufio.Reader, lines int) error {
	for lines > 0 {
		part, err := in.ReadSlice('\n')
		if err == nil {
			lines--
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if _, err := out.Write(part); err != nil {
			return err
		}
	}
	return nil
}
