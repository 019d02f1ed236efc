package model

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestABatchFileIsNotRun(t *testing.T) {
	for found, want := range map[string]string{
		"":               "claude",
		"bin/claude":     "claude",
		"bin/claude.exe": "claude",
		"npm/claude.CMD": "npm/node_modules/@anthropic-ai/claude-code/bin/claude.exe",
	} {
		if got := filepath.ToSlash(claudeProgram(found)); got != want {
			t.Errorf("for %q it runs %q", found, got)
		}
	}
}

func TestCyrillicIsNotCountedByTheLetter(t *testing.T) {
	if got := Tokens(strings.Repeat("я", 1000)); got != 400 {
		t.Errorf("got %d", got)
	}
}
