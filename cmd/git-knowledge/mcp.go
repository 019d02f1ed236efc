package main

import (
	"cmp"
	"context"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/mcpserver"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/roster"
)

type mcpCmd struct {
	Dir string `default:"." placeholder:"FOLDER" help:"Serve the repository that holds this folder, for a client that starts the server elsewhere."`
}

// Run does not open the store: a client may start the server outside a
// repository, and should hear of that from a tool, not from a dead process.
func (c *mcpCmd) Run(ctx context.Context, out *printer) error {
	server := mcpserver.Server{Dir: c.Dir, Version: cmp.Or(version, "devel"), Paths: repoPaths,
		Used: func(store *gitstore.Store) {
			roster.Note(store.Repo())
			catchUp(store.Repo(), hooks.Seldom)
		}}
	if name := agent.Unserved(ctx, c.Dir); name != "" {
		return server.ServeNothing(ctx, name, out.stdin, flushing{out})
	}
	return server.Serve(ctx, out.stdin, flushing{out})
}

// flushing sends each message at once.
type flushing struct{ *printer }

func (f flushing) Write(message []byte) (int, error) {
	f.print(string(message))
	return len(message), f.flush()
}
