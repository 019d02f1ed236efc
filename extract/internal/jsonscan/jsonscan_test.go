package jsonscan

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const record = `{"a": [1, -2.5e+3, true, false, null, {}, []], "b\"": {"c": "x\\", "d": "\"\u00e9\ud83d\ude00\ud83d\n"}}`

// texts returns the strings of a document that are not keys, in order.
func texts(s *Scanner) (found []string) {
	switch s.Peek() {
	case '"':
		return []string{s.Text()}
	case '{':
		s.Object(func([]byte) { found = append(found, texts(s)...) })
	case '[':
		s.List(func() { found = append(found, texts(s)...) })
	default:
		s.Raw()
	}
	return found
}

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{record, `"\ud83dx\udc00\u0041"`, "\"\xff\xfe\"", `"\q"`, `[1,]`, `{"a"}`, ` null `} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, skipped := New(data), New(data)
		found := texts(read)
		skipped.Raw()
		if json.Valid(data) && (read.End() != nil || skipped.End() != nil) {
			t.Fatalf("%q is valid, but: %v, %v", data, read.End(), skipped.End())
		}
		var want *string
		if json.Unmarshal(data, &want) == nil && want != nil && !slices.Equal(found, []string{*want}) {
			t.Errorf("%s = %q, want %q", data, found, *want)
		}
	})
}

func TestTornRecordsAreErrors(t *testing.T) {
	for cut := range len(record) {
		for _, damaged := range []string{record[:cut], record[:cut+1] + record} {
			s := New([]byte(damaged))
			if s.Object(nil); s.End() == nil {
				t.Errorf("no error for %s", damaged)
			}
		}
	}
}

func TestFieldsThatAreNotReadAreSkipped(t *testing.T) {
	s, got := New([]byte(record)), ""
	s.Object(func(key []byte) {
		if string(key) != "a" {
			s.Object(func(key []byte) {
				if string(key) == "d" {
					got = s.Text()
				}
			})
		}
	})
	if want := "\"é😀\ufffd\n"; got != want || s.End() != nil {
		t.Errorf("got %q, %v; want %q", got, s.End(), want)
	}
}

func TestDepthIsBounded(t *testing.T) {
	s := New([]byte(strings.Repeat("[", 20*maxDepth)))
	if s.Raw(); s.End() == nil || !strings.Contains(s.End().Error(), "deeply") {
		t.Errorf("got %v", s.End())
	}
}
