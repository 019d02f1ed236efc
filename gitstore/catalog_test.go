package gitstore

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// fillIn gives every exported field below v a value of its own.
func fillIn(v reflect.Value, n *int) {
	*n++
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(int64(-*n), int64(*n)).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fillIn(v.Field(i), n)
		}
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillIn(v.Elem(), n)
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillIn(v.Index(0), n)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(int64(*n))
	default:
		v.SetString(strings.Repeat("x", 10**n))
	}
}

// A field added to a summary or a session must be added to the cache's encoding.
func TestCacheKeepsEveryField(t *testing.T) {
	want := file{path: "p", entry: entry{mode: 0o100644, blob: [20]byte{1, 19: 2}}}
	fillIn(reflect.ValueOf(&want.summary).Elem(), new(int))
	want.Session.Task, want.Session.Slices, want.Session.Tools = "", nil, nil
	var w codec
	var got file
	codeFile(&w, &want)
	if codeFile(&codec{reading: true, in: string(w.out)}, &got); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v with %+v,\nwant %+v with %+v", got, got.Session, want, want.Session)
	}
}

func TestCatalogByChangesEqualsOneFromNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		random, store := rand.New(rand.NewPCG(7, 8)), open(t, dir)
		err := store.Update(t.Context(), func(change *Change) error {
			for n := range 200 { // so many that changes go to the journal
				change.mark(format.KeyID(fmt.Sprint(n)), "")
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		tips := []string{mustAdd(t, store, "first")}
		id := format.ContentID("first")
		paths := []string{"fact/by-hand.yaml", "fact/twin-" + string(id) + ".yaml", "fact/notes.txt", "odd.yaml", "odd.yaml/below.yaml"}
		texts := []string{"content: one\n", "content: two\nsupersedes: [" + string(id) + "]\n", "id: " + string(id) + "\ncontent: three\n", "{broken"}
		contents := func() []any {
			c, err := open(t, dir).Catalog(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			return []any{c.findings, c.sessions, c.Sessions(), c.markers, c.strays, c.Problems, c.replaced}
		}
		for step := range 25 {
			d := draft{message: "by hand", entries: map[string]entry{}, writes: map[string][]byte{}}
			for range 3 {
				if path := format.FindingsDir + "/" + paths[random.IntN(len(paths))]; random.IntN(3) == 0 {
					d.entries[path] = entry{}
				} else {
					d.writes[path] = []byte(texts[random.IntN(len(texts))])
				}
			}
			record := fmt.Sprintf("session: a/%d\nstarted: 2026-01-0%dT00:00:00Z\n", random.IntN(3), 1+random.IntN(9))
			d.writes[fmt.Sprintf("%s/%d.yaml", format.SessionsDir, random.IntN(4))] = []byte(record)
			tip, err := store.write(t.Context(), tips[random.IntN(len(tips))], d)
			if err != nil {
				t.Fatal(err)
			}
			runGit(t, dir, "update-ref", store.ref, tip)
			tips = append(tips, tip)
			advanced, reloaded := contents(), contents()
			cache := local.Of(store.repo).Path(catalogFile)
			if err := os.Rename(cache, cache+".aside"); err != nil {
				t.Fatal(err)
			}
			if afresh := contents(); !reflect.DeepEqual(advanced, afresh) || !reflect.DeepEqual(reloaded, afresh) {
				t.Fatalf("step %d:\n%+v\nbut from nothing:\n%+v", step, advanced, afresh)
			}
			if err := os.Rename(cache+".aside", cache); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestUpkeepPacksOnlyOurObjects(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		runGit(t, dir, "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-q", "--allow-empty", "-m", "the user's")
		before, _, _ := strings.Cut(runGit(t, dir, "count-objects", "-v"), "\n")
		store := open(t, dir)
		for n := range mostPacks + 1 {
			mustAdd(t, store, fmt.Sprint("finding ", n))
			for range packEvery - 1 {
				store.upkeep(t.Context())
			}
		}
		if counts := runGit(t, dir, "count-objects", "-v"); !strings.HasPrefix(counts, before+"\n") || !strings.Contains(counts, "\npacks: 1\n") {
			t.Errorf("want %s and one pack, got:\n%s", before, counts)
		}
		runGit(t, dir, "fsck", "--strict")
	})
}

// Any command that writes in .git looks like a gc, so each of these commits is pinned.
func TestUpkeepJoinsPinnedPacks(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		store := open(t, dir)
		var contents []string
		addDisturbed := func() (packs int) {
			content := fmt.Sprint("finding ", len(contents))
			contents = append(contents, content)
			err := store.Update(t.Context(), func(change *Change) error {
				stamp := time.Unix(int64(len(contents)), 0)
				return errors.Join(os.Chtimes(store.repo.CommonDir, stamp, stamp), add(content)(change))
			})
			if err != nil {
				t.Fatal(err)
			}
			found, _ := filepath.Glob(store.packPath("*.pack"))
			return len(found)
		}
		const pinsPerCommit = 2 // of the objects, and for the move
		for range mostPacks + 3 {
			if packs := addDisturbed(); packs == 0 || packs > mostPacks+pinsPerCommit {
				t.Fatalf("%d packs after %d commits", packs, len(contents))
			}
		}

		// The packs of a gc that is really running must stay where it found them.
		pid := filepath.Join(store.repo.CommonDir, "gc.pid")
		if err := os.WriteFile(pid, nil, 0o666); err != nil {
			t.Fatal(err)
		}
		addDisturbed()
		addDisturbed()
		if packs := addDisturbed(); packs <= mostPacks+pinsPerCommit {
			t.Errorf("only %d packs during a gc", packs)
		}
		if err := os.Remove(pid); err != nil {
			t.Fatal(err)
		}
		if packs := addDisturbed(); packs != 1+pinsPerCommit {
			t.Errorf("%d packs after the gc", packs)
		}
		wantFindings(t, open(t, dir), contents...)
		runGit(t, dir, "fsck", "--strict")
	})
}

func TestEachReaderGetsAFindingOfItsOwn(t *testing.T) {
	eachBackend(t, func(t *testing.T, dir string) {
		store, replaced := open(t, dir), format.KeyID("old")
		text := []byte("content: one\ntags: [a]\nsupersedes: [" + replaced + "]\n")
		twin := []byte("content: two\n") // its kind and id are in its path alone
		tip, err := store.write(t.Context(), "", draft{message: "by hand", writes: map[string][]byte{
			format.FindingsDir + "/fact/one.yaml":                   text,
			format.FindingsDir + "/fact/a-0000000000000001.yaml":    twin,
			format.FindingsDir + "/pitfall/b-0000000000000002.yaml": twin,
			format.VersionFile: []byte("1\n"),
		}})
		if err != nil {
			t.Fatal(err)
		}
		runGit(t, dir, "update-ref", store.ref, tip)
		c, err := store.Catalog(t.Context())
		if err != nil || len(c.Findings()) != 3 {
			t.Fatal(c, err)
		}
		for _, id := range c.Findings() {
			first, firstErr := c.Finding(id)
			second, secondErr := c.Finding(id)
			if err := errors.Join(firstErr, secondErr); err != nil || first == second || !reflect.DeepEqual(first, second) {
				t.Fatalf("read %+v and then %+v (%v)", first, second, err)
			}
			clear(first.Supersedes)
		}
		if c.derive(); !c.Superseded(replaced) {
			t.Error("a reader changed the catalog")
		}
	})
}
