package mcpserver

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// streams is a transport that outlives a bad line, and answers what it has read
// before it ends. The SDK's own drops the calls in progress, so requests piped
// in get no reply.
type streams struct {
	in  io.Reader
	out io.Writer

	writing sync.Mutex
	broken  atomic.Bool // in has failed
	heard   atomic.Bool // there was a message
	refused atomic.Bool // there was something else
}

func (s *streams) Read(p []byte) (int, error) {
	n, err := s.in.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		s.broken.Store(true)
	}
	return n, err
}

func (s *streams) Write(message []byte) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	return s.out.Write(message)
}

// Close leaves the caller's stream open.
func (*streams) Close() error { return nil }

// refuse answers what is no message. The SDK would leave out an id that must be null.
func (s *streams) refuse(id json.RawMessage, code int64, cause error) {
	s.refused.Store(true)
	reply, _ := json.Marshal(struct { // the id was read as JSON
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: cause.Error()}})
	_, _ = s.Write(append(reply, '\n')) // the next reply meets the same failure
}

func (s *streams) Connect(ctx context.Context) (mcp.Connection, error) {
	in := &lines{in: bufio.NewReader(text.Reader(s)), refuse: s.refuse}
	inner, err := (&mcp.IOTransport{Reader: in, Writer: s}).Connect(ctx)
	return &connection{Connection: inner, streams: s, answered: make(chan struct{}, 1)}, err
}

type connection struct {
	mcp.Connection
	streams  *streams
	open     atomic.Int64 // calls without an answer
	answered chan struct{}
}

// next refuses each batch that the SDK finds fault with.
func (c *connection) next(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := c.Connection.Read(ctx)
		if err == nil {
			c.streams.heard.Store(true)
			return message, nil
		}
		if errors.Is(err, io.EOF) || ctx.Err() != nil || c.streams.broken.Load() {
			return nil, err
		}
		c.streams.refuse(nil, jsonrpc.CodeInvalidRequest, err)
	}
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.next(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.open.Add(1)
	}
	const patience = 10 * time.Second
	for errors.Is(err, io.EOF) && c.open.Load() > 0 {
		select {
		case <-c.answered:
		case <-time.After(patience):
			return nil, err
		}
	}
	return message, err
}

func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		c.open.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
