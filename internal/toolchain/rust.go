package toolchain

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

func rust() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "cargo", Roles: Wrappable, Depth: 1, Purposes: map[string]Purpose{"nextest": Test, "clippy": Lint, "check": Typecheck}},
			{Names: "rustup", Depth: 1, Enters: "run"},
			{Names: "rustfmt", Purpose: Format},
		},
		Flags: Flags{
			Leading:        "--package --manifest-path",
			Valued:         "features package bin",
			Cosmetic:       "--nocapture --message-format",
			CosmeticValued: "--message-format",
			Settings:       "--features",
		},
		Names: Names{Purposes: map[Purpose]Words{Lint: "clippy"}, Groups: "nextest"},
		Files: Files{ManifestStems: "Cargo", CommonStems: "mod lib", IndexStems: "mod"},
		Linters: Linters{
			Silencers: []string{"#[allow"},
			Formats: []*LintFormat{
				{
					Linter: "clippy",
					Pattern: Pattern{Word: "clippy", Expr: `rust-clippy/\S+#(?P<rule>\w+)`,
						From: "clippy", Sample: "warning: the `dbg!` macro is intended as a debugging tool\n --> src/lib.rs:2:5\n  |\n2 |     dbg!(total);\n  |     ^^^^^^^^^^^\n  |\n  = help: for further information visit https://rust-lang.github.io/rust-clippy/rust-1.95.0/index.html#dbg_macro"},
					Finish: readClippy,
					Yields: Diagnostic{Linter: "clippy", Rule: "dbg_macro", File: "src/lib.rs", Message: "the `dbg!` macro is intended as a debugging tool", Warning: true, Source: "dbg!(total);"},
				},
			},
		},
		Output: Output{
			BadFlag: {
				{Word: "rgument", Expr: `(?:[Uu]nexpected|Found) argument ` + flag,
					From: "cargo", Sample: "error: unexpected argument '--stat' found", Want: []string{"--stat"}},
			},
			ExtraArgument: {
				{Word: "nexpected argument", Expr: `[Uu]nexpected argument '(.+)' found`,
					From: "cargo", Sample: "error: unexpected argument 'b' found", Want: []string{"b"}},
			},
			AboutCode: {
				{Word: "error[E", Expr: `error\[E\d+\]`,
					From: "cargo", Sample: "error[E0425]: cannot find value `tax` in this scope"},
			},
			Footer: {
				{Word: "error: ", Expr: `^error: (?:test failed|could not compile|\d+ targets? failed)`,
					From: "cargo", Sample: "error: test failed, to rerun pass `--lib`"},
			},
			TestsFailed: {
				{Word: "test result: ", Expr: `^test result: FAILED`,
					From: "cargo", Sample: "test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.36s"},
			},
			TypesFailed: {
				{Word: "error[E", Expr: `^error\[E\d+\]`,
					From: "cargo", Sample: "error[E0425]: cannot find value `tax` in this scope"},
			},
			LayoutFailed: {
				{Word: "Diff in ", Expr: `^Diff in \S+`,
					From: "rustfmt", Sample: "Diff in /srv/shop/src/lib.rs:1:"},
			},
			Passed: {
				{Word: "test result: ", Expr: `^test result: ok`,
					From: "cargo", Sample: "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.00s"},
				{Word: "Finished", Expr: `^Finished\b`,
					From: "cargo", Sample: "Finished `test` profile [unoptimized + debuginfo] target(s) in 3.28s"},
			},
			FailedTest: {
				{Word: "... FAILED", Expr: `^test (\S+) \.\.\. FAILED`,
					From: "cargo", Sample: "test total ... FAILED", Want: []string{"total"}},
			},
		},
	}
}

var (
	rustHeadline = text.Pattern(`^(error|warning): (.+)`)
	rustPlace    = text.Pattern(`^--> (\S+?):\d+:\d+`)
)

// readClippy goes back from the link that names a rule to the message and the
// place that open its complaint.
func readClippy(d *Diagnostic, p Place) bool {
	for p.At--; p.At > 0; p.At-- {
		if strings.Contains(p.Lines[p.At], "rust-clippy/") {
			return false // the complaint has been read at an earlier link
		}
		place := rustPlace().FindStringSubmatch(p.Lines[p.At])
		if place == nil {
			continue
		}
		d.Line = p.Lines[p.At-1]
		headline := rustHeadline().FindStringSubmatch(d.Line)
		if headline == nil {
			return false
		}
		d.File = place[1]
		d.Warning = headline[1] == "warning"
		d.Message = headline[2]
		d.Source = markedSource(p.after())
		return true
	}
	return false
}
