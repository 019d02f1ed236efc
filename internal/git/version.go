package git

import (
	"context"
	"fmt"
	"os/exec"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Version is a release of git.
type Version struct{ Major, Minor int }

// Oldest is the first release that has all we use.
var Oldest = Version{2, 34}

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

// CheckVersion returns an error if git is known to be older than [Oldest].
func CheckVersion(ctx context.Context) error {
	v := Installed(ctx)
	if v == (Version{}) || !v.Before(Oldest) {
		return nil
	}
	return hint.With(fmt.Errorf("git %s is too old: git-knowledge needs %s or later", v, Oldest), "upgrade git, or put a newer one first on PATH")
}
