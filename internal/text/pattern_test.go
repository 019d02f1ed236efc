package text

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, pieces []string, most int) string {
	var s strings.Builder
	for range random.IntN(most + 1) {
		s.WriteString(pieces[random.IntN(len(pieces))])
	}
	return s.String()
}

func randomPattern(random *rand.Rand, depth int) string {
	leaves := []string{"a", "b", "k", "S", "ab", " ", "é", "\u212a", "\ufffd", `\n`, ".", "(?s:.)", `\w`, `\W`, `\d`, `\pL`, "[^a]", "[a-k]", `[^\x00-\x{10ffff}]`,
		"", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`}
	if depth == 0 {
		return leaves[random.IntN(len(leaves))]
	}
	forms := []string{"X", "XY", "XY", "XY", "(X|Y)", "(?i:X)Y", "(X)*Y", "X(?:Y)+?", "(?:X)?Y", "(?:X){2,3}"}
	return strings.NewReplacer("X", randomPattern(random, depth-1), "Y", randomPattern(random, depth-1)).Replace(forms[random.IntN(len(forms))])
}

var (
	asciiPieces = []string{"a", "b", "ab", "k", "K", "s", "S", "1", "_", " ", "\n", "\x00", "\x7f"}
	allPieces   = append([]string{"é", "É", "\u212a", "\u017f", "\u0080", "\u0081", "\xff", "\ufffd", "说"}, asciiPieces...)
)

func TestAScreenChangesNoAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		re := MustCompile(randomPattern(random, random.IntN(4)))
		re.read.Store(heavyUse)
		for range 30 {
			s, plain := randomText(random, allPieces, 6), re.Regexp
			got := []any{re.MatchString(s), re.FindString(s), re.FindStringIndex(s), re.FindStringSubmatch(s), re.FindAllString(s, -1),
				re.FindAllStringIndex(s, -1), re.FindAllStringSubmatch(s, -1), re.FindAllStringSubmatchIndex(s, -1), re.ReplaceAllString(s, "<$1>")}
			want := []any{plain.MatchString(s), plain.FindString(s), plain.FindStringIndex(s), plain.FindStringSubmatch(s), plain.FindAllString(s, -1),
				plain.FindAllStringIndex(s, -1), plain.FindAllStringSubmatch(s, -1), plain.FindAllStringSubmatchIndex(s, -1), plain.ReplaceAllString(s, "<$1>")}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%q in %q: got %v, want %v", re, s, got, want)
			}
		}
	}
}

func TestAScreenIsExactForASCII(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		re := MustCompile(randomPattern(random, random.IntN(4)))
		for range 30 {
			s := randomText(random, asciiPieces, 6)
			if got, want := re.screen().passes(s), re.Regexp.MatchString(s); got != want {
				t.Fatalf("%q in %q: got %v, want %v", re, s, got, want)
			}
		}
	}
}

func TestAFullScreenHidesNoMatch(t *testing.T) {
	re := MustCompile(`a.{12}k`) // it must remember where each "a" was
	t.Run("at once", func(t *testing.T) {
		for seed := range uint64(4) {
			t.Run("reader", func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(seed, 5))
				for range 1000 {
					if s := randomText(random, []string{"a", "ab", "b", "bbk"}, 20); re.MatchString(s) != re.Regexp.MatchString(s) {
						t.Fatalf("the answer for %q is wrong", s)
					}
				}
			})
		}
	})
	if got := len(re.screen().states); got != mostStates {
		t.Errorf("it has %d states, want %d", got, mostStates)
	}
}
