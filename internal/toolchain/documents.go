package toolchain

// documents is Markdown and YAML.
func documents() Ecosystem {
	return Ecosystem{
		Programs: []Program{{Names: "markdownlint markdownlint-cli2 yamllint", Purpose: Lint}},
		Files:    Files{CommonStems: "README SKILL"},
		Linters: Linters{
			Formats: []*LintFormat{
				{
					Linter: "markdownlint",
					Pattern: Pattern{Word: " MD0", Expr: `^(?P<file>\S+\.md):\d+(?::\d+)? (?:error )?(?P<rule>MD\d+)/\S+ (?P<message>[^\[]+[^\[ ])`,
						From: "markdownlint", Sample: `a.md:2 MD025/single-title/single-h1 Multiple top-level headings in the same document [Context: "b"]`},
					Yields: Diagnostic{Linter: "markdownlint", Rule: "MD025", File: "a.md", Message: "Multiple top-level headings in the same document"},
				},
			},
		},
	}
}
