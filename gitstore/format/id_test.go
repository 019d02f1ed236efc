package format

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
)

// Ids are shared between machines and releases, so these may never change.
// Each is `printf INPUT | sha256sum | cut -c1-16`.
func TestFixedIDs(t *testing.T) {
	for _, c := range []struct {
		input     string
		got, want ID
	}{
		{`key\0flag:git show:--no-stat`, KeyID("flag:git show:--no-stat"), "d9422a63f852ab1f"},
		{`content\0releases are cut on tuesdays`, ContentID(" Releases are\n cut on Ｔuesdays."), "2073b5588b5aa691"},
		{`content\0run git -C src status`, ContentID("Run `git -C src status`!"), "cc685dadab285a36"},
		{`content\0run go test ./...`, ContentID("Run `go test ./...`."), "dc85c2e81621cae1"},
		{`slice\0prompt\0project\0Fix the cart.`, SliceID(Prompt, Project, "Fix the cart."), "d0247fa4394a5cd9"},
		{`session\0claude-code-7c1e`, SessionID("claude-code/7c1e"), "6f1fc16adf5fdf77"},
		{`session\0claude-code-7c1e`, PathID(SessionsDir + "/2026/03/01/claude-code-7c1e.0123abcd.yaml"), "6f1fc16adf5fdf77"},
	} {
		if c.got != c.want {
			t.Errorf("id of %s = %s, want %s", c.input, c.got, c.want)
		}
	}
}

// Each group is `printf 'word\0W' | sha256sum | cut -c1-4`, for: befor push not run lint.
func TestFixedSketch(t *testing.T) {
	const want = "sketch1 ddcf 58f6 52eb b88a c224\n"
	if got := NewSketch("Before pushing, never run the lints."); got != want {
		t.Errorf("sketch = %q, want %q", got, want)
	}
}

func TestResembles(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Run the linter before pushing.", "Always run the linter before you push", true},
		{"Run the linter before pushing.", "Before pushing, run the linter.", true},
		{"Use gsed on macOS", "On macOS, use gsed", true},
		{"Don't edit generated files", "Never edit a generated file.", true},
		{"Run go test ./....", "Please run `go test ./...`", true},
		{"Edit generated files", "Do not edit generated files", false},
		{"Use pnpm, not npm", "Use npm, not pnpm", false},
		{"`make test` needs `make build`", "`make build` needs `make test`", false},
		{"The web client is in the admin app", "The admin app is in the web client", false},
		{"Run git -c x", "Run git -C x", false},
		{"Build with --race", "Build without --race", false},
		{"Tests live in api/v1", "Tests live in api/v2", false},
		{"Run `go test ./...`", "Run `go test ./`", false},
		{"Never run `git add .`", "Never run `git add`", false},
		{"It is here", "So it is", false},
	} {
		if got := NewSketch(c.a).Resembles(Sketches(c.b)...); got != c.want || got != NewSketch(c.b).Resembles(Sketches(c.a)...) {
			t.Errorf("%q resembles %q: %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

// Different bytes in one marker would be a conflict on the forge.
func TestOneIDHasOneSketch(t *testing.T) {
	const plain = "before pushing lint"
	for _, other := range []string{"Before pushing, lint.", "BEFORE pushing， `lint`", "Before  pushing: lint!"} {
		if ContentID(other) != ContentID(plain) || NewSketch(other) != NewSketch(plain) {
			t.Errorf("%q has id %s and %q; want %s and %q", other, ContentID(other), NewSketch(other), ContentID(plain), NewSketch(plain))
		}
	}
}

func TestPlainWordsNeedNoNormalising(t *testing.T) {
	pieces := []string{"a", "z", "go", " ", " ", "\n", "`", "{", "-", "C", ".", "/", "’", "Ｔ", "é", "。", "9"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var content string
		for range random.IntN(12) {
			content += pieces[random.IntN(len(pieces))]
		}
		var want []string
		for word := range strings.FieldsSeq(norm.NFKC.String(content)) {
			word = trimPunctuation(strings.ReplaceAll(word, "’", "'"))
			if !strings.HasPrefix(word, "-") {
				word = strings.ToLower(word)
			}
			if word != "" {
				want = append(want, word)
			}
		}
		if got := words(content); !slices.Equal(got, want) {
			t.Fatalf("words(%q) = %q, want %q", content, got, want)
		}
	}
}
