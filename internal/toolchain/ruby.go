package toolchain

func ruby() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "ruby", Roles: Interpreter | Language},
			{Names: "rake", Roles: TaskRunner},
			{Names: "bundle", Depth: 1, Launches: "exec", Aimless: "check"},
			{Names: "rails", Depth: 1, Aimless: "generate"},
			{Names: "rbenv", Launches: "exec"},
			{Names: "rvm", Activates: "use"},
			{Names: "rspec cucumber", Purpose: Test},
			{Names: "rubocop", Purpose: Lint, FixFlags: "-a -A"},
			{Names: "standardrb brakeman", Purpose: Lint},
			{Names: "srb", Purpose: Typecheck},
		},
		Flags: Flags{Fixing: "--autocorrect --autocorrect-all"},
		Names: Names{Purposes: map[Purpose]Words{Lint: "rubocop"}},
		Files: Files{Wholes: "spec"},
		Linters: Linters{
			Unfinished: "Lint/Syntax Layout/TrailingWhitespace Layout/TrailingEmptyLines Layout/IndentationWidth",
			Silencers:  []string{"rubocop:disable"},
		},
	}
}
