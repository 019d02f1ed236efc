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
	}
}
