package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

func homeKey(agent string) string { return "knowledge." + agent + ".home" }

// rememberHomes records the agents' homes that the environment moves, since a
// GUI runs hooks without the variables of the user's shell.
func rememberHomes(ctx context.Context, repo *git.Repo) error {
	ours := strings.Fields(repo.Config(extract.RememberedKey))
	for _, home := range new(extract.Project).Homes() {
		known := slices.Contains(ours, home.Agent)
		if os.Getenv(home.Variable) == "" || !known && repo.Config(homeKey(home.Agent)) != "" {
			continue
		}
		dir, err := filepath.Abs(home.Dir)
		if err != nil {
			return err
		}
		if !known {
			ours = append(ours, home.Agent)
		}
		if err := errors.Join(repo.SetConfig(ctx, extract.RememberedKey, strings.Join(ours, " ")), repo.SetConfig(ctx, homeKey(home.Agent), dir)); err != nil {
			return err
		}
	}
	return nil
}

func forgetHomes(ctx context.Context, repo *git.Repo) error {
	for agent := range strings.FieldsSeq(repo.Config(extract.RememberedKey)) {
		if err := repo.UnsetConfig(ctx, homeKey(agent)); err != nil {
			return err
		}
	}
	return repo.UnsetConfig(ctx, extract.RememberedKey)
}
