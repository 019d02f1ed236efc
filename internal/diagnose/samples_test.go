package diagnose

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// These tests give each sample of package toolchain to the function that reads
// its kind, and so fail if one ecosystem's pattern takes the line of another.

func TestInvocationSamples(t *testing.T) {
	for meaning, class := range classes {
		for _, p := range toolchain.Meaning(meaning).Patterns() {
			want := []Error{{Class: class, Subject: strings.Join(p.Want, ""), Line: p.Sample}}
			if got := InvocationErrors(p.Sample); !slices.Equal(got, want) {
				t.Errorf("%s: got %+v, want %+v", p.From, got, want)
			}
		}
	}
}

func TestErrorSamples(t *testing.T) {
	for _, p := range slices.Concat(toolchain.ErrorLine.Patterns(), toolchain.Cause.Patterns(), toolchain.AboutSetUp.Patterns()) {
		if got := Errors(p.Sample, 1); len(got) != 1 || got[0].Line != p.Sample {
			t.Errorf("%s: %q gives %+v", p.From, p.Sample, got)
		}
	}
	for _, r := range toolchain.Reports() {
		if got := Errors(r.Sample, maxErrors); len(got) != 1 || got[0].Line != r.Want {
			t.Errorf("%s: got %+v, want %q", r.From, got, r.Want)
		}
	}
}

func TestVerdictSamples(t *testing.T) {
	for meaning, says := range map[toolchain.Meaning]func(Verdict) bool{
		toolchain.TestsFailed:  func(v Verdict) bool { return v.Tests },
		toolchain.CodeFailed:   func(v Verdict) bool { return v.Code },
		toolchain.TypesFailed:  func(v Verdict) bool { return v.types },
		toolchain.LayoutFailed: func(v Verdict) bool { return v.layout },
		toolchain.Crashed:      func(v Verdict) bool { return v.crash },
		toolchain.Passed:       func(v Verdict) bool { return v.Passed },
		toolchain.Footer:       func(v Verdict) bool { return v.footer },
	} {
		for _, p := range meaning.Patterns() {
			if got := judge(p.Sample); !says(got) || got.task != strings.Join(p.Want, "") {
				t.Errorf("%s: %q gives %+v", p.From, p.Sample, got)
			}
		}
	}
}

func TestFailedTestSamples(t *testing.T) {
	for _, p := range slices.Concat(toolchain.FailedTest.Patterns(), toolchain.FailedSuite.Patterns()) {
		if got := FailedTests(p.Sample); len(got) != 1 || !strings.HasPrefix(got[0].Name, p.Want[0]) {
			t.Errorf("%s: got %q, want %q", p.From, got, p.Want)
		}
	}
}

func TestLintSamples(t *testing.T) {
	for _, f := range toolchain.LintFormats() {
		got := Diagnostics(f.Sample)
		for i := range got {
			got[i].Line = ""
		}
		if len(got) != 1 || got[0] != f.Yields {
			t.Errorf("%s: got %+v, want %+v", f.From, got, f.Yields)
		}
	}
}
