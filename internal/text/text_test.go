package text

import (
	"slices"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	for _, test := range []struct{ name, got, want string }{
		{"Clip keeps what fits", Clip("héllo", 5), "héllo"},
		{"Clip counts characters", Clip("日本語です", 3), "日本…"},
		{"Clip drops a last space", Clip("ab cdef", 4), "ab…"},
		{"Clip to nothing", Clip("abc", 0), ""},
		{"OneLine", OneLine(" a\n\tb  c "), "a b c"},
		{"Plain drops escapes", Plain("\x1b[1;31ma\x1b[0m\x1b]8;;http://x\x07b"), "ab"},
		{"Plain ends lines one way", Plain("a\r\nb\rc\u2028d"), "a\nb\nc\nd"},
		{"Plain drops the invisible", Plain("a\u202e\x00\u200b\U000e0041b"), "ab"},
		{"Plain mends UTF-8", Plain("a\xffb"), "a\ufffdb"},
		{"Code", Code("a\nb"), "`a b`"},
		{"Code with a backtick", Code("a`b"), "`` a`b ``"},
		{"Count", Count(1, "log") + ", " + Count(0, "log"), "1 log, 0 logs"},
		{"Ends cuts at lines", Ends("first\nsecond\nthird\nfourth\nlast", 16), "first\n…\nlast"},
		{"Ends cuts at words", Ends("one two three four five six", 20), "one two\n…\n"},
		{"Ends leaves no half token", Ends(strings.Repeat("x", 50), 20), "\n…\n"},
		{"Ends cuts text without spaces", Ends(strings.Repeat("日", 50), 20), "日日\n…\n"},
		{"Sentence", Sentence("élan") + Sentence("") + Sentence(" ok?"), "Élan. ok?"},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, test.got, test.want)
		}
	}
}

func TestSentences(t *testing.T) {
	for s, want := range map[string][]string{
		"It hangs at night. See a.go, e.g. Run.\n- one\n": {"It hangs at night. ", "See a.go, e.g. Run.\n", "- one\n"},
		"1. First of all. then more":                      {"1. First of all. then more"},
		"很慢。为什么？":                                         {"很慢。", "为什么？"},
		"\nx\xff":                                         {"\n", "x\xff"},
		strings.Repeat("x", 450):                          {strings.Repeat("x", 400), strings.Repeat("x", 50)},
	} {
		if got := slices.Collect(Sentences(s)); !slices.Equal(got, want) {
			t.Errorf("Sentences(%q) = %q, want %q", s, got, want)
		}
	}
}
