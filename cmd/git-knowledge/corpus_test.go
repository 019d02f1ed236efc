package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestCorpus runs the main job on real transcripts, which are not part of this repository.
func TestCorpus(t *testing.T) {
	projects, _ := filepath.Abs("../../../shared/corpus/projects")
	if _, err := os.Stat(projects); err != nil {
		t.Skipf("skipped: no corpus of real transcripts at %s", projects)
	}
	params := scriptParams("testdata/corpus")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PROJECTS", projects)
		return setup(env)
	}
	testscript.Run(t, params)
}
