package shell

import (
	"slices"
	"strings"
)

var (
	// inspectors look at files and change nothing.
	inspectors = Words(`ls cat head tail wc grep egrep rg ag find fd sed awk nl sort uniq cut tr jq yq diff cmp tree stat file du df
		od xxd hexdump less more bat column comm paste tac rev basename dirname realpath readlink which type command whereis
		echo printf pwd date sleep true false test [ env printenv ps pgrep lsof whoami uname id set exit read tee xargs
		shasum sha256sum md5sum strings base64 seq wait trap return local unset : man
		pg_isready netstat ss nproc xcpretty xcbeautify findstr dir where`)
	// routine commands change things, but in ways that teach nothing.
	routine = Words("mkdir touch cp mv rm rmdir ln chmod kill pkill mktemp open tar unzip gzip curl wget ssh perl source . Remove-Item Copy-Item Move-Item New-Item")
	// queries are the subcommands that only report.
	queries = Words("ls list doc version info tree help env show why view ps logs status images inspect describe freeze outdated doctor")
	// queryVerbs start the names of PowerShell's commands that change nothing.
	queryVerbs    = Words("Get Select Where Sort Measure Format Out Write Test Resolve ForEach Tee")
	gitInspectors = Words(`status diff log show branch blame grep ls-files ls-tree rev-parse rev-list remote cat-file describe
		merge-base shortlog reflog tag ls-remote check-ignore for-each-ref show-ref`)
)

// Inspects reports whether the command only looks at things.
func (t Tool) Inspects() bool {
	last := ""
	if len(t.Sub) > 0 {
		last = t.Sub[len(t.Sub)-1]
	}
	switch t.Name {
	case "git":
		return gitInspectors[last] || last == "list"
	case "gh", "glab":
		return slices.Contains([]string{"view", "list", "diff", "checks", "status", "watch", "api"}, last) || slices.Contains(t.Sub, "api") ||
			slices.Contains(t.Sub, "search")
	}
	verb, _, _ := strings.Cut(t.Name, "-")
	return inspectors[t.Name] || queryVerbs[verb] || t.Task == "" && queries[last] || t.Name == "kubectl" && last == "get"
}

// Routine reports whether the command is everyday handling of files or processes.
func (t Tool) Routine() bool { return routine[t.Name] }
