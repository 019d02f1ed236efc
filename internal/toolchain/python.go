package toolchain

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
			CheckOnly:      "--check-only",
		},
		Names: Names{
			Purposes:    map[Purpose]Words{Test: "pytest", Typecheck: "mypy", Migrate: "makemigrations"},
			Groups:      "pip",
			Queries:     "freeze",
			Dispatchers: "manage.py",
		},
		Files: Files{ManifestStems: "pyproject", CommonStems: "__init__ models views urls conftest", IndexStems: "__init__"},
		Linters: Linters{
			Unfinished: `F821 F401 F811 E999 name-defined attr-defined arg-type assignment return-value call-arg syntax import-not-found
				misc union-attr index operator call-overload has-type return list-item dict-item`,
			Silencers: []string{"noqa", "type: ignore", "pylint: disable"},
			LineRules: []LineRule{
				{Names: "E722", Expr: `^\s*except\s*:`, Sample: "except:"},
				{Names: "T201", Expr: `^\s*print\(`, Sample: "print(total)"},
			},
		},
	}
}
