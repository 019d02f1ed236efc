package toolchain

func elixir() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "mix", Roles: FreeSubcommands, Depth: 1, Purposes: map[string]Purpose{"credo": Lint, "dialyzer": Typecheck}},
		},
		Flags: Flags{CheckOnly: "--check-formatted"},
		Names: Names{Purposes: map[Purpose]Words{Lint: "credo"}, Providers: "deps.get"},
	}
}
