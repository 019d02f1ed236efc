package words

import (
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPConfig":          "parsehttpconfig pars http config",
		"foo_bar os.ReadFile()":    "foo_bar foo bar os.readfile os read file",
		"see cmd/shop/main.go.":    "see cmd/shop/main.go main.go cmd shop main go",
		"it has no --no-stat flag": "no --no-stat no stat flag",
		"don't use the linters":    "not use lint",
		"测试失败":                     "测试 测 试 试失 试 失 失败 失 败",
	} {
		var terms []string
		for _, w := range Of(text) {
			terms = append(terms, w.Terms()...)
		}
		if got := strings.Join(terms, " "); got != want {
			t.Errorf("Of(%q) = %q, want %q", text, got, want)
		}
	}
}
