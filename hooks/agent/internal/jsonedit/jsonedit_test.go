package jsonedit

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomObject writes an object in one of many styles. Every key is "k".
func randomObject(r *rand.Rand, newline string, depth int) string {
	space := func() string {
		return []string{"", "", " ", newline, newline + "\t", newline + newline + "    ", " // note" + newline, "/* note */ "}[r.IntN(8)]
	}
	var members []string
	for range 1 + r.IntN(3) {
		value := []string{"1.0", `"a<b\u00e9"`, "null", "{}", "[]", "[" + space() + "1" + space() + "]"}[r.IntN(6)]
		if depth < 2 && r.IntN(2) == 0 {
			value = randomObject(r, newline, depth+1)
		}
		members = append(members, space()+`"k"`+space()+":"+space()+value+space())
	}
	return "{" + strings.Join(members, ",") + []string{"", "", "," + space()}[r.IntN(3)] + "}"
}

// deepest follows "k" to the innermost object or array.
func deepest(t *testing.T, data string) (*Document, *Node) {
	t.Helper()
	d, err := Parse([]byte(data))
	if err != nil {
		t.Fatalf("%v in %q", err, data)
	}
	n := d.Root()
	for n.Get("k").IsObject() || n.Get("k").IsArray() {
		n = n.Get("k")
	}
	return d, n
}

func TestRemovingWhatWasAddedRestoresTheBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		before := []string{"", byteOrderMark}[r.IntN(2)] + randomObject(r, []string{"\n", "\r\n"}[r.IntN(2)], 0) + "\n"
		d, n := deepest(t, before)
		if _, err := n.Add("new", []string{"ours"}); err != nil {
			t.Fatal(err)
		}
		added := string(d.Bytes())
		if json.Valid([]byte(before)) && !json.Valid([]byte(added)) {
			t.Fatalf("plain JSON %q became %q", before, added)
		}
		d, n = deepest(t, added)
		n.Remove(func(_ string, child *Node) bool {
			var list []string
			return child.Decode(&list) && len(list) == 1 && list[0] == "ours"
		})
		if after := string(d.Bytes()); after != before || added == before {
			t.Fatalf("before %q\nadded  %q\nafter  %q", before, added, after)
		}
	}
}

func TestRemovingKeepsTheRestReadable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		before := randomObject(r, "\n", 0)
		d, n := deepest(t, before)
		left := len(n.Children())
		n.Remove(func(string, *Node) bool {
			gone := r.IntN(2)
			left -= gone
			return gone == 1
		})
		after := d.Bytes()
		if deepest(t, string(after)); len(n.Children()) != left || json.Valid([]byte(before)) && !json.Valid(after) {
			t.Fatalf("%q became %q", before, after)
		}
	}
}

func TestAddFollowsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		"{}":                          "{\n  \"b\": [\n    \"&\"\n  ]\n}",
		`{"a":1}`:                     `{"a":1,"b":["&"]}`,
		"{\r\n\t\"a\": 1 // one\r\n}": "{\r\n\t\"a\": 1, // one\r\n\t\"b\": [\r\n\t\t\"&\"\r\n\t]\r\n}",
	} {
		d, n := deepest(t, before)
		if _, err := n.Add("b", []string{"&"}); err != nil || string(d.Bytes()) != want {
			t.Errorf("%q became %q, %v; want %q", before, d.Bytes(), err, want)
		}
	}
}
