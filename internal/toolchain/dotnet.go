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
		},
		Names: Names{Providers: "restore"},
		Files: Files{CommonStems: "Program"},
		Linters: Linters{
			Silencers: []string{"pragma warning disable"},
			Formats: []*LintFormat{
				{
					Pattern: Pattern{Word: "): ", Expr: `^(?P<file>\S+\.(?:cs|vb|fs))\(\d+,\d+\): (?P<level>error|warning) (?P<rule>(?:CA|IDE|SA|S|RCS|MA|xUnit)\d+|CS86\d\d|CS1591): (?P<message>.+?)(?: \(https\S+\))?(?: \[\S+\])?$`,
						From: "dotnet", Sample: "/srv/shop/Cart.cs(1,33): warning CS8625: Cannot convert null literal to non-nullable reference type. [/srv/shop/Shop.csproj]"},
					Yields: Diagnostic{Rule: "CS8625", File: "/srv/shop/Cart.cs", Message: "Cannot convert null literal to non-nullable reference type.", Warning: true},
				},
			},
		},
		Output: Output{
			ErrorLine: {
				{Word: ": error ", Expr: `: error (?:MSB|NETSDK|NU)\d+: `,
					From: "dotnet", Sample: "MSBUILD : error MSB1003: Specify a project or solution file. The current working directory does not contain a project or solution file."},
			},
			AboutSetUp: {
				{Word: ": error ", Expr: `: error (?:MSB|NETSDK|NU)\d`,
					From: "dotnet", Sample: "MSBUILD : error MSB1003: Specify a project or solution file. The current working directory does not contain a project or solution file."},
			},
			Footer: {
				{Word: "Build ", Expr: `^(?:Build FAILED\.|Build failed with \d+ error)`,
					From: "dotnet", Sample: "Build FAILED."},
			},
			TestsFailed: {
				{Word: "Failed!", Expr: `^Failed! +- Failed: +[1-9]`,
					From: "dotnet test, quoted", Sample: "Failed!  - Failed:     1, Passed:    51, Skipped:     0, Total:    52, Duration: 20 s - LlmFromScratch.Tests.dll (net9.0)"},
				{Word: "Test summary: ", Expr: `^Test summary: .* failed: [1-9]`,
					From: "dotnet test, quoted", Sample: "Test summary: total: 1, failed: 1, succeeded: 0, skipped: 0, duration: 61.3s"},
				{Word: "Test Run Failed", Expr: `^Test Run Failed`,
					From: "dotnet test, quoted", Sample: "Test Run Failed."},
			},
			CodeFailed: {
				{Word: "Error(s)", Expr: `^[1-9]\d* Error\(s\)$`,
					From: "dotnet", Sample: "1 Error(s)"},
			},
			Passed: {
				{Word: "Passed", Expr: `^(?:Passed|Failed)! .*Passed: +[1-9]`,
					From: "dotnet test, quoted", Sample: "Failed!  - Failed:     1, Passed:    51, Skipped:     0, Total:    52, Duration: 20 s - LlmFromScratch.Tests.dll (net9.0)"},
				{Word: "Build succeeded", Expr: `^Build succeeded`,
					From: "dotnet", Sample: "Build succeeded."},
			},
			FailedTest: {
				{Word: "Failed ", Expr: `^Failed (\w+\.[\w.]+)(?:\(.*\))? \[[<\d]`,
					From: "dotnet test, quoted", Sample: "Failed DemoApi.Tests.UnitTest1.Test1 [13 ms]", Want: []string{"DemoApi.Tests.UnitTest1.Test1"}},
			},
		},
	}
}
