package moment

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// The stories in ../rules/testdata cover the rest.

func TestARuleSaysWhichCallItStopped(t *testing.T) {
	for _, c := range []struct{ command, said, want string }{
		{"make reset", "No, never run that, it wipes the shared database.", "About `make reset`: Never run that, it wipes the shared database."},
		{"npm install", "use pnpm, not npm", "Use pnpm, not npm."},
		{"make docs", "use the short title, not the long one", ""},
		{"git push", "don't do that yet", ""},
	} {
		got := ""
		for _, m := range Find(&transcript.Session{Events: []transcript.Event{
			{Kind: transcript.Prompt, Text: "Seed the shop"},
			{Kind: transcript.Shell, Command: c.command, Status: transcript.Refused},
			{Kind: transcript.Prompt, Text: c.said, Aside: true},
		}}) {
			if m.Sure {
				got += m.Text
			}
		}
		if got != c.want {
			t.Errorf("%q after %q gives %q, want %q", c.said, c.command, got, c.want)
		}
	}
}

func FuzzAMomentQuotesItsMessage(f *testing.F) {
	f.Add("From now on keep amounts in cents. İt breaks: `a`", "Root cause: Redis doesn't keep `x`, so it fails.\n\nFix: “İ” (at line 3).")
	f.Add("no, never do that\r\n> quoted", "One caveat: 'a' `İ` deliberately keeps \xff it — because it breaks. Shall I?")
	f.Fuzz(func(t *testing.T, prompt, reply string) {
		events := []transcript.Event{{Kind: transcript.Prompt, Text: prompt}, {Kind: transcript.Edit, Path: "a.go"}, {Kind: transcript.Reply, Text: reply}, {Kind: transcript.Prompt, Text: prompt}}
		for _, m := range Find(&transcript.Session{Events: events}) {
			if squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }; !strings.Contains(squeeze(m.Within), squeeze(m.Quote)) {
				t.Errorf("%q is not in %q", m.Quote, m.Within)
			}
		}
	})
}
