package diagnose

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func shapes(c Call) (list []string) {
	c.Runs = Blame(c.Command, c.Output, c.Exit)
	for _, sign := range c.Failure().Signs {
		list = append(list, string(sign.Kind)+": "+sign.Shape)
	}
	return list
}

func TestSigns(t *testing.T) {
	for _, c := range []struct {
		call Call
		want []string
	}{
		{Call{Command: "ls -A | head", Output: "ls: illegal option -- A\nusage: ls [-l]", Exit: Passed},
			[]string{"misuse: flag a", "error: ls: illegal option -- a"}},
		{Call{Command: "go test", Output: "--- FAIL: TestTax (0.1s)\n    tax_test.go:9: open /tmp/x91/rates.csv: permission denied\nFAIL", Exit: Failed},
			[]string{"test: testtax", "error: open /rates.csv: permission denied"}},
		{Call{Command: "till sync", Output: "connecting\nno drawer at COM3 after 20 tries\nexit status 1", Exit: Failed},
			[]string{"error: no drawer at com3 after # tries"}},
		{Call{Command: "till sync", Output: "GET https://rates.example.com/v1?k=1 failed: HTTP 403", Exit: Failed},
			[]string{"error: get /rates.example.com failed: http 403"}},
		{Call{Command: "till lint", Output: "0 errors in 12 files; see error-codes.md", Exit: Passed}, nil},
		{Call{Command: "grep -rn failed src", Output: "src/a.go:3: error: failed to open", Exit: Passed}, nil},
		{Call{Command: "cat notes.md", Output: "cat: notes.md: No such file or directory", Exit: Failed}, nil},
		{Call{Command: "ls src/*.zig", Output: "zsh:1: no matches found: src/*.zig", Exit: Failed}, nil},
		{Call{Tool: "Read", Output: "File does not exist.", Exit: Failed}, nil},
	} {
		if got := shapes(c.call); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.call.Command, got, c.want)
		}
	}
}

// What differs from one run or machine to the next is in no mark.
func TestMarksOutlastTheOccasion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	roots := []string{"/home/a/shop/", "/Users/b/src/shop-2/", `C:\src\shop\`, "./"}
	occasion := func() []string {
		line := fmt.Sprintf("error: job 9%x timed out after %dms waiting for %sbuild.lock on pid %d",
			random.Uint64(), random.IntN(9000), roots[random.IntN(len(roots))], random.IntN(60000))
		ending := []string{"\n", "\r\n"}[random.IntN(2)]
		return shapes(Call{Command: "till build", Output: strings.Repeat("building"+ending, random.IntN(30)) + line + ending, Exit: Failed})
	}
	first := occasion()
	for range 200 {
		if next := occasion(); len(first) != 1 || !slices.Equal(next, first) {
			t.Fatalf("%q, then %q", first, next)
		}
	}
}
