package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Version is a release of git.
type Version struct{ Major, Minor int }

var (
	// oldest is the first release that has all we use, but for `fetch --refetch`.
	oldest = Version{2, 34}
	// oldestForPartialClones has that too.
	oldestForPartialClones = Version{2, 36}
)

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// Before reports whether v is older than other.
func (v Version) Before(other Version) bool {
	return v.Major < other.Major || v.Major == other.Major && v.Minor < other.Minor
}

// Installed returns the version of the git on PATH, or the zero Version if it does not say.
func Installed(ctx context.Context) (v Version) {
	out, _ := output(exec.CommandContext(ctx, "git", "version"), "version") // then it has not said
	if _, err := fmt.Sscanf(out, "git version %d.%d", &v.Major, &v.Minor); err != nil {
		return Version{}
	}
	return v
}

// CheckVersion returns an error if git is known to be too old.
func CheckVersion(ctx context.Context) error { return need(ctx, oldest, "git-knowledge") }

func need(ctx context.Context, least Version, who string) error {
	v := Installed(ctx)
	if v == (Version{}) || !v.Before(least) {
		return nil
	}
	return hint.With(fmt.Errorf("git %s is too old: %s needs %s or later", v, who, least), "upgrade git, or put a newer one first on PATH")
}

// BlameVersion returns err, or one that names an old git if that may have
// caused it. Asking for the version only now spares every other run a process.
func BlameVersion(ctx context.Context, err error) error {
	if _, fromGit := errors.AsType[*exec.ExitError](err); !fromGit {
		return err
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // without git's usage
	tooOld := CheckVersion(ctx)
	if tooOld == nil && strings.Contains(cause, "refetch") {
		tooOld = need(ctx, oldestForPartialClones, "a partial clone")
	}
	if tooOld == nil {
		return err
	}
	return fmt.Errorf("%w (%s)", tooOld, cause)
}
