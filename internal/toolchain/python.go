package toolchain

import (
	"github.com/git-knowledge/git-knowledge/internal/text"
)

func python() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "python", Roles: Interpreter | Language},
			{Names: "python3", Roles: Interpreter},
			{Names: "uv", Depth: 1, Launches: "run"},
			{Names: "poetry", Depth: 1, Launches: "run", Aimless: "check"},
			{Names: "pip", Depth: 1, Aimless: "check"},
			{Names: "pip3", Depth: 1},
			{Names: "uvx", Roles: Launcher},
			{Names: "pipenv pdm rye pipx", Launches: "run"},
			{Names: "pyenv", Launches: "exec"},
			{Names: "conda mamba micromamba", Launches: "run", Activates: "activate"},
			{Names: "pixi hatch", Roles: TaskRunner | PackageManager | Wrappable},
			{Names: "invoke poe", Roles: TaskRunner},
			{Names: "tox nox", Roles: TaskRunner, Purpose: Test},
			{Names: "pytest", Roles: Wrappable, Purpose: Test},
			{Names: "unittest", Purpose: Test},
			{Names: "ruff", Depth: 1, Purposes: map[string]Purpose{"check": Lint}},
			{Names: "flake8 pylint bandit", Purpose: Lint},
			{Names: "black isort yapf autopep8", Purpose: Format},
			{Names: "mypy pyright basedpyright ty pyrefly", Purpose: Typecheck},
			{Names: "alembic", Depth: 1, Purposes: map[string]Purpose{"upgrade": Migrate}},
			{Names: "bump-my-version", Depth: 1, Purpose: Release},
			{Names: "bumpversion bump2version", Purpose: Release},
		},
		Flags: Flags{
			Leading:        "--with --python --extra --group --from",
			Valued:         "extra group",
			Cosmetic:       "--tb --no-header --output-format",
			CosmeticValued: "--tb --output-format",
			Settings:       "--settings --extra --group",
			Selectors:      "-k",
			Evasive:        "--collect-only --exit-zero",
		},
		Names: Names{
			Purposes:    map[Purpose]Words{Test: "pytest", Typecheck: "mypy", Migrate: "makemigrations"},
			Groups:      "pip",
			Queries:     "freeze",
			Dispatchers: "manage.py",
		},
		Files: Files{ManifestStems: "pyproject", CommonStems: "__init__ models views urls conftest", IndexStems: "__init__"},
		Linters: Linters{
			Silencers: []string{"noqa", "type: ignore", "pylint: disable"},
			Formats: []*LintFormat{
				{
					Pattern: Pattern{Word: ".py", Expr: `^(?P<file>\S+\.pyi?):\d+:\d+: (?P<rule>[A-Z]{1,5}\d{3,4}):? (?:\[\*\] )?(?P<message>.+)`,
						From: "pylint", Sample: "cart.py:6:0: W0702: No exception type(s) specified (bare-except)"},
					Yields: Diagnostic{Rule: "W0702", File: "cart.py", Message: "No exception type(s) specified (bare-except)"},
				},
				{
					Linter: "ruff",
					Pattern: Pattern{Word: "--> ", Expr: `^--> (?P<file>\S+?):\d+:\d+`,
						From: "ruff", Sample: "T201 `print` found\n --> cart.py:5:3\n  |\n3 |     return \"1\"\n4 | try:\n5 |   print(total)\n  |   ^^^^^"},
					Finish: readRuff,
					Yields: Diagnostic{Linter: "ruff", Rule: "T201", File: "cart.py", Message: "`print` found", Source: "print(total)"},
				},
			},
		},
		Output: Output{
			MissingTool: {
				{Word: "Failed to spawn", Expr: `Failed to spawn: ` + name + `$`,
					From: "uv", Sample: "error: Failed to spawn: hk", Want: []string{"hk"}},
				{Word: ": No module named", Expr: `python[\d.]*(?:\.exe)?: No module named ([\w.]+)`,
					From: "python", Sample: "/usr/bin/python3: No module named nose", Want: []string{"nose"}},
			},
			MissingPath: {
				{Word: "file or directory not found: ", Expr: `file or directory not found: (\S+)`,
					From: "pytest", Sample: "ERROR: file or directory not found: tests/none.py", Want: []string{"tests/none.py"}},
			},
			AboutCode: {
				{Expr: `^(?:File "|raise )`,
					From: "python", Sample: `File "/srv/shop/test_bad.py", line 1, in <module>`},
			},
			Footer: {
				{Word: "evaluation failed", Expr: `^evaluation failed :\(`,
					From: "tox", Sample: "evaluation failed :( (3.28 seconds)"},
				{Word: ": FAIL code", Expr: `^(\S+): FAIL code \d`,
					From: "tox", Sample: "lint: FAIL code 1 (3.17=setup[3.15]+cmd[0.01] seconds)", Want: []string{"lint"}},
				{Word: "nox > ", Expr: `^nox > Session (\S+) failed`,
					From: "nox", Sample: "nox > Session tests failed.", Want: []string{"tests"}},
			},
			TestsFailed: {
				{Word: " error", Expr: `(?:^|^=+ |, )[1-9]\d* errors? in \d`,
					From: "pytest", Sample: "=============================== 1 error in 0.21s ==============================="},
			},
			CodeFailed: {
				{Word: " warning", Expr: `^[1-9]\d* errors?, \d+ warnings?`,
					From: "pyright", Sample: "1 error, 0 warnings, 0 informations"},
			},
			TypesFailed: {
				{Word: "(checked ", Expr: `^Found [1-9]\d* errors? in \d+ files? \(checked `,
					From: "mypy", Sample: "Found 1 error in 1 file (checked 1 source file)"},
			},
			LayoutFailed: {
				{Word: "ould ", Expr: `^\d+ files? would be reformatted|^Would reformat`,
					From: "black", Sample: "1 file would be reformatted."},
			},
			Crashed: {
				{Word: "Traceback", Expr: `^Traceback \(most recent call last\)`,
					From: "python", Sample: "Traceback (most recent call last):"},
			},
			Passed: {
				{Word: "All checks passed", Expr: `^All checks passed`,
					From: "ruff", Sample: "All checks passed!"},
				{Word: "Success", Expr: `^Success: no issues`,
					From: "mypy", Sample: "Success: no issues found in 1 source file"},
			},
			FailedTest: {
				{Word: "FAILED ", Expr: `^FAILED (\S+::[^\s\[]+)\S*(?: - (.+))?`,
					From: "pytest", Sample: "FAILED test_cart.py::T::test_total - assert 1 == 2", Want: []string{"test_cart.py::T::test_total", "assert 1 == 2"}},
				{Word: "FAIL: ", Expr: `^FAIL: (test\w+) \(`,
					From: "unittest", Sample: "FAIL: test_total (test_cart.T.test_total)", Want: []string{"test_total"}},
			},
			Label: {
				{Word: "E   ", Expr: `^E {3,}`,
					From: "pytest", Sample: "E       assert 1 == 2"},
			},
		},
	}
}

var ruffHeadline = text.Pattern(`^([A-Z]{1,5}\d{3,4}) (?:\[\*\] )?(.+)`)

// readRuff takes the rule and the message from the line above the place.
func readRuff(d *Diagnostic, p Place) bool {
	if p.At == 0 {
		return false
	}
	d.Line = p.Lines[p.At-1]
	g := ruffHeadline().FindStringSubmatch(d.Line)
	if g == nil {
		return false
	}
	d.Rule = g[1]
	d.Message = g[2]
	d.Source = markedSource(p.after())
	return true
}
