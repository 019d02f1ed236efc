package forge

import (
	"net/url"
	"testing"
)

func noAlias(host string) string { return host }

func TestCompareURL(t *testing.T) {
	const compare = "/compare/knowledge...knowledge-review/dev?expand=1"
	const create = "/pullrequestcreate?sourceRef=knowledge-review%2Fdev&targetRef=knowledge"
	for remote, want := range map[string]string{
		"git@github.com:shop/api.git":                 "https://github.com/shop/api" + compare,
		"ssh://git@ssh.github.com:443/shop/api":       "https://github.com/shop/api" + compare,
		"https://dev:hunter2@github.com/shop/api.git": "https://github.com/shop/api" + compare,
		"http://gitea.example.com:3000/shop/api/":     "http://gitea.example.com:3000/shop/api" + compare,
		"git@gitlab.com:shop/team/api.git": "https://gitlab.com/shop/team/api/-/merge_requests/new?" +
			"merge_request%5Bsource_branch%5D=knowledge-review%2Fdev&merge_request%5Btarget_branch%5D=knowledge",
		"git@bitbucket.org:shop/api.git":                      "https://bitbucket.org/shop/api/pull-requests/new?dest=knowledge&source=knowledge-review%2Fdev",
		"https://shop@dev.azure.com/shop/Web%20Shop/_git/api": "https://dev.azure.com/shop/Web%20Shop/_git/api" + create,
		"git@ssh.dev.azure.com:v3/shop/Web%20Shop/api":        "https://dev.azure.com/shop/Web%20Shop/_git/api" + create,
		"shop@vs-ssh.visualstudio.com:v3/shop/web/api":        "https://dev.azure.com/shop/web/_git/api" + create,
		"https://bitbucket.example.com/scm/shop/api.git":      "",
		"git@git.example.com:shop/api.git":                    "",
		"/srv/git/api.git":                                    "",
		"file:///srv/git/api.git":                             "",
	} {
		if got := (Settings{}).parse(remote, noAlias).CompareURL(Request{Base: "knowledge", Branch: "knowledge-review/dev"}); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}

func TestCompareURLFromFork(t *testing.T) {
	below := Settings{gitea, url.URL{Scheme: "http", Host: "example.com:3000", Path: "/git"}}
	const compare = "/shop/api/compare/knowledge...dev:knowledge-review/dev?expand=1"
	for _, c := range []struct {
		settings   Settings
		host, want string
	}{
		{Settings{}, "git@github.com:", "https://github.com" + compare},
		{below, "ssh://git@code.example.com:2222/", "http://example.com:3000/git" + compare},
		{below, "http://example.com:3000/git/", "http://example.com:3000/git" + compare},
	} {
		req := Request{Base: "knowledge", Branch: "knowledge-review/dev", Fork: c.settings.parse(c.host+"dev/api.git", noAlias)}
		if got := c.settings.parse(c.host+"shop/api.git", noAlias).CompareURL(req); got != c.want {
			t.Errorf("%s gives %q, want %q", c.host, got, c.want)
		}
	}
}
