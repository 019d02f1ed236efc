package gitstore

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// Each commit leaves a dozen loose objects, which would have git collect the
// whole repository far more often than the user's own work does.
const packEvery, mostPacks = 32, 4

// packing is what upkeep remembers. Without it, its packs are left to git.
type packing struct {
	Commits int      // since the last pack
	Packs   []string // their names, without an extension
}

const packingFile, packingVersion = "packing", 1

// upkeep counts a commit, once in a while packs the ref's loose objects, and
// joins our packs when there are many. It packs nothing of the user's, and is
// only a courtesy: git's own upkeep does what fails here. The caller holds the
// ref's lock.
func (s *Store) upkeep(ctx context.Context) {
	dir := local.Of(s.repo)
	state, _ := local.Load[packing](dir, packingFile, packingVersion)
	state.Commits++
	if state.Commits >= packEvery && s.mayPack() {
		state.Commits = 0
		if name := s.pack(ctx, s.ref, "--revs", "--unpacked", "--incremental"); name != "" {
			_, _ = s.repo.Run(ctx, "prune-packed", "-q")
			state.Packs = append(state.Packs, name)
		}
	}
	if len(state.Packs) > mostPacks && s.mayPack() {
		state.Packs = s.join(ctx, state.Packs)
	}
	_ = dir.Save(packingFile, packingVersion, state)
}

// adopt leaves packs that were pinned to the next upkeep. Often no gc ever comes
// for them, as [Store.collecting] takes even `git status` for one. The caller
// holds the ref's lock.
func (s *Store) adopt(packs []string) {
	if len(packs) == 0 {
		return
	}
	dir := local.Of(s.repo)
	state, _ := local.Load[packing](dir, packingFile, packingVersion)
	state.Packs = slices.DeleteFunc(append(state.Packs, packs...), func(name string) bool { return !s.inPackFolder(name + ".idx") })
	_ = dir.Save(packingFile, packingVersion, state)
}

// mayPack minds only a gc that is running. One that has ended is no obstacle,
// and waiting for a quiet folder could be waiting for ever.
func (s *Store) mayPack() bool {
	forbidden := s.repo.Config("gc.auto") == "0" || s.repo.Config("extensions.preciousobjects") != ""
	elsewhere := os.Getenv("GIT_OBJECT_DIRECTORY") != ""
	return !forbidden && !elsewhere && !s.gcRunning()
}

func (s *Store) packPath(name string) string {
	return filepath.Join(s.repo.CommonDir, "objects", "pack", name)
}

func (s *Store) inPackFolder(name string) bool {
	_, err := os.Lstat(s.packPath(name))
	return err == nil
}

// pack writes a pack of the objects that input names. It returns its name, or "".
func (s *Store) pack(ctx context.Context, input string, options ...string) string {
	args := slices.Concat(durable, []string{"-c", "pack.packSizeLimit=0", "pack-objects", "-q", "--non-empty", "--delta-base-offset"}, options)
	sum, err := s.repo.Feed(ctx, strings.NewReader(input+"\n"), append(args, s.packPath("pack"))...)
	if err != nil || !s.inPackFolder("pack-"+sum+".idx") {
		return ""
	}
	return "pack-" + sum
}

// join makes one of our packs if there are many, and returns those that are left.
func (s *Store) join(ctx context.Context, packs []string) []string {
	// Git may have repacked one since, or have come to rely on it.
	packs = slices.DeleteFunc(packs, func(name string) bool {
		return !s.inPackFolder(name+".idx") ||
			slices.ContainsFunc([]string{name + ".keep", name + ".bitmap", name + ".promisor", "multi-pack-index", "multi-pack-index.d"}, s.inPackFolder)
	})
	if len(packs) <= mostPacks {
		return packs
	}
	joined := s.pack(ctx, strings.Join(packs, ".pack\n")+".pack", "--stdin-packs")
	if joined == "" {
		return packs
	}
	for _, name := range packs {
		// Git does not see a pack without its index.
		if name != joined && os.Remove(s.packPath(name+".idx")) == nil {
			_ = os.Remove(s.packPath(name + ".pack"))
			_ = os.Remove(s.packPath(name + ".rev"))
		}
	}
	return []string{joined}
}
