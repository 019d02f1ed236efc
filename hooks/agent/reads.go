package agent

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
)

// filesRead returns the files that the payload's call displayed, as it names them.
func (in *payload) filesRead() []string {
	return extract.FilesRead(cmp.Or(in.Tool, in.CamelTool), []byte(unquote(in.Input)+unquote(in.CamelInput)))
}

// withReads adds files that were read to a request, so that what is known of
// them arrives before they are edited. A finding with a pattern covers many
// files, so it waits for an edit that goes against it, unless it names this one.
func (v *visit) withReads(ctx context.Context, k knowledge, request index.Request) index.Request {
	var paths []string
	for _, file := range v.reads {
		if path, inside := fromTop(k.store.Repo().Top, v.in.dir(), file); inside && !isFolder(k.store.Repo().Top, path) {
			paths = append(paths, path)
		}
	}
	about, _ := k.ix.About(ctx, paths) // the request will meet the same error
	early := map[format.ID]bool{}
	for _, f := range about {
		early[f.ID] = f.Match != "" && !slices.ContainsFunc(f.Paths, func(p string) bool { return slices.Contains(paths, p) })
	}
	skip := request.Skip
	request.Paths = append(request.Paths, paths...)
	request.Skip = func(id format.ID) bool { return early[id] || skip != nil && skip(id) }
	return request
}

// isFolder tells a listing, which some agents make with the tool that reads files.
func isFolder(top, path string) bool {
	info, err := os.Stat(filepath.Join(top, path))
	return err == nil && info.IsDir()
}
