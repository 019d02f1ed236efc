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
				shasum sha256sum md5sum strings base64 seq wait trap return local unset : man netstat ss nproc`},
			{Names: "mkdir cp rm ln chmod source .", Roles: Routine | Preparer},
			{Names: "touch mv rmdir kill pkill mktemp open tar unzip gzip curl wget ssh", Roles: Routine},
			{Names: "sudo xvfb-run", Roles: Launcher},
			{Names: "bats", Purpose: Test},
			{Names: "shellcheck", Purpose: Lint},
			{Names: "shfmt", Purpose: Format},
		},
		Linters: Linters{
			Silencers: []string{"shellcheck disable"},
		},
	}
}
