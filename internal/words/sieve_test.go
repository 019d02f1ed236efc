package words

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// fragments make up words that try each rule of each script.
var fragments = strings.Fields(`a b d l n s t y us dy ly ski abl possib run ran Frozen try not get HTTP Parse 42 e ed ing ies ility ation ally ness
	ge aus ein sperr änder lösch en ern ung iert ionen ß É İ œ die wie ' ’ 't n't 's l' - -- . / : _ @ ／ Ａ ﬁ ǆ ŉ
	за пере пуск Ё ами ость не 请 求 的 数据 库 﨑 𠮷 ㌀ の サー バ ー ｶ ﾞ 배포 를 하 가 ᄀ ᅡ ` + "\u0308 \u3099 \xff")

func randomText(r *rand.Rand, words int) string {
	var text strings.Builder
	for range words {
		for range 1 + r.IntN(4) {
			text.WriteString(fragments[r.IntN(len(fragments))])
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// checkSieve holds a sieve for the terms against the text's words.
func checkSieve(t *testing.T, text string, all []Word, terms []string) {
	t.Helper()
	want := slices.DeleteFunc(slices.Clone(all), func(w Word) bool {
		return !slices.ContainsFunc(w.Terms(), func(term string) bool { return slices.Contains(terms, term) })
	})
	if got := slices.AppendSeq([]Word{}, NewSieve(terms).Words(text)); !reflect.DeepEqual(got, want) {
		t.Fatalf("sieve for %q in %.200q yields %q, want %q", terms, text, got, want)
	}
}

func checkText(t *testing.T, text string) {
	t.Helper()
	all := Of(text)
	for _, w := range all {
		terms := w.Terms()
		if len(terms) == 0 || slices.Contains(terms, "") {
			t.Fatalf("%q has the word %q", text, w)
		}
		checkSieve(t, text, all, terms)
		for _, term := range terms {
			checkSieve(t, text, all, []string{term})
		}
		if got := Highlight(text, terms, func(s string) string { return s }); got != text {
			t.Fatalf("Highlight turns %q into %q", text, got)
		}
	}
	OfQuestion(text, func(term string) bool { return len(term)%2 == 0 })
}

func TestSieveYieldsExactlyTheWordsWithATerm(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		checkText(t, randomText(r, 3))
	}
}

func FuzzSieve(f *testing.F) {
	for _, c := range questions {
		f.Add(c.question + c.answer)
	}
	f.Add(strings.ReplaceAll(irregularForms, ",", ""))
	f.Add("dying lying skies using possibility x/.@")
	f.Fuzz(checkText)
}

// prose returns the project's own documentation.
func prose(b *testing.B) string {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		b.Fatalf("no pages: %v", err)
	}
	var text []byte
	for _, page := range pages {
		data, err := os.ReadFile(page)
		if err != nil {
			b.Fatal(err)
		}
		text = append(text, data...)
	}
	return string(text)
}

func BenchmarkColdSieve(b *testing.B) {
	text := prose(b)
	terms := strings.Fields(termsOf(Of("why did the hook stop writing findings to the index after a rebase")))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for range NewSieve(terms).Words(text) {
		}
	}
}
