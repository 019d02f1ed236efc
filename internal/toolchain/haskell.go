package toolchain

func haskell() Ecosystem {
	return Ecosystem{
		Programs: []Program{{Names: "stack cabal", Depth: 1}},
	}
}
