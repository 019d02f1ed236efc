package toolchain

// documents is Markdown and YAML.
func documents() Ecosystem {
	return Ecosystem{
		Programs: []Program{{Names: "markdownlint markdownlint-cli2 yamllint", Purpose: Lint}},
		Files:    Files{CommonStems: "README SKILL"},
	}
}
