package stats

import (
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
)

func TestOutcomeOfACure(t *testing.T) {
	cured := func(failed string, worked ...string) archive.Episode {
		return archive.Episode{Command: failed, Ending: archive.Cured, Worked: worked}
	}
	worked, otherWay := Outcomes{Told: 1, Worked: 1}, Outcomes{Told: 1, OtherWay: 1}
	for _, c := range []struct {
		name, cure string
		archive.Episode
		want Outcomes
	}{
		{"a flag, with other operands", "go test -tags=e2e ./e2e", cured("go test ./web", `go test -tags "e2e" ./web`), worked},
		{"the flag with another value", "go test -tags=e2e ./e2e", cured("go test ./e2e", "go test -tags=all ./e2e"), otherWay},
		{"a word left out", "cargo test parse", cured("cargo test --lib render", "cargo test render"), worked},
		{"a word left out that the cure has", "cargo test --lib --offline", cured("cargo test --lib", "cargo test"), otherWay},
		{"another launcher", "uv run pytest", cured("pytest -x", "poetry run pytest -x"), otherWay},
		{"a step before", "tillctl wake", cured("tillctl sync", "tillctl wake", "tillctl sync"), worked},
		{"another step before", "tillctl wake", cured("tillctl sync", "tillctl reset", "tillctl sync"), otherWay},
		{"outside the sandbox", "pnpm test", archive.Episode{Command: "pnpm test", Ending: archive.Permitted, Worked: []string{"pnpm test"}}, worked},
		{"an edit instead", "tillctl wake", archive.Episode{Command: "tillctl sync", Ending: archive.Mended}, otherWay},
		{"in vain", "tillctl wake", archive.Episode{Command: "tillctl sync", Ending: archive.Left, Tried: []string{"tillctl wake"}}, Outcomes{Told: 1, InVain: 1}},
		{"ignored", "tillctl wake", archive.Episode{Command: "tillctl sync", Ending: archive.Left, Tried: []string{"tillctl reset"}}, Outcomes{Told: 1, Left: 1}},
	} {
		var got Outcomes
		if got.add(&meeting{Episode: c.Episode}, [][]ledger.Hash{ledger.Words("", c.cure)}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
