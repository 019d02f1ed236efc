package toolchain

// apple is Swift and Xcode.
func apple() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "swift", Depth: 1, Groups: "package", Aimless: "package"},
			{Names: "xcodebuild", Purpose: Build, Modes: "test test-without-building archive",
				Purposes: map[string]Purpose{"test": Test, "test-without-building": Test}},
			{Names: "xcrun", Roles: Launcher},
			{Names: "xcpretty xcbeautify", Roles: Inspector},
			{Names: "pod", Depth: 1},
			{Names: "swiftlint", Purpose: Lint},
			{Names: "swiftformat", Purpose: Format},
		},
		Flags: Flags{Cosmetic: "-quiet", Settings: "-scheme -workspace -project -destination -configuration -sdk", CheckOnly: "--lint"},
		Linters: Linters{
			Unfinished: "trailing_whitespace",
			Silencers:  []string{"swiftlint:disable"},
		},
	}
}
