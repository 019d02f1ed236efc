package recall

import "testing"

func TestShortNamesResolve(t *testing.T) {
	shorts := map[string]string{
		"claude-code/eabd7939-52c1-4f0e-9a3b-0123456789ab":         "eabd7939",
		"claude-code/eabd7939-52c1-4f0e-9a3b-0123456789ab-agent-1": "claude-code/eabd7939-52c1-4f0e-9a3b-0123456789ab-agent-1",
		"codex/019f1c2d-0a11-7b22-8c33-0123456789ab":               "019f1c2d-0a11",
		"codex/019f1c2d-7e55-7b22-8c33-0123456789ab":               "019f1c2d-7e55",
		"opencode/ses_2c0f3a1b5ffeAbCdEfGhIjKlMn":                  "ses_2c0f3a1b5ffe",
		"opencode/ses_2c0f3a1b4ffeAbCdEfGhIjKlMn":                  "ses_2c0f3a1b4ffe",
		"hermes/20260301_100000_ab12cd":                            "hermes/20260301_100000_ab12cd",
		"codex/one":                                                "codex/one",
		"claude-code/one":                                          "claude-code/one",
	}
	var names []string
	for name := range shorts {
		names = append(names, name, name) // one from the archive and one from the ref
	}
	for name, want := range shorts {
		if got := Short(name); got != want {
			t.Errorf("Short(%q) = %q, want %q", name, got, want)
		}
		if got, err := choose(names, want); got != name {
			t.Errorf("%q resolves to %q, %v", want, got, err)
		}
	}
	for _, ambiguous := range []string{"019f1c2d", "one", "ses_"} {
		if got, err := choose(names, ambiguous); err == nil {
			t.Errorf("%q resolves to %q", ambiguous, got)
		}
	}
	for _, unknown := range []string{"", "codex", "ffff"} {
		if got, err := choose(names, unknown); got != "" || err != nil {
			t.Errorf("%q resolves to %q, %v", unknown, got, err)
		}
	}
}
