package toolchain

func dotnet() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "dotnet", Depth: 1, Groups: "ef tool", Aimless: "tool"},
			{Names: "msbuild", Purpose: Build},
			{Names: "csharpier", Purpose: Format},
		},
		Flags: Flags{
			Cosmetic:       "--nologo --verbosity --logger",
			CosmeticValued: "--verbosity --logger",
			Settings:       "--configuration --framework",
			CheckOnly:      "--verify-no-changes",
		},
		Names: Names{Providers: "restore"},
		Files: Files{CommonStems: "Program"},
		Linters: Linters{
			Unfinished: "IDE0005",
			Silencers:  []string{"pragma warning disable"},
		},
	}
}
