package forge

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// ErrNoTool means that no program for the remote's forge is installed.
var ErrNoTool = errors.New("neither gh nor glab is installed")

var tools = []struct {
	name string
	kind kind
	open func(Repository, Request, runner) (out string, err error)
}{
	{"gh", github, Repository.openWithGH},
	{"glab", gitlab, Repository.openWithGlab},
}

// A runner runs a tool with the request's description as its input, and returns all that it printed, on one line.
type runner func(args ...string) (string, error)

var (
	webAddress  = text.Pattern(`https?://[!-~]+`)
	pullAddress = text.Pattern(`https?://([^/\s]+)/([^/\s]+/[^/\s]+)/pull/(\d+)`)
	mergeNumber = text.Pattern(`already exists[^!]*!(\d+)`)
)

// Open opens the request, or rewrites the one that is open for its branch, and
// returns its address if the tool printed one. dir is the repository. Unless the
// remote is [Repository.Hosted], the tool picks the forge from dir's remotes.
func (r Repository) Open(ctx context.Context, dir string, req Request) (address string, err error) {
	var failures []error
	for _, tool := range tools {
		if _, err := exec.LookPath(tool.name); err != nil || r.Known() && r.kind != tool.kind {
			continue
		}
		out, err := tool.open(r, req, func(args ...string) (string, error) { return run(ctx, dir, tool.name, args, req.Body) })
		if err == nil {
			return webAddress().FindString(out), nil
		}
		failures = append(failures, fmt.Errorf("%s: %s (%w)", tool.name, text.Clip(out, 1000), err))
	}
	if len(failures) == 0 {
		return "", ErrNoTool
	}
	return "", errors.Join(failures...)
}

func (r Repository) openWithGH(req Request, gh runner) (string, error) {
	create := []string{"pr", "create", "--base", req.Base, "--head", req.head()}
	if r.Hosted() {
		create = append(create, "--repo", r.site.Host+"/"+r.path)
	}
	out, err := gh(append(create, "--title", req.Title, "--body-file", "-")...)
	open := pullAddress().FindStringSubmatch(out)
	if err == nil || open == nil || !strings.Contains(out, "already exists") {
		return out, err
	}
	// Before version 2.82.1, `gh pr edit` asks for fields that GitHub has dropped.
	host, repository, number := open[1], open[2], open[3]
	if out, err := gh("api", "--silent", "--hostname", host, "--method", "PATCH", "repos/"+repository+"/pulls/"+number,
		"--raw-field", "title="+req.Title, "--field", "body=@-"); err != nil {
		return out, err
	}
	return open[0], nil
}

func (r Repository) openWithGlab(req Request, glab runner) (string, error) {
	create := []string{"mr", "create", "--yes", "--target-branch", req.Base, "--source-branch", req.Branch}
	common := []string{"--title", req.Title, "--description", req.Body}
	if r.Hosted() {
		// Without --head, glab takes the first fork among the remotes for the source.
		create = append(create, "--head", r.source(req).page())
		common = append([]string{"--repo", r.page()}, common...)
	}
	out, err := glab(append(create, common...)...)
	if err == nil || !strings.Contains(out, "already exists") {
		return out, err
	}
	open := req.Branch
	if number := mergeNumber().FindStringSubmatch(out); number != nil { // another fork may have a branch of that name
		open = number[1]
	}
	return glab(append([]string{"mr", "update", open}, common...)...)
}

func run(ctx context.Context, dir, tool string, args []string, stdin string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	return text.OneLine(text.Plain(string(out))), err // glab wraps its errors
}
