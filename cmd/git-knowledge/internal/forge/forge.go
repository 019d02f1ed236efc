// Package forge opens pull requests through the user's own gh or glab, and
// knows the address of the page for doing so by hand. [Of] is the entry point.
package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A kind is the software that a forge runs; "" if that is not known.
type kind string

const (
	github    kind = "github"
	gitlab    kind = "gitlab"
	gitea     kind = "gitea"
	bitbucket kind = "bitbucket"
	azure     kind = "azure"
)

// Kinds lists the values of knowledge.forge.
const Kinds = "github, gitlab, gitea, forgejo, bitbucket or azure"

var kindsByName = map[string]kind{"github": github, "gitlab": gitlab, "gitea": gitea, "forgejo": gitea, "bitbucket": bitbucket, "azure": azure}

func kindOfHost(host string) kind {
	switch {
	case strings.Contains(host, "gitlab"):
		return gitlab
	case strings.Contains(host, "github"), strings.HasSuffix(host, ".ghe.com"):
		return github
	case text.ContainsAny(host, "gitea", "forgejo", "codeberg"):
		return gitea
	case strings.Contains(host, "bitbucket"):
		return bitbucket
	case host == "dev.azure.com", strings.HasSuffix(host, ".visualstudio.com"):
		return azure
	}
	return ""
}

// Settings is what the user has said about a forge that its remote's URL does not tell.
type Settings struct {
	kind kind
	site url.URL // of the pages of a forge that git reaches by ssh
}

// ReadSettings reads knowledge.forge and knowledge.forgeURL.
func ReadSettings(repo *git.Repo) (Settings, error) {
	name, address := repo.Config("knowledge.forge"), repo.Config("knowledge.forgeurl")
	kind, known := kindsByName[strings.ToLower(name)]
	if name != "" && !known {
		return Settings{}, hint.With(fmt.Errorf("knowledge.forge is %q", name), "set it to %s", Kinds)
	}
	site, err := url.Parse(address)
	if err != nil || address != "" && (site.Host == "" || site.Scheme != "http" && site.Scheme != "https") {
		return Settings{}, hint.With(fmt.Errorf("knowledge.forgeURL is %q", address), "set it to the forge's front page, such as https://git.example.com:3000")
	}
	return Settings{kind, url.URL{Scheme: site.Scheme, Host: site.Host, Path: site.Path}}, nil
}

// Repository is a remote as its forge names it.
type Repository struct {
	kind kind
	site url.URL // empty if the remote is a folder
	path string
}

// Of returns the repository that a remote stands for.
func Of(ctx context.Context, repo *git.Repo, remote string, settings Settings) Repository {
	realHost := func(alias string) string { return sshHost(ctx, repo, alias) }
	expanded, _ := repo.Run(ctx, "remote", "get-url", remote) // through url.<base>.insteadOf
	if r := settings.parse(expanded, realHost); r.Hosted() {
		return r
	}
	return settings.parse(repo.Config("remote."+remote+".url"), realHost)
}

// parse reads a remote's URL. Any credentials in it are dropped.
func (s Settings) parse(remoteURL string, realHost func(alias string) string) Repository {
	end, err := transport.NewEndpoint(remoteURL)
	if err != nil || end.Host == "" {
		return Repository{kind: s.kind}
	}
	r := Repository{site: url.URL{Scheme: "https", Host: end.Host}, path: strings.TrimSuffix(strings.Trim(end.Path, "/"), ".git")}
	switch {
	case end.Protocol == "http" || end.Protocol == "https":
		r.site.Scheme = end.Protocol
		if end.Port != 0 {
			r.site.Host += ":" + strconv.Itoa(end.Port)
		}
	case s.site.Host != "":
		r.site = s.site
	case strings.Contains(end.Protocol, "ssh"):
		r.site.Host = webHost(realHost(end.Host))
	}
	r.kind = cmp.Or(s.kind, kindOfHost(strings.ToLower(r.site.Hostname())))
	if rest, bySSH := strings.CutPrefix(r.path, "v3/"); bySSH && r.kind == azure {
		rest = strings.ReplaceAll(rest, "%20", " ") // as Azure writes the name of a project
		r.path = path.Join(path.Dir(rest), "_git", path.Base(rest))
	}
	return r
}

// Hosted reports whether the remote is on another machine.
func (r Repository) Hosted() bool { return r.site.Host != "" }

// Known reports whether the host's name or knowledge.forge tells which forge it is.
func (r Repository) Known() bool { return r.kind != "" }

// page returns the address of the repository's front page, or of one below it.
func (r Repository) page(below ...string) string {
	page := r.site
	page.Path = path.Join("/", page.Path, r.path, path.Join(below...))
	return page.String()
}

// Request is a pull request.
type Request struct {
	Base, Branch, Title, Body string
	Fork                      Repository // where the branch is, if that is not with the base
}

// head names the branch as GitHub and its like do.
func (req Request) head() string {
	if req.Fork.Hosted() {
		return path.Base(path.Dir(req.Fork.path)) + ":" + req.Branch
	}
	return req.Branch
}

// source returns the repository that has the request's branch.
func (r Repository) source(req Request) Repository {
	if req.Fork.Hosted() {
		return req.Fork
	}
	return r
}

// CompareURL returns the page on which a person opens the request, or "" if that is not known.
func (r Repository) CompareURL(req Request) string {
	switch {
	case !r.Hosted():
		return ""
	case r.kind == github || r.kind == gitea:
		return r.page("compare", req.Base+"..."+req.head()) + "?expand=1"
	case r.kind == gitlab:
		return r.source(req).page("-/merge_requests/new") + "?" + url.Values{"merge_request[source_branch]": {req.Branch}, "merge_request[target_branch]": {req.Base}}.Encode()
	case r.kind == bitbucket && r.site.Host == "bitbucket.org": // the self-hosted one has other pages
		return r.source(req).page("pull-requests/new") + "?" + url.Values{"source": {req.Branch}, "dest": {req.Base}}.Encode()
	case r.kind == azure && !req.Fork.Hosted():
		return r.page("pullrequestcreate") + "?" + url.Values{"sourceRef": {req.Branch}, "targetRef": {req.Base}}.Encode()
	}
	return ""
}
