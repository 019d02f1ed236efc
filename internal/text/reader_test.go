package text

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestReaderChangesOnlyTextWithAMark(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		s := randomText(random, []string{"a", "\x00", "\xef\xbb", "\xbf", "\xfe", "\xff"}, 5)
		read, err := io.ReadAll(Reader(strings.NewReader(s)))
		if changed := string(read) != s; err != nil || changed != HasByteOrderMark(s) {
			t.Fatalf("%q is read as %q, with error %v", s, read, err)
		}
	}
}
