package toolchain

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

func golang() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "go", Roles: Wrappable, Depth: 1, Launches: "tool", Purposes: map[string]Purpose{"vet": Lint}},
			{Names: "mage", Roles: TaskRunner},
			{Names: "gotestsum ginkgo", Purpose: Test},
			{Names: "golangci-lint", Depth: 1, Purposes: map[string]Purpose{"run": Lint}},
			{Names: "staticcheck revive", Purpose: Lint},
			{Names: "gofmt gofumpt goimports", Purpose: Format},
			{Names: "mockgen mockery wire", Purpose: Generate},
			{Names: "goreleaser", Purpose: Release},
		},
		Flags: Flags{Valued: "tags", Cosmetic: "-count", CosmeticValued: "-count", Settings: "-tags --tags", Selectors: "-run"},
		Names: Names{Purposes: map[Purpose]Words{Lint: "vet"}, Groups: "mod"},
		Linters: Linters{
			Silencers: []string{"nolint", "nosec"},
			Formats: []*LintFormat{
				{
					Pattern: Pattern{Word: ")", Expr: `^(?P<file>\S+\.\w+):\d+(?::\d+)?: (?P<message>.+) \((?P<rule>[a-zA-Z][\w-]*(?::[\w-]+)?)\)$`,
						From: "golangci-lint", Sample: "cart.go:10:11: Error return value of `os.Remove` is not checked (errcheck)\n\tos.Remove(\"x\")\n\t         ^"},
					Finish: readGolangci,
					Yields: Diagnostic{Rule: "errcheck", File: "cart.go", Message: "Error return value of `os.Remove` is not checked", Source: `os.Remove("x")`},
				},
			},
		},
		Output: Output{
			MissingTool: {
				{Word: "executable file not found", Expr: `"([\w.-]+)": executable file not found`,
					From: "go", Sample: `exec: "hk": executable file not found in $PATH`, Want: []string{"hk"}},
			},
			BadFlag: {
				{Word: "unknown shorthand", Expr: `unknown shorthand flag: '(\w)'`,
					From: "gh", Sample: "unknown shorthand flag: 'z' in -z", Want: []string{"z"}},
				{Word: "not defined", Expr: `flag provided but not defined: ` + flag,
					From: "go", Sample: "flag provided but not defined: -stat", Want: []string{"-stat"}},
			},
			ErrorLine: {
				{Word: "panic: ", Expr: `^panic: `,
					From: "go", Sample: "panic: no cart"},
				{Word: "level=error", Expr: `^level=error msg=`,
					From: "golangci-lint", Sample: `level=error msg="[linters_context] typechecking error: pattern ./...: directory prefix . does not contain main module or its selected dependencies"`},
			},
			AboutCode: {
				{Word: "Error Trace:", Expr: `^Error Trace:`,
					From: "testify", Sample: "Error Trace:\t/srv/shop/a_test.go:3"},
			},
			TestsFailed: {
				{Word: "--- FAIL", Expr: `^--- FAIL`,
					From: "go", Sample: "--- FAIL: TestTotal (0.00s)"},
			},
			CodeFailed: {
				{Word: " issue", Expr: `^[1-9]\d* issues?(?:[:.]| found)`,
					From: "golangci-lint", Sample: "5 issues:"},
				{Word: ".go:", Expr: `^(?:vet: )?\S+\.go:\d+:\d+: `,
					From: "go", Sample: "./b.go:2:9: undefined: tax"},
			},
			Crashed: {
				{Word: "panic: ", Expr: `^panic: `,
					From: "go", Sample: "panic: no cart"},
			},
			Passed: {
				{Word: "ok", Expr: `^ok\s`,
					From: "go", Sample: "ok  \tshop\t0.003s"},
				{Word: "PASS", Expr: `^PASS\b`,
					From: "go", Sample: "PASS"},
				{Word: "0 issues", Expr: `^0 issues`,
					From: "golangci-lint", Sample: "0 issues."},
			},
			FailedTest: {
				{Word: "--- FAIL", Expr: `^--- FAIL: (\w+) `,
					From: "go", Sample: "--- FAIL: TestTotal (0.00s)", Want: []string{"TestTotal"}},
			},
			TestError: {
				{Word: "_test.go:", Expr: `^\w+_test\.go:\d+: .+`,
					From: "go", Sample: "cart_test.go:3: got 1, want 2"},
			},
		},
	}
}

var subRule = text.Pattern(`^([A-Z]{1,2}\d{3,4}|[a-z]+(?:[A-Z-][a-zA-Z]+)+): `)

// readGolangci tells a linter from its rule, and a complaint from what a test logged.
func readGolangci(d *Diagnostic, p Place) bool {
	if strings.Contains(d.Line, "_test.go:") && strings.ToLower(d.Rule) != d.Rule {
		return false
	}
	if sub := subRule().FindStringSubmatch(d.Message); sub != nil {
		d.Linter = d.Rule
		d.Rule = sub[1]
	}
	if next := p.after(); len(next) > 1 && next[1] == "^" {
		d.Source = next[0]
	}
	return true
}
