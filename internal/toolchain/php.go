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
		Flags: Flags{Cosmetic: "--no-progress --no-ansi", CheckOnly: "--test"},
		Names: Names{
			Purposes:        map[Purpose]Words{Lint: "phpstan"},
			ManagerCommands: "require dump-autoload",
			Actions:         "analyse",
			Dispatchers:     "artisan console",
		},
	}
}
