package hooks

import (
	"context"
	"errors"
	"fmt"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

const configPrefix = "hook.git-knowledge-"

func configName(event string) string { return configPrefix + event }

func runsConfigHooks(ctx context.Context, repo *git.Repo) bool {
	var major, minor int
	version, _ := repo.Run(ctx, "version") // an unknown version is taken to be old
	_, err := fmt.Sscanf(version, "git version %d.%d", &major, &minor)
	recent := major > 2 || major == 2 && minor >= 54
	return err == nil && recent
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
