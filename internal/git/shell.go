package git

import (
	"context"
	"strings"
	"time"
)

// Shell runs a command in the shell that runs git's hooks, which Windows has only through git.
func (r *Repo) Shell(ctx context.Context, command, stdin string) (string, error) {
	cmd := r.Command(ctx, "-c", "alias.knowledge-shell=!"+command, "knowledge-shell")
	cmd.Stdin = strings.NewReader(stdin)
	cmd.WaitDelay = time.Second // killing git leaves the shell with its pipes
	return output(cmd, "shell")
}
