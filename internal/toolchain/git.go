package toolchain

// git is version control, its hooks and the forges.
func git() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "git", Roles: Versioner | Wrappable, Depth: 1, Prepares: "submodule lfs",
				Queries: `status diff log show branch blame grep ls-files ls-tree rev-parse rev-list remote cat-file describe
					merge-base shortlog reflog tag ls-remote check-ignore for-each-ref show-ref list`},
			{Names: "gh", Roles: Versioner | Wrappable, Depth: 2, Queries: forgeQueries, QueryGroups: "api search"},
			{Names: "glab", Roles: Versioner, Depth: 2, Queries: forgeQueries, QueryGroups: "api search"},
			{Names: "jj", Depth: 1},
			{Names: "pre-commit", Depth: 1, Purposes: map[string]Purpose{"run": Lint}},
			{Names: "actionlint", Purpose: Lint},
		},
		Flags: Flags{Leading: "--git-dir --repo -R", Cosmetic: "--no-pager", Evasive: "--no-verify"},
		Names: Names{Groups: "stash"},
		Output: Output{
			BadFlag: {
				{Word: "unknown ", Expr: "unknown (?:option|switch) `([\\w-]+)'",
					From: "git", Sample: "error: unknown option `stat2'", Want: []string{"stat2"}},
			},
			BadSubcommand: {
				{Word: "is not a ", Expr: name + ` is not a \w+ command`,
					From: "git", Sample: "git: 'lfs2' is not a git command. See 'git --help'.", Want: []string{"lfs2"}},
			},
			ErrorLine: {
				{Word: "atal", Expr: `^(?:[\w.-]+: )?[Ff]atal: \S`,
					From: "git", Sample: "fatal: your current branch 'master' does not have any commits yet"},
			},
		},
	}
}

const forgeQueries = "view list diff checks status watch"
