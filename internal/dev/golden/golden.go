// Package golden ties the version of a cache to what fills it, so that a change
// which would leave users with old results fails a test. [Check] is the entry point.
package golden

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "record the present results, once their version has been raised")

// Version is a constant that must rise whenever some results change.
type Version struct {
	Name, Package string
	Number        int
	File          string // holds the results that were recorded for it
}

// Check compares results, a line each and mapped to where they came from, with
// those recorded. With -update it records them, but only for a raised version.
func Check(t *testing.T, v Version, results map[string]string) {
	t.Helper()
	data, err := os.ReadFile(v.File)
	if err != nil {
		t.Fatal(err)
	}
	var recorded int
	if _, err := fmt.Sscanf(string(data), v.Name+" %d", &recorded); err != nil {
		t.Fatalf("%s: %v", v.File, err)
	}
	want := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })[1:]
	got := slices.Sorted(maps.Keys(results))
	how := fmt.Sprintf("make test PACKAGES=./%s TESTARGS='-run %s -update'", v.Package, t.Name())
	switch {
	case recorded > v.Number:
		t.Fatalf("%s is for %s %d; never lower it", v.File, v.Name, recorded)
	case recorded == v.Number && !slices.Equal(got, want):
		t.Fatalf("the results differ from those recorded for %s %d:\n%s\nUsers would keep the old ones. If the change is meant, raise %[1]s, and then run\n\t%[4]s",
			v.Name, recorded, difference(got, want, results), how)
	case recorded < v.Number && !*update:
		t.Fatalf("nothing is recorded for %s %d; run\n\t%s", v.Name, v.Number, how)
	case recorded < v.Number:
		if err := os.WriteFile(v.File, fmt.Appendf(nil, "%s %d\n%s\n", v.Name, v.Number, strings.Join(got, "\n")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func difference(got, want []string, origins map[string]string) string {
	var b strings.Builder
	for _, line := range want {
		if !slices.Contains(got, line) {
			fmt.Fprintf(&b, "- %s\n", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			fmt.Fprintf(&b, "+ %s\n    from %s\n", line, origins[line])
		}
	}
	return b.String()
}
