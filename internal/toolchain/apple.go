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
		Flags: Flags{Cosmetic: "-quiet", Settings: "-scheme -workspace -project -destination -configuration -sdk"},
		Linters: Linters{
			Silencers: []string{"swiftlint:disable"},
			Formats: []*LintFormat{
				{
					Linter: "swiftlint",
					Pattern: Pattern{Word: " Violation: ", Expr: `^(?P<file>\S+\.swift):\d+(?::\d+)?: (?P<level>error|warning): .+? Violation: (?P<message>.+) \((?P<rule>\w+)\)$`,
						From: "SwiftLint, quoted", Sample: "UIColor+RandomColorTests.swift:16:26: error: Force Cast Violation: Force casts should be avoided. (force_cast)"},
					Yields: Diagnostic{Linter: "swiftlint", Rule: "force_cast", File: "UIColor+RandomColorTests.swift", Message: "Force casts should be avoided."},
				},
			},
		},
		Output: Output{
			TestsFailed: {
				{Word: "FAILED **", Expr: `^\*\*+ (?:\d+ )?TESTS? FAILED \*\*`,
					From: "xcodebuild, quoted", Sample: "** TEST FAILED **"},
				{Word: "Executed ", Expr: `^Executed \d+ .*with [1-9]\d* failures?`,
					From: "XCTest, quoted", Sample: "Executed 1 test, with 1 failure (0 unexpected) in 0.005 (0.005) seconds"},
				{Word: "✘ Test run", Expr: `^✘ Test run .*failed`,
					From: "Swift Testing, quoted", Sample: "✘ Test run with 1 test failed after 0.032 seconds with 4 issues."},
			},
			CodeFailed: {
				{Word: " serious", Expr: `violations?, [1-9]\d* serious`,
					From: "SwiftLint, quoted", Sample: "Done linting! Found 128 violations, 1 serious in 3052 files."},
			},
			Passed: {
				{Word: " failure", Expr: `^Executed [1-9]\d* tests?, with`,
					From: "XCTest, quoted", Sample: "Executed 1 test, with 1 failure (0 unexpected) in 0.005 (0.005) seconds"},
				{Word: " SUCCEEDED **", Expr: `^\*\* \w+ SUCCEEDED`,
					From: "xcodebuild, quoted", Sample: "** BUILD SUCCEEDED **"},
				{Word: "Build complete!", Expr: `^Build complete!`,
					From: "swift build, quoted", Sample: "Build complete! (0.15s)"},
			},
			FailedTest: {
				{Word: "Test Case '", Expr: `^Test Case '(?:-\[)?([\w. ]+)\]?' failed`,
					From: "XCTest, quoted", Sample: "Test Case '-[Unitest8 testExample]' failed (0.057 seconds).", Want: []string{"Unitest8 testExample"}},
			},
		},
	}
}
