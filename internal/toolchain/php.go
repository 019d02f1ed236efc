package toolchain

func php() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "php", Roles: Interpreter, LaunchesFrom: "vendor/bin/"},
			{Names: "composer", Roles: TaskRunner | PackageManager | Wrappable, Launches: "exec"},
			{Names: "phpunit pest paratest behat", Purpose: Test},
			{Names: "phpcs phpstan psalm", Purpose: Lint},
			{Names: "php-cs-fixer pint phpcbf", Purpose: Format},
		},
		Flags: Flags{Cosmetic: "--no-progress --no-ansi"},
		Names: Names{
			Purposes:        map[Purpose]Words{Lint: "phpstan"},
			ManagerCommands: "require dump-autoload",
			Actions:         "analyse",
			Dispatchers:     "artisan console",
		},
		Output: Output{
			BadSubcommand: {
				{Word: "is not defined", Expr: `Command "([^"]+)" is not defined`,
					From: "composer", Sample: `Command "lint" is not defined.`, Want: []string{"lint"}},
			},
			ErrorLine: {
				{Word: "Fatal error: ", Expr: `^(?:PHP )?Fatal error: `,
					From: "php", Sample: "PHP Fatal error:  Allowed memory size of 134217728 bytes exhausted (tried to allocate 1073741856 bytes) in /srv/shop/c.php on line 1"},
			},
			AboutCode: {
				{Word: "Uncaught ", Expr: `Uncaught (?:Type|Parse|ArgumentCount)?Error`,
					From: "php", Sample: "PHP Fatal error:  Uncaught Error: Call to undefined function total() in /srv/shop/a.php:1"},
			},
			Footer: {
				{Word: "returned with error code", Expr: `^Script .* handling the (\S+) event returned with error code`,
					From: "composer", Sample: "Script false handling the test event returned with error code 1", Want: []string{"test"}},
			},
			TestsFailed: {
				{Word: "ERRORS!", Expr: `^ERRORS!$`,
					From: "phpunit", Sample: "ERRORS!"},
			},
			CodeFailed: {
				{Word: "FOUND ", Expr: `^FOUND [1-9]\d* ERRORS?`,
					From: "phpcs", Sample: "FOUND 8 ERRORS AND 1 WARNING AFFECTING 1 LINE"},
			},
			Crashed: {
				{Word: "Fatal error: ", Expr: `^(?:PHP )?Fatal error: `,
					From: "php", Sample: "PHP Fatal error:  Uncaught Error: Call to undefined function total() in /srv/shop/a.php:1"},
			},
			FailedTest: {
				{Word: "::", Expr: `^\d+\) ([\w\\]+::\w+)`,
					From: "phpunit", Sample: "1) CartTest::testTotal", Want: []string{"CartTest::testTotal"}},
			},
		},
	}
}
