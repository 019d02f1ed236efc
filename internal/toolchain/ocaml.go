package toolchain

func ocaml() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "dune", Depth: 1},
			{Names: "opam", Launches: "exec"},
		},
	}
}
