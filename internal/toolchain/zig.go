package toolchain

func zig() Ecosystem {
	return Ecosystem{
		Programs: []Program{{Names: "zig", Roles: StepsInGroup, Depth: 1, Groups: "build"}},
		Flags:    Flags{Selectors: "-Dtest-filter"},
	}
}
