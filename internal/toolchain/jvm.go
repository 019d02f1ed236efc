package toolchain

// jvm is Java, Kotlin, Scala and Clojure.
func jvm() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "gradle gradlew", Roles: TaskRunner | GoalRunner | TasksInModules, ValueFlags: "-x --tests"},
			{Names: "mvn mvnw", Roles: TaskRunner | GoalRunner, ValueFlags: "-s -P -T", TaskPurposes: map[string]Purpose{"install": Build}},
			{Names: "sbt", Roles: TaskRunner | GoalRunner},
			{Names: "lein", Depth: 1},
			{Names: "java javac", Roles: SelfContained},
			{Names: "sdk", Activates: "use env"},
			{Names: "ktlint", Purpose: Lint, FixFlags: "-F"},
			{Names: "detekt checkstyle spotbugs pmd", Purpose: Lint},
			{Names: "scalafmt", Purpose: Format},
		},
		Flags: Flags{
			Leading:        "-pl",
			Valued:         "pl",
			Cosmetic:       "--console --stacktrace --info --batch-mode -ntp --no-transfer-progress",
			CosmeticValued: "--console",
			Settings:       "-P",
			Selectors:      "-Dtest -Dit.test --tests",
			Evasive:        "-DskipTests -Dmaven.test.skip",
			Parts:          "-pl",
		},
		Names: Names{
			Purposes:          map[Purpose]Words{Lint: "ktlint detekt checkstyle spotbugs pmd", Format: "spotless", Build: "assemble"},
			BuiltInTasks:      "tasks projects properties dependencies dependencyInsight dependency",
			FormattingLinters: "ktlint",
		},
		Files: Files{ManifestStems: "build pom"},
		Linters: Linters{
			Unfinished: "standard:indent standard:no-trailing-spaces standard:final-newline standard:no-unused-imports UnusedImports",
			Silencers:  []string{"@Suppress"},
		},
	}
}
