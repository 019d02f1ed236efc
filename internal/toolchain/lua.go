package toolchain

func lua() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "busted", Purpose: Test},
			{Names: "luacheck", Purpose: Lint},
			{Names: "stylua", Purpose: Format},
		},
	}
}
