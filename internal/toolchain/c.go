package toolchain

// cFamily is C and C++.
func cFamily() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "gcc g++ clang clang++ cc", Roles: SelfContained},
			{Names: "cmake", Purpose: Configure, Modes: "--build --install", Aimless: "--install", Purposes: map[string]Purpose{"--build": Build}},
			{Names: "meson", Depth: 1, Purposes: map[string]Purpose{"setup": Configure}},
			{Names: "ninja", Roles: TaskRunner | GoalRunner, Purpose: Build},
			{Names: "conan", Depth: 1},
			{Names: "ctest", Purpose: Test},
			{Names: "clang-tidy cppcheck", Purpose: Lint},
			{Names: "clang-format", Purpose: Format},
		},
		Flags: Flags{Settings: "-D --preset -S -B -G --build --test-dir --parallel", Selectors: "--gtest_filter"},
		Files: Files{ManifestStems: "CMakeLists"},
		Linters: Linters{
			Silencers: []string{"NOLINT"},
			Formats: []*LintFormat{
				{
					Pattern: Pattern{Word: "[-Werror", Expr: `^(?P<file>\S+):\d+:\d+: error: (?P<message>.+) \[-Werror(?:=|,-W)(?P<rule>[\w+-]+)=?\]$`,
						From: "gcc", Sample: "a.c:1:16: error: unused variable ‘total’ [-Werror=unused-variable]"},
					Yields: Diagnostic{Rule: "unused-variable", File: "a.c", Message: "unused variable ‘total’"},
				},
			},
		},
		Output: Output{
			BadSubcommand: {
				{Word: "unknown target", Expr: `unknown target '([^']+)'`,
					From: "ninja", Sample: "ninja: error: unknown target 'lint'", Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "CMake Error: ", Expr: `^CMake Error: \S`,
					From: "cmake", Sample: `CMake Error: The source directory "/srv/shop/none" does not exist.`},
			},
			Idle: {
				{Word: "No test", Expr: `(?m)^(?:No test configuration file found!|No tests were found!!!)`,
					From: "ctest", Sample: "No test configuration file found!"},
			},
			Footer: {
				{Word: "ninja: build stopped", Expr: `^ninja: build stopped`,
					From: "ninja", Sample: "ninja: build stopped: subcommand failed."},
			},
			TestsFailed: {
				{Word: "tests FAILED", Expr: `^The following tests FAILED`,
					From: "ctest", Sample: "The following tests FAILED:"},
				{Word: "[  FAILED  ]", Expr: `^\[  FAILED  \]`,
					From: "GoogleTest", Sample: "[  FAILED  ] Cart.Total (0 ms)"},
				{Word: "Fail: ", Expr: `^Fail: +[1-9]`,
					From: "meson, quoted", Sample: "Fail:               1"},
			},
			CodeFailed: {
				{Word: ": fatal error", Expr: `^\S+:\d+:\d+: fatal error`,
					From: "gcc", Sample: "b.c:1:10: fatal error: cart.h: No such file or directory"},
				{Word: "undefined reference", Expr: `: undefined reference to `,
					From: "gcc", Sample: "c.c:(.text+0xa): undefined reference to `tax'"},
			},
			FailedTest: {
				{Word: " - ", Expr: `^\d+ - (\S+) \((?:Failed|Timeout|SEGFAULT|Subprocess aborted)\)`,
					From: "ctest", Sample: "1 - mail (Failed)", Want: []string{"mail"}},
				{Word: "[  FAILED  ]", Expr: `^\[  FAILED  \] (\w+\.\w+)`,
					From: "GoogleTest", Sample: "[  FAILED  ] Cart.Total (0 ms)", Want: []string{"Cart.Total"}},
			},
		},
	}
}
