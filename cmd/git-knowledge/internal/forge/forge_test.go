package forge

import "testing"

func TestCompareURL(t *testing.T) {
	const compare = "/compare/knowledge...knowledge-review/dev?expand=1"
	for remote, want := range map[string]string{
		"git@github.com:shop/api.git":                 "https://github.com/shop/api" + compare,
		"ssh://git@ssh.github.com:443/shop/api":       "https://github.com/shop/api" + compare,
		"https://dev:hunter2@github.com/shop/api.git": "https://github.com/shop/api" + compare,
		"http://git.example.com:3000/shop/api/":       "http://git.example.com:3000/shop/api" + compare,
		"git@gitlab.com:shop/team/api.git": "https://gitlab.com/shop/team/api/-/merge_requests/new?" +
			"merge_request%5Bsource_branch%5D=knowledge-review%2Fdev&merge_request%5Btarget_branch%5D=knowledge",
		"git@bitbucket.org:shop/api.git": "https://bitbucket.org/shop/api/pull-requests/new?dest=knowledge&source=knowledge-review%2Fdev",
		"/srv/git/api.git":               "",
		"file:///srv/git/api.git":        "",
	} {
		if got := Parse(remote).CompareURL(Request{Base: "knowledge", Branch: "knowledge-review/dev"}); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}

func TestCompareURLFromFork(t *testing.T) {
	req := Request{Base: "knowledge", Branch: "knowledge-review/dev", Fork: Parse("git@github.com:dev/api.git")}
	const want = "https://github.com/shop/api/compare/knowledge...dev:knowledge-review/dev?expand=1"
	if got := Parse("git@github.com:shop/api.git").CompareURL(req); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
