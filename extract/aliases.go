package extract

import (
	"context"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// OpenProject is [ProjectOf] for the repository that holds dir.
func OpenProject(ctx context.Context, dir string) (*Project, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return ProjectOf(ctx, repo), nil
}
