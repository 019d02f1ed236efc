package agent

import "testing"

func TestGeminiAlone(t *testing.T) {
	const hook = "30 20 ? bash -c /bin/git-knowledge hook gemini AfterAgent ; exit 0\n"
	for gemini, want := range map[string]bool{
		"20 1 pts/1 node /usr/bin/gemini":                                            false,
		"20 1 ttys001 node /lib/@google/gemini-cli/bundle/gemini.js -i Fix the till": false,
		"20 1 pts/1 node /usr/bin/gemini -m flash -p Fix the till":                   true,
		"20 1 pts/1 gemini --prompt=Fix":                                             true,
		"20 1 ?? node /usr/bin/gemini":                                               true,
		"20 30 ? sh -p":                                                              false,
	} {
		if got := geminiAlone(hook+gemini, "30"); got != want {
			t.Errorf("%s: got %v", gemini, got)
		}
	}
}
