package toolchain

func golang() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "go", Roles: Wrappable, Depth: 1, Launches: "tool", Purposes: map[string]Purpose{"vet": Lint}},
			{Names: "mage", Roles: TaskRunner},
			{Names: "gotestsum ginkgo", Purpose: Test},
			{Names: "golangci-lint", Depth: 1, Purposes: map[string]Purpose{"run": Lint}},
			{Names: "staticcheck revive", Purpose: Lint},
			{Names: "gofmt gofumpt goimports", Purpose: Format},
			{Names: "mockgen mockery wire", Purpose: Generate},
			{Names: "goreleaser", Purpose: Release},
		},
		Flags: Flags{Valued: "tags", Cosmetic: "-count", CosmeticValued: "-count", Settings: "-tags --tags", Selectors: "-run"},
		Names: Names{Purposes: map[Purpose]Words{Lint: "vet"}, Groups: "mod"},
		Files: Files{Locks: "go.sum"},
		Linters: Linters{
			Unfinished: "typecheck unused gofmt gofumpt goimports gci",
			Silencers:  []string{"nolint", "nosec"},
		},
	}
}
