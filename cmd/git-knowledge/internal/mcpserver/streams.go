package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// streams is a transport that answers what it has read before it ends. The
// SDK's own drops the calls in progress, so requests piped in get no reply.
type streams struct {
	in io.Reader
	io.Writer
}

// Close leaves the caller's stream open.
func (streams) Close() error { return nil }

func (s streams) Connect(ctx context.Context) (mcp.Connection, error) {
	inner, err := (&mcp.IOTransport{Reader: io.NopCloser(s.in), Writer: s}).Connect(ctx)
	return &connection{Connection: inner, answered: make(chan struct{}, 1)}, err
}

type connection struct {
	mcp.Connection
	open     atomic.Int64 // calls without an answer
	answered chan struct{}
}

func (c *connection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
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
