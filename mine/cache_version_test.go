package mine

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/dev/golden"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// A log that was mined is not read again until cacheVersion changes. So whatever
// changes what the readers' samples and the rules' stories give must raise it.
// The golden file has a line for each, which does not depend on where it is kept.
func TestCacheVersion(t *testing.T) {
	scratchHome(t)
	origins := map[string]string{} // by line
	mineSamples(t, origins)
	mineStories(t, origins)
	golden.Check(t, golden.Version{File: "testdata/mined.golden", Name: "cacheVersion", Package: "mine", Number: cacheVersion}, origins)
}

// mineSamples mines each of the readers' samples alone, and then all together,
// which joins forks and subagents to their sessions.
func mineSamples(t *testing.T, origins map[string]string) {
	dir := t.TempDir()
	for _, sample := range testdataUnder(t, "../extract") {
		path := placeSample(t, sample, dir)
		if sessions := readAll(t, path); len(sessions) > 0 {
			origins["sample "+summary(t, sessions)] = sample
		} else {
			must(t, os.Remove(path))
		}
	}
	origins["together "+summary(t, readAll(t, dir))] = "all the samples"
}

// placeSample copies a sample into dir. A reader may take an id or a date from
// the file, so its name comes from its content. A .sql file becomes its database.
func placeSample(t *testing.T, sample, dir string) string {
	data, err := os.ReadFile(sample)
	must(t, err)
	path := filepath.Join(dir, fmt.Sprintf("%.6x%s", sha256.Sum256(data), filepath.Ext(sample)))
	if filepath.Ext(sample) == ".sql" {
		path += ".db"
		db, err := sql.Open("sqlite", path)
		must(t, err)
		_, err = db.Exec("PRAGMA synchronous = OFF;" + string(data))
		must(t, errors.Join(err, db.Close()))
	} else {
		must(t, os.WriteFile(path, data, 0o666))
	}
	must(t, os.Chtimes(path, march(1), march(1)))
	return path
}

// mineStories mines each case of the rules' own tests: stories, each under a
// line "# N sessions", and then "# findings".
func mineStories(t *testing.T, origins map[string]string) {
	for _, name := range testdataUnder(t, "internal") {
		archive, err := txtar.ParseFile(name)
		must(t, err)
		for _, file := range archive.Files {
			if stories, _, isCase := strings.Cut(string(file.Data), "# findings\n"); isCase {
				origins["story "+summary(t, sessionsOf(t, stories))] = name + ": " + file.Name
			}
		}
	}
}

func sessionsOf(t *testing.T, stories string) []*transcript.Session {
	dir := t.TempDir()
	n := 0
	for _, section := range strings.Split("\n"+stories, "\n# ")[1:] {
		head, story, _ := strings.Cut(section, "\n")
		var count int
		_, err := fmt.Sscanf(head, "%d session", &count)
		must(t, err)
		for range count {
			n++
			log := testlog.Session{ID: fmt.Sprint("s", n), Dir: "/srv/shop", Start: march(n)}
			must(t, os.WriteFile(filepath.Join(dir, log.ID+".jsonl"), log.Claude(story), 0o666))
		}
	}
	return readAll(t, dir)
}

// testdataUnder lists the files in every testdata folder below root.
func testdataUnder(t *testing.T, root string) (files []string) {
	must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(filepath.ToSlash(path), "/testdata/") {
			files = append(files, path)
		}
		return err
	}))
	return files
}

// summary names the agents and the rules that some sessions bring into play, and
// ends with a hash of all that a run would keep of them, on the ref, in the archive and in its caches.
func summary(t *testing.T, sessions []*transcript.Session) string {
	conversations := transcript.Conversations(sessions)
	learned := Learn(sessions)
	kept := []any{conversations, learned.Records, learned.Findings}
	var names []string
	for _, s := range sessions {
		timeline := episode.Read(s)
		kept = append(kept, rules.Observe(timeline), touches(s))
		for _, e := range timeline.Episodes {
			kept = append(kept, timeline.Kept(e))
		}
		names = append(names, s.Agent)
	}
	for _, f := range learned.Findings {
		names = append(names, string(f.Miner))
	}
	slices.Sort(names)
	data, err := json.Marshal(kept)
	must(t, err)
	return fmt.Sprintf("%s sessions=%d findings=%d %.8x", strings.Join(slices.Compact(names), " "), len(sessions), len(learned.Findings), sha256.Sum256(data))
}
