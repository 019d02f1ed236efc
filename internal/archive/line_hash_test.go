package archive

import (
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"testing"
)

// Archives hold these hashes, so they must never change.
func TestLineHashIsFNVOfAllButWhiteSpace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "word", " ", "\t", "\r\n", "\x00", "\x1f", "\x7f", "\u0085", "\u00a0", "\u3000", "é", "\ufffd", "\xff", "\xc2"}
	for range 5000 {
		var line string
		for range random.IntN(12) {
			line += pieces[random.IntN(len(pieces))]
		}
		var want uint32
		if packed := strings.Join(strings.Fields(line), ""); len(packed) >= 8 {
			hash := fnv.New32a()
			hash.Write([]byte(packed))
			want = max(1, hash.Sum32()>>8)
		}
		if got := LineHash(line); got != want {
			t.Fatalf("LineHash(%q) = %d, want %d", line, got, want)
		}
	}
}
