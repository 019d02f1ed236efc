package toolchain

func perl() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "perl", Roles: Interpreter | Routine},
			{Names: "prove", Purpose: Test},
		},
	}
}
