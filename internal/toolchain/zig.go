package toolchain

func zig() Ecosystem {
	return Ecosystem{
		Programs: []Program{{Names: "zig", Roles: StepsInGroup, Depth: 1, Groups: "build"}},
		Flags:    Flags{Selectors: "-Dtest-filter"},
		Output: Output{
			Footer: {
				{Word: "error: the following", Expr: `^error: the following (?:build )?command (?:failed|exited)`,
					From: "zig", Sample: "error: the following command exited with error code 1:"},
			},
		},
	}
}
