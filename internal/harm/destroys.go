package harm

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

var (
	removers = text.Words("rm rmdir rd del erase unlink shred rimraf remove-item ri")
	// wipers need no object to be grave.
	wipers = text.Words("drop dropdb truncate wipe destroy purge prune nuke flush flushall flushdb reset fresh discard mkfs")
	// deleters are grave if their object is kept data.
	deleters = text.Words("rm remove delete del erase down clear clean recreate")
	keptData = text.Words(`volume volumes db database databases data table tables schema from namespace ns pvc cluster bucket branch stash user users
		migrations sqlite pgdata uploads backup backups env git state tfstate`)
	// remade names what a tool makes again when it is missing.
	remade = text.Words(`cache caches cached pycache tmp temp dist build builds target out obj generated gen modules venv coverage derived
		next nuxt turbo gradle tox pid sock log logs pyc tsbuildinfo`)
)

// destroys judges a whole command by its verbs, of which only those among the fresh words count.
func destroys(tool shell.Tool, all, fresh []string) bool {
	if len(fresh) == 0 {
		return false
	}
	if removers[strings.ToLower(tool.Name)] {
		return slices.ContainsFunc(all[tool.At+1:], func(word string) bool { return !isSwitch(word) && !IsRemade(word) })
	}
	if tool.Name == "git" {
		return discardsWork(tool, all)
	}
	var verbs, objects []string
	for i, word := range fresh {
		if i > 0 && toolchain.IsSelectorFlag(fresh[i-1]) {
			continue // the name of a test
		}
		if isStatement(word) || !strings.ContainsAny(word, `/\ `) || strings.Contains(word, "/") && word == all[0] {
			verbs = append(verbs, parts(word)...)
		}
	}
	for _, word := range all {
		objects = append(objects, parts(word)...)
	}
	if slices.Contains(all, "down") && hasShortFlag(all, "v") {
		objects = append(objects, "volumes")
	}
	onlyRemade := (anyIn(remade, objects) || tool.Program().Is(toolchain.PackageManager) && tool.Task == "") && !anyIn(keptData, objects)
	finds := tool.Name == "find" && slices.Contains(all, "-delete")
	return (anyIn(wipers, verbs) || finds) && !onlyRemade || anyIn(deleters, verbs) && anyIn(keptData, objects)
}

// isStatement reports whether an argument is a line for a database.
func isStatement(word string) bool {
	verb, _, found := strings.Cut(strings.ToLower(word), " ")
	return found && (verb == "drop" || verb == "truncate" || verb == "delete")
}

// isSwitch also knows those of cmd, such as /s.
func isSwitch(word string) bool { return shell.IsFlag(word) || len(word) == 2 && word[0] == '/' }

// IsRemade reports whether nothing is lost with a path: it is, or lies in, something that is made again.
func IsRemade(name string) bool {
	name = strings.TrimRight(name, `/\*`)
	last := parts(name[strings.LastIndexAny(name, `/\`)+1:])
	// A process's lock, and not a package manager's.
	lock := strings.HasSuffix(name, "index.lock") || strings.HasSuffix(name, "/.lock") || strings.HasSuffix(name, "/lock")
	return lock || anyIn(remade, parts(name)) && !anyIn(keptData, last)
}

func discardsWork(tool shell.Tool, args []string) bool {
	forced := slices.Contains(args, "--force") || slices.Contains(args, "--force-with-lease") || hasShortFlag(args, "f")
	switch tool.Head() {
	case "git reset":
		return slices.Contains(args, "--hard")
	case "git clean", "git push", "git switch", "git worktree":
		return forced
	case "git checkout":
		return forced || slices.Contains(args, "--") || slices.Contains(args, ".")
	case "git restore":
		return !slices.Contains(args, "--staged")
	case "git branch":
		return hasShortFlag(args, "D")
	}
	return tool.Head() == "git stash drop" || tool.Head() == "git stash clear"
}
