package transcript

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestWithoutDataSkipsNoRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var s string
		for range random.IntN(12) {
			s += strings.Repeat("A", []int{0, 5, 64, 255, 511, 512}[random.IntN(6)]) + []string{" ", "\n", "\n", "."}[random.IntN(4)]
		}
		var want string
		for rest := s; rest != ""; {
			length := dataLength(rest)
			run, end := rest[:length], min(len(rest), length+1)
			if length >= 512 {
				run = dataMark
			}
			want, rest = want+run+rest[length:end], rest[end:]
		}
		if got := withoutData(s); got != want {
			t.Fatalf("withoutData(%q) = %q, want %q", s, got, want)
		}
	}
}
