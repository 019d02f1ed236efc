package logpath

import (
	"math/rand/v2"
	"path"
	"strings"
	"testing"
)

func TestCleanAndJoinAgreeWithPackagePath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"/", "/", ".", "..", "a", "b.go", `\`, "c:", "~"}
	spell := func() (p string) {
		for range random.IntN(6) {
			p += pieces[random.IntN(len(pieces))]
		}
		return p
	}
	for range 20000 {
		dir, p := spell(), spell()
		if got, want := Clean(p), path.Clean(p); got != want {
			t.Fatalf("Clean(%q) = %q, want %q", p, got, want)
		}
		want := Slashed(p)
		if !IsAbs(want) && !strings.HasPrefix(want, "~") {
			want = path.Join(Slashed(dir), want)
		}
		if got := Join(dir, p); got != want {
			t.Fatalf("Join(%q, %q) = %q, want %q", dir, p, got, want)
		}
	}
}
