package checkout

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// Change is a commit that changed a file.
type Change struct {
	Commit string
	Time   time.Time // the author's, which a rebase keeps
}

// Changes returns, for each of the files, the commits of the checkout that have
// changed it since a time, oldest first. In a long history it returns the latest
// ones, as many as git finds in a quarter of a second.
func Changes(ctx context.Context, repo *git.Repo, files []string, since time.Time) map[string][]Change {
	if len(files) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 250*time.Millisecond)
	defer cancel()
	cmd := repo.Command(ctx, "log", "--stdin", "-z", "--format=%x01%H %at", "--name-only", "--root", "--no-renames", "--no-follow", "--no-relative",
		"--no-show-signature", "--max-age="+strconv.FormatInt(max(since.Unix(), 1), 10))
	cmd.Stdin = strings.NewReader("HEAD\n--\n:(top,literal)" + strings.Join(files, "\n:(top,literal)") + "\n")
	out, _ := cmd.Output() // what was printed before the time ran out still holds
	changes := map[string][]Change{}
	for _, entry := range strings.Split(string(out), "\x01")[1:] {
		head, names, _ := strings.Cut(entry, "\x00")
		id, stamp, _ := strings.Cut(head, " ")
		seconds, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			continue
		}
		for _, file := range git.SplitNUL(strings.TrimPrefix(names, "\n")) {
			changes[file] = append(changes[file], Change{id, time.Unix(seconds, 0)})
		}
	}
	for _, list := range changes {
		slices.Reverse(list)
		slices.SortStableFunc(list, func(a, b Change) int { return a.Time.Compare(b.Time) })
	}
	return changes
}
