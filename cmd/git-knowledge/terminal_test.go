package main

import "testing"

func TestCells(t *testing.T) {
	for s, want := range map[string]int{
		"make":               4,
		"\x1b[1mmake\x1b[0m": 4,
		"先に":                 4,
		"cafe\u0301":         4,
		"👩\u200d💻":           2,
	} {
		if got := cells(s); got != want {
			t.Errorf("cells(%q) = %d, want %d", s, got, want)
		}
	}
}
