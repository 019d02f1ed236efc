package toolchain

// cFamily is C and C++.
func cFamily() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "gcc g++ clang clang++ cc", Roles: SelfContained},
			{Names: "cmake", Purpose: Configure, Modes: "--build --install", Aimless: "--install", Purposes: map[string]Purpose{"--build": Build}},
			{Names: "meson", Depth: 1, Purposes: map[string]Purpose{"setup": Configure}},
			{Names: "ninja", Roles: TaskRunner | GoalRunner, Purpose: Build},
			{Names: "conan", Depth: 1},
			{Names: "ctest", Purpose: Test},
			{Names: "clang-tidy cppcheck", Purpose: Lint},
			{Names: "clang-format", Purpose: Format},
		},
		Flags: Flags{Settings: "-D --preset -S -B -G --build --test-dir --parallel", Selectors: "--gtest_filter"},
		Files: Files{ManifestStems: "CMakeLists", Headers: ".h .hh .hpp"},
		Linters: Linters{
			Unfinished: "unused-variable unused-function",
			Silencers:  []string{"NOLINT"},
		},
	}
}
