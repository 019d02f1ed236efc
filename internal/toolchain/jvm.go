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
		},
		Names: Names{
			Purposes:          map[Purpose]Words{Lint: "ktlint detekt checkstyle spotbugs pmd", Format: "spotless", Build: "assemble"},
			FormattingLinters: "ktlint",
		},
		Files: Files{ManifestStems: "build pom"},
		Linters: Linters{
			Silencers: []string{"@Suppress"},
			Formats: []*LintFormat{
				{
					Linter: "checkstyle",
					Pattern: Pattern{Word: ".java:[", Expr: `(?P<file>\S+\.java):\[[\d,]+\] \(\w+\) (?P<rule>\w+): (?P<message>.+)`,
						From: "mvn", Sample: "[ERROR] src/main/java/shop/Cart.java:[1] (javadoc) JavadocPackage: Missing package-info.java file."},
					Yields: Diagnostic{Linter: "checkstyle", Rule: "JavadocPackage", File: "src/main/java/shop/Cart.java", Message: "Missing package-info.java file."},
				},
				{
					Pattern: Pattern{Word: "]", Expr: `^(?:\[ERROR\] )?(?P<file>\S+\.(?:kt|java)):\d+(?::\d+)?: (?:(?P<level>error|warning|note): )?(?P<message>.+?) +\[(?P<rule>[a-zA-Z][\w.-]+)\]$`,
						From: "mvn", Sample: "[ERROR] /srv/shop/src/main/java/shop/Cart.java:1: Missing package-info.java file. [JavadocPackage]"},
					Yields: Diagnostic{Rule: "JavadocPackage", File: "/srv/shop/src/main/java/shop/Cart.java", Message: "Missing package-info.java file."},
				},
			},
		},
		Output: Output{
			BadSubcommand: {
				{Word: "Unknown lifecycle phase", Expr: `Unknown lifecycle phase "([^"]+)"`,
					From: "mvn", Sample: `[ERROR] Unknown lifecycle phase "lint". You must specify a valid lifecycle phase or a goal in the format <plugin-prefix>:<goal> or <plugin-group-id>:<plugin-artifact-id>[:<plugin-version>]:<goal>. Available lifecycle phases are: validate, initialize, generate-sources, process-sources, generate-resources, process-resources, compile, process-classes, generate-test-sources, process-test-sources, generate-test-resources, process-test-resources, test-compile, process-test-classes, test, prepare-package, package, pre-integration-test, integration-test, post-integration-test, verify, install, deploy, pre-clean, clean, post-clean, pre-site, site, post-site, site-deploy. -> [Help 1]`, Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "Exception", Expr: `^[\w.$]+Exception: \S`,
					From: "java", Sample: "java.lang.RuntimeException: no stock"},
			},
			Footer: {
				{Word: "BUILD FAIL", Expr: `BUILD FAIL(?:ED|URE)`,
					From: "mvn", Sample: "[INFO] BUILD FAILURE"},
				{Word: "FAILURE: Build", Expr: `^FAILURE: Build (?:failed|completed with)`,
					From: "gradle", Sample: "FAILURE: Build failed with an exception."},
				{Word: "[ERROR] ", Expr: `^\[ERROR\] (?:To see the full stack|Re-run Maven|For more information about the errors|After correcting the|(?:-> )?\[Help \d)`,
					From: "mvn", Sample: "[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch."},
			},
			TestsFailed: {
				{Word: "Tests run:", Expr: `Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9])`,
					From: "mvn", Sample: "[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0"},
				{Word: "There ", Expr: `There (?:were failing tests|are test failures)`,
					From: "mvn", Sample: "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.2.5:test (default-test) on project shop: There are test failures."},
			},
			CodeFailed: {
				{Word: "e: ", Expr: `^e: \S+\.kts?:`,
					From: "Kotlin, quoted", Sample: "e: app/src/main/java/com/example/MainActivity.kt: (12, 5): Unresolved reference: Toast"},
				{Word: "[ERROR] ", Expr: `^\[ERROR\] (?:COMPILATION ERROR|\S+\.\w+:\[\d)`,
					From: "mvn", Sample: "[ERROR] COMPILATION ERROR :"},
				{Word: "violation", Expr: `You have [1-9]\d* \w+ violations?|had format violations`,
					From: "mvn", Sample: "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-checkstyle-plugin:3.3.1:check (default-cli) on project shop: You have 9 Checkstyle violations. -> [Help 1]"},
				{Word: "found ", Expr: `found code style violations|Lint found errors`,
					From: "Android Lint, quoted", Sample: "> Lint found errors in the project; aborting build."},
				{Word: "Analysis failed", Expr: `Analysis failed with \d+`,
					From: "detekt, quoted", Sample: "> Analysis failed with 1 weighted issues."},
			},
			Crashed: {
				{Word: "Exception in thread", Expr: `^Exception in thread "main"`,
					From: "java", Sample: `Exception in thread "main" java.lang.IllegalStateException: no cart`},
			},
			Passed: {
				{Word: "BUILD SUCCESS", Expr: `BUILD SUCCESS`,
					From: "mvn", Sample: "[INFO] BUILD SUCCESS"},
			},
			FailedTest: {
				{Word: " FAILED", Expr: `^(\S+ > .+) FAILED$`,
					From: "gradle", Sample: "CartTest > total FAILED", Want: []string{"CartTest > total"}},
				{Word: "<<< ", Expr: `^(?:\[ERROR\] )?([\w.$]+)(?:\([\w.]*\))? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)`,
					From: "mvn", Sample: "[ERROR] shop.CartTest.total -- Time elapsed: 0.278 s <<< FAILURE!", Want: []string{"shop.CartTest.total"}},
			},
		},
		Reports: []Report{{
			Start: "* What went wrong:", End: "* Try:", Nested: "> ",
			From: "gradle", Sample: `* What went wrong:
Execution failed for task ':seed'.
> DATABASE_URL is not set

* Try:
> Run with --stacktrace option to get the stack trace.`,
			Want: "DATABASE_URL is not set",
		}},
	}
}
