package forge

import (
	"cmp"
	"context"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var hostnameLine = text.Pattern(`(?m)^hostname (\S+)`)

// sshHost returns the host that git's ssh reaches under a name, which may be an alias. It connects to nothing.
func sshHost(ctx context.Context, repo *git.Repo, name string) string {
	if strings.HasPrefix(name, "-") {
		return name
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("GIT_SSH"), "ssh"), "-G", name)
	if line := cmp.Or(os.Getenv("GIT_SSH_COMMAND"), repo.Config("core.sshcommand")); line != "" {
		cmd = exec.CommandContext(ctx, "sh", "-c", line+` "$@"`, "ssh", "-G", name)
	}
	cmd.Dir, cmd.WaitDelay = repo.Top, time.Second
	out, _ := cmd.Output() // only OpenSSH has -G, and only it has aliases
	found := hostnameLine().FindSubmatch(out)
	if found == nil {
		return name
	}
	host := string(found[1])
	// A tunnel's end or a bare address says less about the site than a name with a domain.
	if strings.Contains(name, ".") && (host == "localhost" || net.ParseIP(host) != nil) {
		return name
	}
	return host
}

// webHost returns the host of the pages of a forge that serves ssh under a name of its own.
func webHost(host string) string {
	if host == "vs-ssh.visualstudio.com" {
		return "dev.azure.com"
	}
	return strings.TrimPrefix(strings.TrimPrefix(host, "ssh."), "altssh.")
}
