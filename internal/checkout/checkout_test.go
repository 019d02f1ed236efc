package checkout

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// history returns a repository with a commit for each set of files. Content "-" deletes one.
func history(t *testing.T, commits ...map[string]string) *git.Repo {
	t.Helper()
	top := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	run := func(args ...string) {
		if out, err := exec.Command("git", append([]string{"-C", top, "-c", "user.name=dev", "-c", "user.email=dev@example.com"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	run("init", "-q")
	for _, files := range commits {
		for name, content := range files {
			name = filepath.Join(top, name)
			err := os.MkdirAll(filepath.Dir(name), 0o777)
			if content == "-" {
				err = os.Remove(name)
			} else if err == nil {
				err = os.WriteFile(name, []byte(content), 0o666)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		run("add", "-A")
		run("commit", "-qm", "work")
		run("clean", "-qfd")
	}
	repo, err := git.Open(t.Context(), top)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestSays(t *testing.T) {
	c := New(t.Context(), history(t, map[string]string{
		"CLAUDE.md": "\ufeff# Rules\r\n\r\n- Always keep amounts in whole cents.\r\n- Use yarn to install packages.\r\n- Deploy the billing service to staging on Mondays.\r\n\r\n" +
			"See @docs/style.md\r\n\r\nDo NOT:\r\n\r\n- Commit directly to main\r\n\r\n<git-knowledge>\r\n- Vouchers expire after ninety days.\r\n</git-knowledge>\r\n",
		"docs/style.md":        "Treat `dist/` as output. Do not hand-edit generated clients. Tests time out after 30 seconds.\n",
		"web/AGENTS.md":        "Components take their colours from the theme.\n",
		".cursor/rules/db.mdc": "---\nglobs: '*.sql'\n---\nEvery migration needs a rollback script.\n",
	}))
	for statement, want := range map[string]string{
		"Always keep amounts in whole cents.":                                      "CLAUDE.md",
		"From now on store every amount in whole cents.":                           "CLAUDE.md",
		"Always keep amounts in whole cents, because floats lose money in totals.": "CLAUDE.md",
		"Never commit directly to main.":                                           "CLAUDE.md",
		"Never edit generated clients by hand.":                                    "docs/style.md",
		"A migration must have a rollback script.":                                 ".cursor/rules/db.mdc",
		"Components take their colours from the theme.":                            "web/AGENTS.md",
		"Commit directly to main.":                                                 "",
		"Never keep amounts in whole cents.":                                       "",
		"Use pnpm instead of yarn to install packages.":                            "",
		"Deploy the billing service to staging on Fridays.":                        "",
		"Tests time out after 90 seconds.":                                         "",
		"Vouchers expire after ninety days.":                                       "",
		"Installing packages with yarn hangs behind the office proxy.":             "",
	} {
		got := ""
		if found := c.Says(statement, "web/src/app.tsx"); found != nil {
			got = found.File
		}
		if got != want {
			t.Errorf("%q is said by %q, want %q", statement, got, want)
		}
	}
}

func TestMissing(t *testing.T) {
	c := New(t.Context(), history(t,
		map[string]string{"billing/tax.go": "func roundLegacy() { os.Exit(1) }\nfunc roundHalf() {}\n", "billing/rates.yaml": "a", "old/x.go": "a",
			"billing/empty.go": "", ".gitignore": "/secrets/\n"},
		map[string]string{"billing/tax.go": "func roundHalf() {}\nfunc roundLegacyFree() {}\n", "billing/rates.yaml": "-", "old/x.go": "-", "CHANGELOG.md": "Removed roundLegacy."}))
	for statement, want := range map[string]string{
		"All rounding goes through `roundLegacy` in `billing/tax.go`.": "roundLegacy is gone",
		"Call tax.roundLegacy() first.":                                "roundLegacy is gone",
		"The rates are kept in billing/rates.yaml.":                    "billing/rates.yaml is gone",
		"The rates are kept in `rates.yaml`.":                          "rates.yaml is gone",
		"Never edit `billing/rates.yaml` by hand.":                     "billing/rates.yaml is gone",
		"The first importer lives in `old/`.":                          "old/ is gone",
		"The rates are kept in `config/tax/rates.yaml`.":               "config/tax/rates.yaml is not in the repository",
		"All rounding goes through `roundHalf` in `tax.go`.":           "",
		"Totals come from `sumLines` in `billing/empty.go`.":           "",
		"Never call `os.Exit` in a handler.":                           "",
		"Use `roundHalf` instead of `roundLegacy`.":                    "",
		"We removed `roundLegacy`, because it lost cents.":             "",
		"The key is in `secrets/key.pem`.":                             "",
		"The build generates `src/assets.ts`.":                         "",
		"A run keeps its plan in `.runs/plan.json`.":                   "",
		"Wrap the result in `useMemo`, as Node.js and GitHub do.":      "",
		"See https://example.com/docs/tax.html and ~/notes/tax.md.":    "",
	} {
		if got := c.Missing(statement); got != want {
			t.Errorf("%q: got %q, want %q", statement, got, want)
		}
	}
}

func TestAFileThatMovedBackAndWasDeletedIsGone(t *testing.T) {
	const code = "package tax\n\nfunc round() {}\n"
	c := New(t.Context(), history(t, map[string]string{"a/tax.go": code, "keep": "x"}, map[string]string{"a/tax.go": "-", "b/vat.go": code},
		map[string]string{"a/tax.go": code, "b/vat.go": "-"}, map[string]string{"a/tax.go": "-"}))
	if got := c.Missing("Rounding is in `a/tax.go`."); got != "a/tax.go is gone" {
		t.Errorf("got %q", got)
	}
}

func TestBans(t *testing.T) {
	for sentence, want := range map[string]string{
		"Use pnpm, not npm.":                             "npm",
		"Never run `git push --force` or `git reset`.":   "git push --force, git reset",
		"Use `bun run test` instead of `bun test`.":      "bun test",
		"Do NOT: Use `--no-verify`":                      "--no-verify",
		"Do not run `pytest` directly; use `make test`.": "pytest",
		"Never run `git push` without asking.":           "",
		"When offline, do not run `npm install`.":        "",
		"Never run `git push origin main`.":              "",
		"The linter does not run `tsc`.":                 "",
	} {
		var got []string
		for _, command := range bannedIn(sentence) {
			got = append(got, strings.TrimSpace(command.Start+" "+command.Flags))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q bans %q, want %q", sentence, got, want)
		}
	}
}

func TestAHurriedCheckerHasWhatAnEarlierOneFound(t *testing.T) {
	repo := history(t, map[string]string{"tax.go": "func roundLegacy() {}\n"}, map[string]string{"tax.go": "package tax\n"})
	const statement = "Call `roundLegacy` first."
	withoutTime := func() string {
		c := Hurried(t.Context(), repo)
		c.spent = time.Hour
		return c.Missing(statement)
	}
	if got := withoutTime(); got != "" {
		t.Errorf("with nothing known: %q", got)
	}
	want := New(t.Context(), repo).Missing(statement)
	if got := withoutTime(); got != want || want == "" {
		t.Errorf("got %q, want %q", got, want)
	}
}
