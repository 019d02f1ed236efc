package gitstore

import (
	"context"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A step is an entry of a reflog: the commit that a ref was moved to, and why.
type step struct{ commit, why string }

// What our own steps say. All others say the subject of the commit.
const (
	ourStep       = "git-knowledge: "
	mergedStep    = "merged "
	reclaimedStep = "put back after it was deleted or overwritten"
)

// steps returns the reflog of a ref that exists, newest first.
func (s *Store) steps(ctx context.Context, ref string) (steps []step, err error) {
	out, err := s.repo.Run(ctx, "log", "--walk-reflogs", "-z", "--no-show-signature", "--format=%H %gs", ref, "--")
	for _, line := range git.SplitNUL(out) {
		commit, why, _ := strings.Cut(line, " ")
		steps = append(steps, step{commit, why})
	}
	return steps, err
}

func (st step) ours() bool { return strings.HasPrefix(st.why, ourStep) }

// wrote reports whether what the step changed was written in this clone.
func (st step) wrote() bool {
	merged := strings.HasPrefix(st.why, ourStep+mergedStep) || st.why == ourStep+reclaimedStep
	return st.ours() && !merged || strings.HasPrefix(st.why, "commit")
}

// overwrote reports whether a fetch replaced the ref, or it was made anew.
func (st step) overwrote() bool {
	endsWith := func(end string) bool { return strings.HasSuffix(st.why, end) }
	fetched := slices.ContainsFunc([]string{": forced-update", ": storing head", ": storing ref"}, endsWith)
	return fetched || strings.HasPrefix(st.why, "branch: Created")
}

func (st step) pushed() bool { return st.why == "update by push" }

// forkPoint returns the last commit in the history of another at which the
// remote's ref has ever been seen to stand, or "".
func (s *Store) forkPoint(ctx context.Context, commit string) string {
	fork, _ := s.repo.Run(ctx, "merge-base", "--fork-point", s.tracking(s.ref), commit) // it fails if there is none
	return fork
}
