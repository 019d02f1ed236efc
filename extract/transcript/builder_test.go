package transcript_test

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func TestLongOutputKeepsItsEnds(t *testing.T) {
	out := readtest.Read(t, string(shop.Claude("$ make\n| first\\n"+strings.Repeat(`filler\n`, 100000)+"last\n! 2")))[0].Events[0].Output
	if !strings.HasPrefix(out, "first\n") || !strings.HasSuffix(out, "last\n") || len(out) > transcript.OutputLimit+10 {
		t.Errorf("kept %d bytes: %.20q", len(out), out)
	}
}
