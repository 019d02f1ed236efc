package words

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func count(a *Analyzer, text string) (n int) {
	for range a.Words(text) {
		n++
	}
	return n
}

func TestAnalyzerAllocatesNothingForWhatItHasSeen(t *testing.T) {
	var a Analyzer
	text := randomText(rand.New(rand.NewPCG(1, 1)), 500)
	if allocs := testing.AllocsPerRun(3, func() { count(&a, text) }); allocs > 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestAnalyzerForgetsRatherThanGrows(t *testing.T) {
	var a Analyzer
	for i := range mostHeld {
		if count(&a, strconv.Itoa(i)) != 1 {
			t.Fatalf("lost %d", i)
		}
	}
	if held := len(a.chunks) + len(a.stems); held > mostHeld {
		t.Errorf("holds %d entries", held)
	}
}

func TestAnalyzerRemembersRightly(t *testing.T) {
	var a Analyzer
	text := randomText(rand.New(rand.NewPCG(3, 3)), 2000)
	var want []Word
	for field := range strings.SplitSeq(text, " ") {
		want = slices.AppendSeq(want, new(Analyzer).Words(field))
	}
	for range 2 {
		if !reflect.DeepEqual(slices.Collect(a.Words(text)), want) {
			t.Fatal("the words differ from those that fresh analyzers give")
		}
	}
}

func BenchmarkAnalyzer(b *testing.B) {
	text := prose(b)
	b.Run("cold", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			count(new(Analyzer), text)
		}
	})
	b.Run("warm", func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		var a Analyzer
		count(&a, text)
		for b.Loop() {
			count(&a, text)
		}
	})
}
