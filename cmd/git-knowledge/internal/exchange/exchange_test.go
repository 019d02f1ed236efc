package exchange

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func summary(t *testing.T, name, content string) string {
	t.Helper()
	rows, err := Read(name, strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, row := range rows {
		if row.Err != nil {
			lines = append(lines, fmt.Sprintf("%d! %v", row.Line, row.Err))
		} else {
			lines = append(lines, fmt.Sprintf("%d %s: %s", row.Line, row.Finding.Kind, row.Finding.Content))
		}
	}
	return strings.Join(lines, "\n")
}

const page = `---
globs:
  - not a claim
---
# Shop
- [Setting up](#setup)
- [ ] not done yet
* Never push
  to main
1. **Tests**: use ` + "`<!-- x -->`" + `
<!--
- commented out
-->
~~~
- in code
~~~
Gotchas
-------
- On Windows:
	- paths are short
- The cache is shared
  - and it is slow

  A second paragraph.
* * *
<git-knowledge>
- [12345678] pasted from inject
</git-knowledge>
`

func TestBullets(t *testing.T) {
	const want = "8 anti-pattern: Never push to main\n10 fact: Tests: use `<!-- x -->`\n20 pitfall: On Windows: paths are short\n21 pitfall: The cache is shared\n22 pitfall: and it is slow"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(page)
	if err != nil {
		t.Fatal(err)
	}
	pasted := strings.NewReplacer(" ", "\u00a0", "- The", "•\tThe").Replace(page)
	for _, saved := range []string{page, pasted, "\ufeff" + strings.ReplaceAll(page, "\n", "\r\n"), utf16, strings.ReplaceAll(page, "\n*", "\n\x1b[1m*")} {
		if got := summary(t, "-", saved); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestBulletsAreThoseThatMarkdownShows(t *testing.T) {
	for content, want := range map[string]string{
		"Run:\n\n    - name: a step\n":               "",
		"It came out in\n2019. It was slow.\n":       "",
		"> - a quoted claim\n":                       "",
		"-\n  On the next line\n":                    "2 fact: On the next line",
		"- - In a list of lists\n":                   "1 fact: In a list of lists",
		"<rules>\n- Inside a tag\n</rules>\n":        "2 fact: Inside a tag",
		"- Above a table\n  | a | b |\n":             "1 fact: Above a table",
		"- On Linux: <!-- why -->\n  - it is fast\n": "2 fact: On Linux: it is fast",
	} {
		if got := summary(t, "a.md", content); got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

func TestAListKeepsItsSense(t *testing.T) {
	for content, want := range map[string]string{
		"# Agent guide\n## Deployment\n- Tag it first\n":                               "3 fact: Tag it first",
		"Don't forget to:\n- tag it first\n":                                           "2 convention: Don't forget to: tag it first",
		"Never, in production:\n- Do not ask twice\n":                                  "2 anti-pattern: Never, in production: Do not ask twice",
		"## What NOT to do\n- Commit to main\n":                                        "2 anti-pattern: What NOT to do: Commit to main",
		"## Never\n- Commit to main\n- Don't skip hooks\n## Testing\n- Run it all\n":   "2 anti-pattern: Never: Commit to main\n3 anti-pattern: Don't skip hooks\n5 fact: Run it all",
		"Be careful here. Do NOT:\n\n- Commit to main\n\nMore text.\n\n- Run it all\n": "3 anti-pattern: Do NOT: Commit to main\n7 fact: Run it all",
		"**Don'ts**\n\n- Commit to main\n\n**Do**\n\n- Open a request\n":               "3 anti-pattern: Don'ts: Commit to main\n7 fact: Open a request",
		"## Things to avoid\n### Git\n- Force pushes\n### Instead\n- Add a commit\n":   "3 anti-pattern: Things to avoid: Force pushes\n5 fact: Add a commit",
		"## Never\n- Use floats\n  - Cents are exact\n":                                "2 anti-pattern: Never: Use floats\n3 fact: Cents are exact",
		"## Do's and don'ts\n- Open a request\n":                                       "2 fact: Open a request",
		"## Forbidden\n- `eval`\n":                                                     "2 anti-pattern: Forbidden: `eval`",
		"- Never\n  - commit to main\n":                                                "2 anti-pattern: Never: commit to main",
		"Never do any of the following.\n1. Commit to main\n":                          "2 anti-pattern: Never do any of the following: Commit to main",
		"## Before a release\n- Wipe the cache\n":                                      "2 fact: Before a release: Wipe the cache",
		"## 禁止\n- 直接提交到 main\n":                                                        "2 anti-pattern: 禁止: 直接提交到 main",
		"## Anti-patterns\n- Floats lose cents. (`0123abcd`)\n":                        "2 anti-pattern: Floats lose cents.",
	} {
		if got := summary(t, "a.md", content); got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", content, got, want)
		}
	}
}

func TestJSONInAFence(t *testing.T) {
	for content, want := range map[string]string{
		"\x1b[1m```json\n{\"content\":\u00a0\"a\"}\x1b[0m\n```\n":                              "2 fact: a",
		"```json\n[{\"content\":\"a\"}]\n```\n":                                                "2 fact: a",
		"Here they are:\n\n```\n{\"findings\":[\n{\"content\":\"a\"}]}\n```\n- Anything else?": "5 fact: a",
		"~~~json\n{\"fact\":\"a\"}\n~~~\n```sh\nls\n```\n```json\n{\"fact\":\"b\"}":            "2 fact: a\n8 fact: b",
		"```json\n[{\"content\":\"a\"},\n":                                                     "2! not JSON: unexpected EOF",
		"# API\n- Send one message\n```json\n{\"content\":\"hello\"}\n```\n":                   "2 fact: Send one message",
	} {
		for _, name := range []string{"-", "answer.json", "answer.md"} {
			if name == "answer.json" && content[0] == '#' {
				continue
			}
			if got := summary(t, name, content); got != want {
				t.Errorf("%s, %q: got\n%s\nwant\n%s", name, content, got, want)
			}
		}
	}
}

func TestJSONRowsKnowTheirLines(t *testing.T) {
	for content, want := range map[string]string{
		"[\n{\"content\":\"a\"},\n{\"content\":\"a\"},\n\n7]":                 "2 fact: a\n3 fact: a\n5! a finding must be an object, not a JSON number",
		"{\"findings\": [\n{\"content\":\"a\",\n\"tags\":\"x\"},\n{}\n]}":     "2! tags must hold a list, not a JSON string\n4! it has no \"content\" or \"fact\"",
		"{\n\"findings\": [\n  {\"content\":\"a\"},\n  ]\n}":                  "4! not JSON: invalid character ']' looking for beginning of value",
		"[\n{\"content\":\"a\"}\n":                                            "2! not JSON: unexpected EOF",
		"{\"content\":\"a\",\"confidence\":\"high\"}\n{\"fact\":\"caf\xe9\"}": "1! confidence must be a number from 0 to 1\n2! the text is not UTF-8; save the file as that",
		"{\"findings\":[],\"summary\":\"none\"}":                              "",
	} {
		if got := summary(t, "-", content); got != want {
			t.Errorf("%q: got\n%s\nwant\n%s", content, got, want)
		}
	}
}

func TestReadTakesAnyDamage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range []string{page, `[{"meta":{"session_id":"s"},"knowledge":[{"fact":"a","evidence":"b"}]}]` + "\n" + `{"findings":[{"content":"c"},null]}`} {
		for range 3000 {
			i, j := random.IntN(len(sample)), random.IntN(len(sample))
			damaged := sample[:i] + sample[j:]
			rows, err := Read("-", strings.NewReader(damaged))
			for _, row := range rows {
				if err != nil || row.Line < 1 || row.Line > 1+strings.Count(damaged, "\n") {
					t.Fatalf("%q: line %d, %v", damaged, row.Line, err)
				}
			}
		}
	}
}

func TestSplice(t *testing.T) {
	const old, fresh = blockStart + "\nold\n" + blockEnd + "\n", blockStart + "\nnew\n" + blockEnd + "\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for before, want := range map[string]string{
		"":                        fresh,
		"a":                       "a\n\n" + fresh,
		"a\n" + old + "b\n" + old: "a\n" + fresh + "b\n",
		"\ufeff" + crlf(old+"b"):  "\ufeff" + crlf(fresh+"b"),
		"```\n" + old + "```\n":   "```\n" + old + "```\n\n" + fresh,
	} {
		got, err := splice(before, fresh)
		if again, _ := splice(got, fresh); err != nil || got != want || again != got {
			t.Errorf("%q: got %q, %v; want %q", before, got, err, want)
		}
	}
	for _, broken := range []string{blockStart + "\nmine\n", blockStart + "\nmine\n" + old, "```\n", "a\x00"} {
		if got, err := splice(broken, fresh); err == nil {
			t.Errorf("%q became %q", broken, got)
		}
	}
}
