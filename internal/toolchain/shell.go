package toolchain

// posix is the Bourne-like shells, and the programs that come with a system.
func posix() Ecosystem {
	return Ecosystem{
		Programs: []Program{
			{Names: "sh bash zsh", Roles: Interpreter | Shell},
			{Names: "dash", Roles: Shell},
			{Names: "ls grep cat", Roles: Inspector | Wrappable},
			{Names: "env", Roles: Inspector | Launcher},
			{Roles: Inspector, Names: `head tail wc egrep rg ag find fd sed awk nl sort uniq cut tr jq yq diff cmp tree stat file du df
				od xxd hexdump less more bat column comm paste tac rev basename dirname realpath readlink which type command whereis
				echo printf pwd date sleep true false test [ printenv ps pgrep lsof whoami uname id set exit read tee xargs
				shasum sha1sum sha256sum md5 md5sum cksum strings base64 seq wait trap return local unset : man netstat ss nproc`},
			{Names: "mkdir cp rm ln chmod source .", Roles: Routine | Preparer},
			{Names: "touch mv rmdir kill pkill mktemp open tar unzip gzip curl wget ssh", Roles: Routine},
			{Names: "sudo xvfb-run", Roles: Launcher},
			{Names: "bats", Purpose: Test},
			{Names: "shellcheck", Purpose: Lint},
			{Names: "shfmt", Purpose: Format},
		},
		Linters: Linters{
			Silencers: []string{"shellcheck disable"},
			Formats: []*LintFormat{
				{
					Linter: "shellcheck",
					Pattern: Pattern{Word: "^ SC", Expr: `^\^-*\^ (?P<rule>SC\d+)(?: \(\w+\))?: (?P<message>.+)`,
						From: "shellcheck", Sample: "^------^ SC2164 (warning): Use 'cd ... || exit' or 'cd ... || return' in case cd fails."},
					Yields: Diagnostic{Linter: "shellcheck", Rule: "SC2164", Message: "Use 'cd ... || exit' or 'cd ... || return' in case cd fails."},
				},
				{
					Linter: "shellcheck",
					Pattern: Pattern{Word: "^-- SC", Expr: `^\^-- (?P<rule>SC\d+)(?: \(\w+\))?: (?P<message>.+)`,
						From: "shellcheck", Sample: "^-- SC2086 (info): Double quote to prevent globbing and word splitting."},
					Yields: Diagnostic{Linter: "shellcheck", Rule: "SC2086", Message: "Double quote to prevent globbing and word splitting."},
				},
			},
		},
		Output: Output{
			MissingTool: {
				{Word: "ommand not found: ", Expr: `[Cc]ommand not found: (\S+)$`,
					From: "zsh", Sample: "zsh:1: command not found: hk", Want: []string{"hk"}},
				{Word: "not found", Expr: shellSays + `?([\w.+-]+): (?:command )?not found$`,
					From: "bash", Sample: "bash: line 1: rg2: command not found", Want: []string{"rg2"}},
				{Word: "No such file", Expr: `^(?:/usr/bin/)?env: ` + quote + `([\w.+-]+)` + quote + `: No such file`,
					From: "env", Sample: "env: ‘hk’: No such file or directory", Want: []string{"hk"}},
			},
			BadGlob: {
				{Word: "no matches found: ", Expr: shellSays + `no matches found: (.+)`,
					From: "zsh", Sample: "zsh:1: no matches found: *.none", Want: []string{"*.none"}},
			},
			ReadOnlyName: {
				{Word: "read-only variable: ", Expr: shellSays + `read-only variable: (\w+)$`,
					From: "zsh", Sample: "zsh:1: read-only variable: status", Want: []string{"status"}},
			},
			MissingPath: {
				{Word: "no such file or directory: ", Expr: shellSays + `no such file or directory: (\S+)$`,
					From: "zsh", Sample: "zsh:1: no such file or directory: ./run.sh", Want: []string{"./run.sh"}},
				{Word: "cannot open ", Expr: `cannot open (\S+): No such file`,
					From: "dash", Sample: "dash: 0: cannot open build.sh: No such file", Want: []string{"build.sh"}},
				{Word: "o such file or directory", Expr: `(?:^|\s)` + name + `(?: for reading)?: (?:open: |\[Errno 2\] )?[Nn]o such file or directory`,
					From: "head", Sample: "head: cannot open 'notes.txt' for reading: No such file or directory", Want: []string{"notes.txt"}},
			},
			FailedCd: {
				{Word: "cd:", Expr: `(?im)^[^\n]{0,30}\bcd:[^\n]*(?:no such file|can't cd)`,
					From: "bash", Sample: "bash: line 1: cd: web: No such file or directory"},
			},
		},
	}
}

// Shells name themselves, or the script or function, before a message.
const shellSays = `^(?:[\w()/.-]+:(?: line)? ?(?:\d+: ?)?)`
