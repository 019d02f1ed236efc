package git

import (
	"context"
	"io"
	"os"
	"slices"
)

// Attended runs a git command that a person asked for and that may need them:
// it can reach the network, and ask for a password or a passphrase. The output
// is returned even with an error.
func (r *Repo) Attended(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	cmd := r.Command(ctx, args...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool { return entry == "GIT_NO_LAZY_FETCH=1" || entry == "GIT_TERMINAL_PROMPT=0" })
	if prompt, ok := os.LookupEnv("GIT_TERMINAL_PROMPT"); ok {
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT="+prompt)
	}
	cmd.Stdin = stdin
	return output(cmd, subcommand(args))
}
