package toolchain

import "strings"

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
			Silencers: []string{"rubocop:disable"},
			Formats: []*LintFormat{
				{
					Linter: "rubocop",
					Pattern: Pattern{Word: ".rb:", Expr: `^(?P<file>\S+\.rb):\d+:\d+: [CWEF]: (?:\[\w+\] )?(?P<rule>\w+/\w+): (?P<message>.+)`,
						From: "rubocop", Sample: `cart.rb:2:3: W: Lint/UselessAssignment: Useless assignment to variable - tax.
  tax = 1
  ^^^`},
					Finish: readRubocop,
					Yields: Diagnostic{Linter: "rubocop", Rule: "Lint/UselessAssignment", File: "cart.rb", Message: "Useless assignment to variable - tax.", Source: "tax = 1"},
				},
			},
		},
		Output: Output{
			BadSubcommand: {
				{Word: "know how to build task", Expr: `know how to build task ` + name + `(?: |$)`,
					From: "rake", Sample: "Don't know how to build task 'lint' (See the list of available tasks with `rake --tasks`)", Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "::", Expr: `^(?:[A-Z]\w+::)+[A-Z]\w+: \S`,
					From: "rake", Sample: "Errno::ENOENT: No such file or directory @ rb_sysopen - seeds.csv (Errno::ENOENT)"},
				{Word: ":in ", Expr: `^\S+:\d+:in .+ \((?:LoadError|(?:\w+::)+\w+)\)$`,
					From: "ruby", Sample: "-e:1:in 'Kernel#require': cannot load such file -- pg2 (LoadError)"},
			},
			AboutCode: {
				{Word: "An error occurred", Expr: `^An error occurred while loading`,
					From: "rspec", Sample: "An error occurred while loading ./spec/bad_spec.rb. - Did you mean?"},
			},
			AboutSetUp: {
				{Word: ":in ", Expr: `^\S+:\d+:in `,
					From: "ruby", Sample: "-e:1:in 'Kernel#require': cannot load such file -- pg2 (LoadError)"},
			},
			Footer: {
				{Word: " aborted!", Expr: `^(?:rake|rails|bin/rails) aborted!`,
					From: "rake", Sample: "rake aborted!"},
			},
			TestsFailed: {
				{Word: " failures, ", Expr: `\b0 failures, [1-9]\d* errors?`,
					From: "Minitest", Sample: "1 runs, 0 assertions, 0 failures, 1 errors, 0 skips"},
			},
			CodeFailed: {
				{Word: " detected", Expr: `[1-9]\d* offenses? detected`,
					From: "rubocop", Sample: "1 file inspected, 2 offenses detected, 1 offense autocorrectable"},
			},
			FailedTest: {
				{Word: "rspec ", Expr: `^rspec \S+ # (.+)`,
					From: "rspec", Sample: "rspec ./spec/cart_spec.rb[1:1] # Cart adds tax", Want: []string{"Cart adds tax"}},
				{Word: "#test_", Expr: `^([\w:]+#test_\S+?)(?: \[\S+\])?:$`,
					From: "Minitest", Sample: "CartTest#test_total [cart_test.rb:3]:", Want: []string{"CartTest#test_total"}},
			},
		},
	}
}

// readRubocop takes the source from the next line, if that is underlined.
func readRubocop(d *Diagnostic, p Place) bool {
	if next := p.after(); len(next) > 1 && strings.Trim(next[1], "^ .") == "" {
		d.Source = next[0]
	}
	return true
}
