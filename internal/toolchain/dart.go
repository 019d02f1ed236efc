package toolchain

// dart is Dart and Flutter.
func dart() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "dart", Depth: 1, Groups: "run pub", Purposes: map[string]Purpose{"analyze": Lint}},
			{Names: "flutter", Depth: 1, Groups: "pub build", Purposes: map[string]Purpose{"analyze": Lint}},
			{Names: "fvm", Roles: Launcher},
		},
		Flags: Flags{CheckOnly: "--output=none"},
		Names: Names{Generators: "build_runner"},
		Linters: Linters{
			Unfinished: "unused_import unused_local_variable",
			Silencers:  []string{"// ignore:"},
		},
	}
}
