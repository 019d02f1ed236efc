package toolchain

// powerShell is the shells of Windows.
func powerShell() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "pwsh", Roles: Interpreter},
			{Names: "findstr dir where", Roles: Inspector},
			{Names: "Remove-Item Copy-Item Move-Item New-Item", Roles: Routine},
			{Names: "Invoke-Pester", Purpose: Test},
		},
		Names: Names{QueryVerbs: "Get Select Where Sort Measure Format Out Write Test Resolve ForEach Tee"},
		Output: Output{
			MissingTool: {
				{Word: "is not recognized", Expr: name + ` is not recognized as`,
					From: "PowerShell", Sample: "hk: The term 'hk' is not recognized as a name of a cmdlet, function, script file, or executable program.", Want: []string{"hk"}},
			},
			TestsFailed: {
				{Word: "Tests Passed: ", Expr: `^Tests Passed: \d+, Failed: [1-9]`,
					From: "Pester, quoted", Sample: "Tests Passed: 0, Failed: 1, Skipped: 0, Inconclusive: 0, NotRun: 0"},
			},
		},
	}
}
