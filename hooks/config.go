package hooks

import (
	"context"
	"errors"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

const configPrefix = "hook.git-knowledge-"

func configName(event string) string { return configPrefix + event }

func runsConfigHooks(ctx context.Context) bool {
	return !git.Installed(ctx).Before(git.Version{Major: 2, Minor: 54})
}

func configured(repo *git.Repo, event string) bool {
	name := configName(event)
	enabled, _ := repo.ConfigBool(name+".enabled", true) // git refuses a value that we cannot read
	return enabled && repo.Config(name+".event") == event && repo.Config(name+".command") != ""
}

func installConfig(ctx context.Context, repo *git.Repo, binary string) error {
	for _, event := range events {
		// The command comes first: git refuses an event that has none.
		if err := repo.SetConfig(ctx, configName(event)+".command", launch(binary, event)); err != nil {
			return err
		}
		if err := repo.SetConfig(ctx, configName(event)+".event", event); err != nil {
			return err
		}
	}
	return nil
}

func removeConfig(ctx context.Context, repo *git.Repo) error {
	var errs []error
	for _, event := range events {
		if len(repo.ConfigKeys(configName(event)+".")) > 0 {
			errs = append(errs, repo.EditConfig(ctx, "--remove-section", configName(event)))
		}
	}
	return errors.Join(errs...)
}
