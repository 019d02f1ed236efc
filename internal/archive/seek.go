package archive

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"sort"

	"github.com/goccy/go-json"
)

// largeFile is the size from which a file is not read whole for one turn.
const largeFile = 1 << 20

// seekTurn finds one turn of a large file by bisection. It returns nil for any
// other file, and where something is amiss, which reading all of it will name.
func (a Archive) seekTurn(session string, number int) *Conversation {
	path := a.Path(session)
	if !a.Owns(session) {
		path = a.pathIn(receivedDir, session)
	}
	info, err := os.Stat(path)
	if err != nil || info.Size() < largeFile {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	in := bufio.NewReader(file)
	first, err := readFirst(in)
	if err != nil || first.Session != session || first.Excerpt {
		return nil
	}
	lineAfter := func(offset int) []byte {
		in.Reset(io.NewSectionReader(file, int64(offset), info.Size()))
		_, _ = in.ReadBytes('\n') // at the end, or on an error, there is no line
		line, _ := in.ReadBytes('\n')
		return line
	}
	at := sort.Search(int(info.Size()), func(offset int) bool { return numberOf(lineAfter(offset)) >= number })
	var t Turn
	if json.Unmarshal(lineAfter(at), &t) != nil || t.Number != number {
		return nil
	}
	return &Conversation{first.Header, []Turn{t}}
}

// numberOf returns that of the turn on a line, or the highest there is if the line does not start with one.
func numberOf(line []byte) (number int) {
	if _, err := fmt.Fscanf(bytes.NewReader(line), `{"turn":%d,`, &number); err != nil {
		return math.MaxInt
	}
	return number
}
