// Package forge opens pull requests through the user's own gh or glab, and
// knows the address of the page for doing so by hand.
package forge

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Repository is a remote as its forge names it.
type Repository struct {
	site string // scheme and host; "" if the remote is a folder
	host string
	path string
}

// Parse reads a remote's URL. Any credentials in it are dropped.
func Parse(remoteURL string) Repository {
	end, err := transport.NewEndpoint(remoteURL)
	if err != nil || end.Host == "" {
		return Repository{}
	}
	r := Repository{host: strings.TrimPrefix(end.Host, "ssh."), path: strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git")}
	r.site = "https://" + r.host
	if strings.HasPrefix(end.Protocol, "http") && end.Port != 0 {
		r.site = end.Protocol + "://" + r.host + ":" + strconv.Itoa(end.Port)
	}
	return r
}

// Hosted reports whether the remote is on another machine.
func (r Repository) Hosted() bool { return r.site != "" }

// Request is a pull request.
type Request struct {
	Base, Branch, Title, Body string
	Fork                      Repository // where the branch is, if that is hosted and not with the base
}

// head names the branch as GitHub and its like do.
func (req Request) head() string {
	if owner, _, _ := strings.Cut(req.Fork.path, "/"); owner != "" {
		return owner + ":" + req.Branch
	}
	return req.Branch
}

// CompareURL returns the page on which a person opens the request, or "" if the
// remote is a folder. An unknown forge is taken to be like GitHub, as Gitea and Forgejo are.
func (r Repository) CompareURL(req Request) string {
	page := r.site + "/" + r.path
	source := page // some forges open a request from the fork's pages
	if req.Fork.Hosted() {
		source = req.Fork.site + "/" + req.Fork.path
	}
	switch {
	case !r.Hosted():
		return ""
	case strings.Contains(r.host, "gitlab"):
		return source + "/-/merge_requests/new?" + url.Values{"merge_request[source_branch]": {req.Branch}, "merge_request[target_branch]": {req.Base}}.Encode()
	case strings.Contains(r.host, "bitbucket"):
		return source + "/pull-requests/new?" + url.Values{"source": {req.Branch}, "dest": {req.Base}}.Encode()
	}
	return page + "/compare/" + (&url.URL{Path: req.Base + "..." + req.head()}).EscapedPath() + "?expand=1"
}

// ErrNoTool means that no program for the remote's forge is installed.
var ErrNoTool = errors.New("neither gh nor glab is installed")

// Open opens the request, or rewrites the one that is open for its branch, and
// returns its address if the tool printed one. dir is the repository. Unless the
// remote is [Repository.Hosted], the tool picks the forge from dir's remotes.
func (r Repository) Open(ctx context.Context, dir string, req Request) (address string, err error) {
	tools := []string{"gh", "glab"}
	switch {
	case strings.Contains(r.host, "gitlab"):
		tools = tools[1:]
	case strings.Contains(r.host, "github"):
		tools = tools[:1]
	case text.ContainsAny(r.host, "bitbucket", "codeberg", "gitea", "forgejo", "dev.azure.com"):
		tools = nil
	}
	var failures []error
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			continue
		}
		create, update := r.commands(tool, req)
		out, err := run(ctx, dir, tool, create, req.Body)
		if err != nil && strings.Contains(out, "already exists") {
			out, err = run(ctx, dir, tool, update, req.Body)
		}
		if err == nil {
			return regexp.MustCompile(`https?://[!-~]+`).FindString(out), nil
		}
		failures = append(failures, fmt.Errorf("%s: %s (%w)", tool, text.Clip(text.OneLine(out), 300), err))
	}
	if len(failures) == 0 {
		return "", ErrNoTool
	}
	return "", errors.Join(failures...)
}

func (r Repository) commands(tool string, req Request) (create, update []string) {
	common := []string{"--title", req.Title, "--body-file", "-"}
	create = []string{"pr", "create", "--base", req.Base, "--head", req.head()}
	update = []string{"pr", "edit", req.head()}
	name := r.host + "/" + r.path
	if tool == "glab" {
		common = []string{"--title", req.Title, "--description", req.Body}
		name = r.site + "/" + r.path
		create = []string{"mr", "create", "--yes", "--target-branch", req.Base, "--source-branch", req.Branch}
		if req.Fork.Hosted() {
			create = append(create, "--head", req.Fork.path)
		}
		update = []string{"mr", "update", req.Branch}
	}
	if r.Hosted() {
		common = append([]string{"--repo", name}, common...)
	}
	return append(create, common...), append(update, common...)
}

func run(ctx context.Context, dir, tool string, args []string, stdin string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(stdin)
	cmd.WaitDelay = time.Second
	out, err := cmd.CombinedOutput()
	return text.Plain(string(out)), err
}
