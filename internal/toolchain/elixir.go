package toolchain

func elixir() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "mix", Roles: FreeSubcommands, Depth: 1, Purposes: map[string]Purpose{"credo": Lint, "dialyzer": Typecheck}},
		},
		Names: Names{Purposes: map[Purpose]Words{Lint: "credo"}, Providers: "deps.get"},
		Output: Output{
			BadSubcommand: {
				{Word: "could not be found", Expr: `The task "([^"]+)" could not be found`,
					From: "mix", Sample: `** (Mix) The task "lint" could not be found`, Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "** (", Expr: `^\*\* \([\w.]+\) \S`,
					From: "mix", Sample: "** (Mix) mix format failed due to --check-formatted."},
			},
			CodeFailed: {
				{Word: "CompileError", Expr: `^\*\* \(CompileError\)`,
					From: "mix", Sample: "** (CompileError) lib/b.ex: cannot compile module B (errors have been logged)"},
			},
			LayoutFailed: {
				{Word: "mix format failed", Expr: `mix format failed`,
					From: "mix", Sample: "** (Mix) mix format failed due to --check-formatted."},
			},
			Crashed: {
				{Word: "** (", Expr: `^\*\* \([\w.]+\) `,
					From: "mix", Sample: `** (Mix) The task "lint" could not be found`},
			},
			FailedTest: {
				{Word: ") test ", Expr: `^\d+\) test (.+) \([A-Z][\w.]+\)$`,
					From: "mix", Sample: "1) test greets the world (ShopTest)", Want: []string{"greets the world"}},
			},
		},
	}
}
