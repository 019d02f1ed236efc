package toolchain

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
			LineRules: []LineRule{{Names: "dbg_macro", Expr: `\bdbg!\(`, Sample: "dbg!(total);"}},
		},
	}
}
