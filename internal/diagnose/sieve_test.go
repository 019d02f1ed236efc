package diagnose

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

func TestASieveFindsWhatEachMeaningFinds(t *testing.T) {
	var all []toolchain.Meaning
	var lines []string
	for meaning := range toolchain.Label + 1 {
		if meaning != toolchain.AboutCode {
			all = append(all, meaning)
		}
		for _, p := range meaning.Patterns() {
			lines = append(lines, strings.Split(p.Sample, "\n")...)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, line := range slices.Clone(lines) {
		lines = append(lines, strings.TrimSpace(line), line+" "+lines[random.IntN(len(lines))])
	}
	every := sieveFor(all...)()
	for _, line := range lines {
		var got, want []any
		for meaning, match := range every.in(line) {
			got = append(got, meaning, match)
		}
		for _, meaning := range all {
			if match := meaning.Match(line); match != nil {
				want = append(want, meaning, match)
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("in %q: got %v, want %v", line, got, want)
		}
	}
}
