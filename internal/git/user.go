package git

import (
	"context"
	"strings"
)

// User returns a stand-in for all of the user's repositories. Its configuration
// is git's global one, and it has no folder.
func User(ctx context.Context) (*Repo, error) {
	user := new(Repo)
	return user, user.ReadConfig(ctx)
}

// IsUser reports whether r came from [User].
func (r *Repo) IsUser() bool { return r.GitDir == "" }

func (r *Repo) readUserConfig(ctx context.Context) (string, error) {
	out, err := r.Run(ctx, "config", "--global", "--includes", "--list", "-z")
	if err != nil && strings.Contains(err.Error(), "No such file") {
		return "", nil
	}
	return out, err
}
