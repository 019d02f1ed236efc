package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// In these, {a36} is 36 random letters and digits; h is hex, l letters, u base 32 and d digits.
var secretKinds = []string{
	"AKIA{u16}", "aws_secret_access_key={a40}", "ghp_{a36}", "gho_{a36}", "github_pat_{a82}", "glpat-{a20}", "sk-ant-api03-{a93}AA", "sk-proj-{a120}",
	"AIza{a35}", "xoxb-{d12}-{d13}-{a24}", "https://hooks.slack.com/services/{a44}", "sk_live_{a24}", "whsec_{a32}", "npm_{a36}", "pypi-AgEIcHlwaS5vcmc{a60}",
	"hf_{l34}", "SG.{a22}.{a43}", "SK{h32}", "dop_v1_{h64}", "shpat_{h32}", "lin_api_{a40}", "hvs.{a95}", "eyJ{a30}.eyJ{a80}.{a43}",
	"postgres://app:{a18}@db/shop", "https://{h40}@example.com/a.git", "https://example.com/a?sig={a43}", "Authorization: Bearer {a30}",
	"DB_PASSWORD={a18}", "--password={a18}", "AccountKey={a86}==", "<private>{a18}</private>", "{l14}@example.com",
}

// Each kind of secret stands in each stored field, and across each point at which text is cut.
func TestStressSecrets(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	alphabets := map[byte]string{'h': "0123456789abcdef", 'l': "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 'u': "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 'd': "0123456789"}
	alphabets['a'] = alphabets['l'] + alphabets['d']
	const telling = 8 // so many characters of a secret in a row are a leak
	pieces, planted := map[string]string{}, 0
	for n, kind := range secretKinds {
		secret := func(where string) string {
			planted++
			return regexp.MustCompile(`\{\w+\}`).ReplaceAllStringFunc(kind, func(spec string) string {
				length, _ := strconv.Atoi(spec[2 : len(spec)-1])
				part := make([]byte, length)
				for i := range part {
					part[i] = alphabets[spec[1]][s.IntN(len(alphabets[spec[1]]))]
				}
				for i := 0; i+telling <= length && (spec[1] != 'h' && spec[1] != 'd' || i+2*telling <= length); i++ {
					// Stored ids are hex, and so many digits could meet by chance.
					pieces[string(part[i:i+map[bool]int{true: 2 * telling, false: telling}[spec[1] == 'h' || spec[1] == 'd']])] = kind + " in " + where
				}
				return string(part)
			})
		}
		across := func(limit int, where string) string {
			lead := limit - strings.IndexByte(kind, '{') - 13
			return strings.Repeat("so on ", lead/6) + secret(fmt.Sprint(where, " at ", limit)) + " and more"
		}
		s.log(fmt.Sprint("s", n), strings.Join([]string{
			"> " + across(200, "the task"),
			fmt.Sprintf("$ tool%d release --all '%s'", n/3, secret("a command")),
			"| error: unknown flag: --all " + across(173, "an error"), "! 2",
			fmt.Sprintf("$ tool%d release", n/3), "| released with " + secret("output"),
			"< " + across(600, "an answer"),
			fmt.Sprintf("> Never deploy shard%d without %s", n, secret("an instruction")),
			"$ golangci-lint run", fmt.Sprintf("| a.go:1:1: remove %s (rule%d)", secret("a lint message"), n), "! 1",
			"edit a.go|x := 1|x := 2 // " + secret("an edit"), "$ golangci-lint run", "| 0 issues.",
			"< Done.", "> " + across(400, "a prompt"), "$ ls", "< Done with " + secret("an answer"),
		}, "\n"))
		if !*stress && n%8 != 0 {
			continue
		}
		_, _ = s.try("shop", "git-knowledge", "add", fmt.Sprintf("Shard %d has a key", n), "--path=keys/"+secret("a path")) // it may refuse
		id := strings.Fields(s.run("shop", "git-knowledge", "add", fmt.Sprintf("Shard %d needs %s", n, secret("content")),
			"--trigger="+secret("a trigger"), "--fix="+secret("a fix"), "--tag="+secret("a tag")))[1][:8]
		s.write("typed", fmt.Appendf(nil, "# %s\ncontent: 'Shard %d wants %s'\nnote: '%s'\n", secret("a comment"), n, secret("an edit"), secret("an unknown field")))
		s.run("shop", "git", "-c", "core.editor=cp ../typed", "knowledge", "edit", id)
		passing := fmt.Sprintf("Queue %d is long", n)
		s.run("shop", "git-knowledge", "add", passing)
		s.run("shop", "git-knowledge", "forget", "--reason="+secret("a reason"), string(format.ContentID(passing)))
	}
	s.run("shop", "git-knowledge", "mine")
	s.sound("shop", []string{"Never deploy shard2 without [REDACTED]", "`tool2 release`"})

	stored := s.run("shop", "git", "cat-file", "--batch-all-objects", "--batch") + s.run("shop", "git-knowledge", "list", "--json")
	for _, folder := range []string{"knowledge", "knowledge-archive"} {
		s.must(filepath.WalkDir(filepath.Join(s.dir, "shop/.git", folder), func(path string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(path)
			stored += string(data)
			return err
		}))
	}
	leaks := map[string]bool{}
	for i := range len(stored) - 2*telling {
		for _, piece := range []string{stored[i : i+telling], stored[i : i+2*telling]} {
			if where := pieces[piece]; where != "" && !leaks[where] {
				leaks[where] = true
				t.Errorf("%s is stored: %q", where, stored[max(0, i-40):i+2*telling])
			}
		}
	}
	t.Logf("planted %d secrets of %d kinds", planted, len(secretKinds))
}
