package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// ReadConfig reads the configuration anew.
func (r *Repo) ReadConfig(ctx context.Context) error {
	var out string
	var err error
	if r.IsUser() {
		out, err = r.readUserConfig(ctx)
	} else {
		out, err = r.Run(ctx, "config", "--list", "-z")
	}
	if err != nil {
		return err
	}
	r.parseConfig(out)
	return nil
}

func (r *Repo) parseConfig(out string) {
	r.config = map[string][]string{}
	for _, entry := range SplitNUL(out) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		r.config[key] = append(r.config[key], value)
	}
}

// Config returns the value of key, or "". Give the section and name in lower case.
func (r *Repo) Config(key string) string {
	values := r.config[key]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// ConfigAll returns every value of key.
func (r *Repo) ConfigAll(key string) []string { return r.config[key] }

// ConfigBool returns key as a boolean, or fallback if it is not set.
func (r *Repo) ConfigBool(key string, fallback bool) (bool, error) {
	if len(r.config[key]) == 0 {
		return fallback, nil
	}
	switch value := strings.ToLower(r.Config(key)); value {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0", "":
		return false, nil
	default:
		return false, hint.With(fmt.Errorf("%s is %q, which is not true or false", key, value),
			"run `git config %s true`, or false", key)
	}
}

// RemoteURLs returns the URL of every remote, sorted.
func (r *Repo) RemoteURLs() []string {
	var urls []string
	for key, values := range r.config {
		if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") {
			urls = append(urls, values...)
		}
	}
	slices.Sort(urls)
	return urls
}

// SetConfig sets key in the repository's own configuration, unless it has that value.
func (r *Repo) SetConfig(ctx context.Context, key, value string) error {
	if r.Config(key) == value {
		return nil
	}
	return r.EditConfig(ctx, "--replace-all", key, value)
}

// UnsetConfig removes key from the repository's own configuration, if it is there.
func (r *Repo) UnsetConfig(ctx context.Context, key string) error {
	const notSet = 5
	if err := r.EditConfig(ctx, "--unset-all", key); !Exited(err, notSet) {
		return err
	}
	return nil
}

// EditConfig runs `git config --local`, or --global for the [User], with args and reads the result.
func (r *Repo) EditConfig(ctx context.Context, args ...string) error {
	scope := "--local"
	if r.IsUser() {
		scope = "--global"
	}
	if _, err := r.Run(ctx, append([]string{"config", scope}, args...)...); err != nil {
		return err
	}
	return r.ReadConfig(ctx)
}

// ConfigKeys returns the keys that start with prefix.
func (r *Repo) ConfigKeys(prefix string) []string {
	var keys []string
	for key := range r.config {
		if strings.HasPrefix(key, prefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
