package toolchain

import (
	"slices"
	"strings"
	"testing"
)

// Package diagnose tries the samples again, with the patterns of all ecosystems together.
func TestPatternsMatchTheirSamples(t *testing.T) {
	for meaning := range meanings {
		if len(meaning.Patterns()) == 0 {
			t.Errorf("meaning %d has no pattern", meaning)
		}
		for _, p := range meaning.Patterns() {
			if p.Word == "" && meaning != AboutCode {
				t.Errorf("%s needs a word", p.Expr)
			}
			if got := sampleGroups(t, p); !slices.Equal(got, p.Want) {
				t.Errorf("%s finds %q in its sample, want %q", p.Expr, got, p.Want)
			}
		}
	}
	for _, f := range LintFormats() {
		sampleGroups(t, &f.Pattern)
	}
}

// sampleGroups returns the groups that are not empty in the first match in a pattern's sample.
func sampleGroups(t *testing.T, p *Pattern) []string {
	t.Helper()
	if p.Sample == "" || p.From == "" {
		t.Errorf("%s needs a real sample, and the tool that printed it", p.Expr)
		return nil
	}
	for line := range strings.Lines(p.Sample) {
		line = strings.TrimSpace(line)
		groups := p.Match(line)
		if label := Label.Match(line); groups == nil && label != nil {
			groups = p.Match(line[len(label[0]):])
		}
		if groups != nil {
			return slices.DeleteFunc(groups[1:], func(group string) bool { return group == "" })
		}
	}
	t.Errorf("%s, behind %q, does not match its sample %q", p.Expr, p.Word, p.Sample)
	return nil
}

// A second entry would replace the first without a word.
func TestNamesHaveOneEntry(t *testing.T) {
	for _, e := range ecosystems() {
		for i, p := range e.Programs {
			for _, name := range p.Names.list() {
				if Lookup(name) != &e.Programs[i] {
					t.Errorf("program %s is listed twice", name)
				}
			}
		}
		for purpose, words := range e.Names.Purposes {
			for _, word := range words.list() {
				if PurposeOf(word) != purpose {
					t.Errorf("%q suggests both %s and %s", word, purpose, PurposeOf(word))
				}
			}
		}
	}
}

func TestRolesAgree(t *testing.T) {
	for name, p := range programs() {
		runsTasks := p.Is(GoalRunner|PackageManager) || p.Manifest != nil
		if runsTasks && !p.Is(TaskRunner) {
			t.Errorf("%s has tasks, but is no TaskRunner", name)
		}
	}
}
