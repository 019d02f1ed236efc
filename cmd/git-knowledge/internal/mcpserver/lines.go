package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lines reads the lines that the SDK can take, and refuses the others. The SDK
// would end at the first of those.
type lines struct {
	in      *bufio.Reader
	refuse  func(id json.RawMessage, code int64, cause error)
	pending []byte
}

const longestMessage = mcp.DefaultMaxLineLength / 2

func (l *lines) Read(p []byte) (int, error) {
	for len(l.pending) == 0 {
		line, err := l.next()
		if len(line) == 0 && err != nil {
			return 0, err
		}
		if len(line) > 0 && l.vet(line) {
			l.pending = append(line, '\n')
		}
	}
	n := copy(p, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}

// next returns a line without the space around it. Of one that is too long it keeps enough to show that.
func (l *lines) next() (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = l.in.ReadLine()
		if len(line) <= longestMessage {
			line = append(line, part...)
		}
	}
	if len(line) > longestMessage {
		return line, err
	}
	return bytes.TrimSpace(line), err
}

// vet reports whether a line is a message or a batch, and refuses it if not.
func (l *lines) vet(line []byte) bool {
	if len(line) > longestMessage {
		l.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Errorf("the line is over %d MB; send less", longestMessage>>20))
		return false
	}
	var head struct {
		ID json.RawMessage `json:"id"`
	}
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &head)); bad {
		l.refuse(nil, jsonrpc.CodeParseError, fmt.Errorf("%w; send one JSON-RPC message on each line", syntax))
		return false
	}
	if line[0] == '[' {
		return true
	}
	_, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		l.refuse(head.ID, jsonrpc.CodeInvalidRequest, err)
	}
	return err == nil
}

// Close leaves the caller's stream open.
func (*lines) Close() error { return nil }
