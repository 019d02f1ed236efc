package agent

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// ourName is that of the server, the skill and the packages. The miner knows the server's results by it.
const ourName = "git-knowledge"

//go:embed plugins/SKILL.md
var skillSource string

const skillFile = "skills/" + ourName + "/SKILL.md"

// skillPart leaves alone a skill of that name that the user wrote, or made theirs by removing the mark.
func skillPart(home string) part {
	return part{filepath.Join(home, skillFile), func(old []byte) ([]byte, error) {
		if len(old) > 0 && !isOurs(old) {
			return old, nil
		}
		return []byte(skillSource + "\n<!-- " + pluginMark + ". Remove this line to keep your changes. -->\n"), nil
	}, removePlugin}
}

// toolKit lets an agent ask for itself: it has the skill and the MCP server.
func toolKit(a *agent, binary string) kit {
	return kit{setting: "tools", inventory: "git-knowledge-tools", parts: func(home string) []part {
		parts := []part{skillPart(home)}
		if a.servers != nil {
			parts = append(parts, a.servers.part(home, serverFor(a, binary)))
		}
		return parts
	}}
}

// wantsTools is false where the user wants the hooks alone.
func wantsTools(repo *git.Repo) bool {
	wanted, _ := repo.ConfigBool("knowledge.tools", true) // what is no clear yes is a no
	return wanted
}

// installTools leaves it to our plugin or extension, if the agent has that.
func (a *agent) installTools(ctx context.Context, repo *git.Repo, binary string) error {
	tools := toolKit(a, binary)
	if !wantsTools(repo) || a.packageIn(ctx, repo) != "" {
		return tools.remove(ctx, repo, a)
	}
	_, err := tools.install(ctx, repo, a)
	return err
}

// findTools returns the files that give an agent the server and the skill. Each is "" if there is none.
func (a *agent) findTools(ctx context.Context, repo *git.Repo) (server, skill string) {
	if !wantsTools(repo) {
		return "", ""
	}
	if found := a.packageIn(ctx, repo); found != "" {
		return found, found
	}
	note := func(k kit) string {
		if slices.Contains(wired(repo), a) {
			return repo.Config(keyFor(repo, k.note(a)))
		}
		return repo.Config(globalKey(k.note(a)))
	}
	tools := toolKit(a, "")
	home := note(tools)
	if home == "" {
		return "", ""
	}
	parts := tools.parts(home)
	if a.servers == nil {
		return note(a.wiring.kit(a, "", false)), parts[0].found()
	}
	return parts[1].found(), parts[0].found()
}

// found returns the part's file if that has it, or has the user's own in its stead.
func (p part) found() string {
	data, _ := os.ReadFile(p.path) // what cannot be read has nothing
	without, takeErr := p.take(data)
	with, putErr := p.put(data)
	if takeErr == nil && !same(without, data) || putErr == nil && same(with, data) {
		return p.path
	}
	return ""
}

// serverVariable names the agent for which `init` registered the MCP server. It
// is no argument, since Claude Code starts only one of two servers with the same command.
const serverVariable = "GIT_KNOWLEDGE_IF_WIRED"

// Unserved names the agent that started the MCP server in dir, if `init`
// registered the server only for other repositories. Otherwise it returns "".
func Unserved(ctx context.Context, dir string) string {
	a := agentNamed(os.Getenv(serverVariable))
	if a == nil {
		return ""
	}
	repo, err := git.Open(ctx, dir)
	switch {
	case err != nil:
		return a.name
	case a.wiredIn(repo) && wantsTools(repo):
		return ""
	case a.packageIn(ctx, repo) != "" && !hooks.LeftAlone(repo): // this server hides the package's
		return ""
	}
	return a.name
}
