package tally

import (
	"slices"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func TestSourcesAndConfidence(t *testing.T) {
	f := &format.Finding{ID: format.KeyID("claim"), Confidence: 0.7}
	saw := func(name, root string, failed bool) *format.Session {
		return &format.Session{Name: name, Root: root, Observed: []format.Observation{{ID: f.ID, Failed: failed}}}
	}
	for name, c := range map[string]struct {
		sessions   []*format.Session
		sources    []string
		confidence float64
	}{
		"unseen":               {nil, nil, 0.7},
		"a fork":               {[]*format.Session{saw("a", "", false), saw("b", "a", false)}, []string{"a"}, 0.7},
		"two roots":            {[]*format.Session{saw("a", "", false), saw("b", "", false)}, []string{"a", "b"}, 0.73},
		"failed twice since":   {[]*format.Session{saw("a", "", false), saw("b", "", true), saw("c", "", true)}, []string{"a"}, 0.39},
		"failed before":        {[]*format.Session{saw("a", "", true), saw("b", "", false)}, []string{"b"}, 0.7},
		"worked in a subagent": {[]*format.Session{saw("a", "", true), saw("b", "a", false)}, []string{"b"}, 0.7},
	} {
		seen := New(c.sessions)
		if sources, confidence := seen.Sources(f.ID), seen.Confidence(f); !slices.Equal(sources, c.sources) || confidence != c.confidence {
			t.Errorf("%s: %v at %v, want %v at %v", name, sources, confidence, c.sources, c.confidence)
		}
	}
}
