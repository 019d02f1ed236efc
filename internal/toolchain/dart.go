package toolchain

// dart is Dart and Flutter.
func dart() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "dart", Depth: 1, Groups: "run pub", Purposes: map[string]Purpose{"analyze": Lint}},
			{Names: "flutter", Depth: 1, Groups: "pub build", Purposes: map[string]Purpose{"analyze": Lint}},
			{Names: "fvm", Roles: Launcher},
		},
		Names: Names{Generators: "build_runner"},
		Linters: Linters{
			Silencers: []string{"// ignore:"},
			Formats: []*LintFormat{
				{
					Linter: "dart",
					Pattern: Pattern{Word: " • ", Expr: `^(?:info|warning) • (?P<message>.+) • (?P<file>\S+):\d+:\d+ • (?P<rule>\w+)$`,
						From: "flutter, quoted", Sample: "warning • Unused import: 'dart:io' • lib/main.dart:2:8 • unused_import"},
					Yields: Diagnostic{Linter: "dart", Rule: "unused_import", File: "lib/main.dart", Message: "Unused import: 'dart:io'"},
				},
				{
					Linter: "dart",
					Pattern: Pattern{Word: ".dart:", Expr: `^(?:info|warning) - (?P<file>\S+):\d+:\d+ - (?P<message>.+) - (?P<rule>\w+)$`,
						From: "dart", Sample: "warning - cart.dart:1:18 - The value of the local variable 'total' isn't used. Try removing the variable or using it. - unused_local_variable"},
					Yields: Diagnostic{Linter: "dart", Rule: "unused_local_variable", File: "cart.dart", Message: "The value of the local variable 'total' isn't used. Try removing the variable or using it."},
				},
			},
		},
		Output: Output{
			TestsFailed: {
				{Word: "Some tests failed", Expr: `Some tests failed\.$`,
					From: "flutter, quoted", Sample: "00:02 +0 -1: Some tests failed."},
			},
			Passed: {
				{Word: "All tests passed", Expr: `All tests passed`,
					From: "flutter, quoted", Sample: "00:13 +1: All tests passed!"},
			},
			FailedTest: {
				{Word: " [E]", Expr: `^[\d:]+ \+\d+(?: ~\d+)? -\d+: (?:\S+\.dart: )?(.+) \[E\]$`,
					From: "flutter, quoted", Sample: "00:01 +0 -1: Counter increments smoke test [E]", Want: []string{"Counter increments smoke test"}},
			},
		},
	}
}
