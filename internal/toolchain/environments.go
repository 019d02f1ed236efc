package toolchain

// environments is what installs and selects the tools of any language.
func environments() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "brew", Depth: 1, Aimless: "bundle"},
			{Names: "apt-get", Depth: 1},
			{Names: "nix", Depth: 1, Groups: "flake", Launches: "develop shell", CommandFlags: "-c --command"},
			{Names: "asdf", Launches: "exec"},
			{Names: "direnv", Enters: "exec"},
		},
	}
}
