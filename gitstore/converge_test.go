package gitstore_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/mine"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestClonesConverge")
	seeds     = flag.Uint64("seeds", 2, "how many seeds TestClonesConverge tries")
	steps     = flag.Int("steps", 120, "how many steps TestClonesConverge takes for each")
)

// Five clones and a reviewer act at random. After each step, nothing has been
// lost or revived; at the end, all hold the same.
func TestClonesConverge(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, seed)
			actions := []func(*member){w.mine, w.mine, w.add, w.add, w.edit, w.edit, w.forget, w.undo, w.push, w.plainPush, w.pull, w.plainFetch, w.displace,
				w.propose, w.propose, w.propose, w.review, w.review, w.decide, w.decide}
			w.proposeBatch(w.members[0])
			w.proposeBatch(w.members[1])
			for range *steps {
				m := w.members[w.IntN(len(w.members))]
				actions[w.IntN(len(actions))](m)
				w.observe(m)
			}
			w.settle()
		})
	}
}

type member struct {
	*gitstore.Store
	name      string
	has       map[format.ID]bool // false for what it has rejected
	forgotten []format.ID
	struck    []format.ID // deleted by a reviewer from its open proposal
}

// A claim is what the test knows of one finding.
type claim struct {
	token    string   // a word that only its text has, if only one clone can learn it
	edits    []string // its content after each
	rejected int      // times that someone decided against it
	struck   bool     // a reviewer deleted it, which may have decided nothing
	undone   int
	disputed bool // its rejection was proposed, and if merged beats an undo that did not know
	withheld bool // it was forgotten before it was sent
}

type world struct {
	team
	*rand.Rand
	members  []*member
	claims   map[format.ID]*claim
	sessions []string
	serial   int
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{team: newTeam(t), Rand: rand.New(rand.NewPCG(seed, 0)), claims: map[format.ID]*claim{}}
	for _, name := range []string{"ann", "bob", "cat", "dan", "eve"} {
		w.members = append(w.members, &member{Store: w.clone(name), name: name, has: map[format.ID]bool{}})
	}
	w.clone("forge")
	return w
}

func (w *world) catalog(m *member) *gitstore.Catalog {
	catalog, err := m.Catalog(w.Context())
	w.must(errors.Join(err, m.Unmerged()))
	return catalog
}

func (w *world) observe(m *member) {
	catalog := w.catalog(m)
	for _, id := range catalog.Findings() {
		if w.claims[id] == nil {
			w.claims[id] = &claim{}
		}
	}
	for id, c := range w.claims {
		had, seen := m.has[id]
		switch has := catalog.Has(id); {
		case has && seen && !had && c.undone == 0:
			w.Fatalf("%s was revived in %s", id, m.name)
		case !has && (had || catalog.Rejected(id)) && c.rejected == 0 && !c.struck:
			w.Fatalf("%s was lost in %s", id, m.name)
		case !has && seen && !catalog.Rejected(id):
			w.Fatalf("%s no longer knows that it saw %s", m.name, id)
		case has || catalog.Rejected(id):
			m.has[id] = has
		}
	}
}

func (w *world) anyFinding(m *member) format.ID {
	if ids := w.catalog(m).Findings(); len(ids) > 0 {
		return ids[w.IntN(len(ids))]
	}
	return ""
}

// mine reads a new session, or one that grew. All clones learn from the same few claims.
func (w *world) mine(m *member) { w.mineSession(m, fmt.Sprint(m.name, w.IntN(3))) }

// proposeBatch proposes so many sessions that their records go in a batch.
func (w *world) proposeBatch(m *member) {
	for n := range 11 {
		w.mineSession(m, fmt.Sprint(m.name, n))
	}
	w.propose(m)
	w.observe(m)
}

func (w *world) mineSession(m *member, name string) {
	w.serial++
	path := filepath.Join(w.dir, name+".story")
	story, _ := os.ReadFile(path)
	story = fmt.Appendf(story, "> Tidy commit %d.\n$ git show --no-flag%d HEAD\n| fatal: unrecognized argument: --no-flag%[2]d\n! 128\n$ git show HEAD\n| commit 1a2b3c4\n< Done.\n", w.serial, w.IntN(10))
	log := testlog.Session{ID: name, Dir: filepath.Join(w.dir, m.name), Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}.Claude(string(story))
	w.must(errors.Join(os.WriteFile(path, story, 0o666), os.WriteFile(path+".jsonl", log, 0o666)))
	_, err := mine.Run(w.Context(), m.Store, mine.Options{Paths: []string{path + ".jsonl"}})
	w.must(err)
	w.sessions = append(w.sessions, "claude-code/"+name)
	w.Logf("%s mines %s", m.name, name)
}

func (w *world) add(m *member) {
	w.serial++
	token := fmt.Sprintf("tenant%dx", w.serial)
	id, _, err := mine.Add(w.Context(), m.Store, format.Finding{Content: "A shard holds " + token, Kind: format.Fact, Scope: format.Project, Confidence: 0.9}, false)
	w.must(err)
	w.claims[id] = &claim{token: token}
	w.Logf("%s adds %s", m.name, id)
}

func (w *world) reworded(id format.ID, data []byte) []byte {
	w.serial++
	content := fmt.Sprintf("Edit %d of it %s", w.serial, w.claims[id].token)
	w.claims[id].edits = append(w.claims[id].edits, strings.TrimSpace(content))
	return regexp.MustCompile(`(?m)^content: .*`).ReplaceAll(data, []byte("content: "+content))
}

func (w *world) edit(m *member) {
	if id := w.anyFinding(m); id != "" {
		_, data, err := w.catalog(m).File(id)
		w.must(err)
		w.must(m.Edit(w.Context(), id, data, w.reworded(id, data)))
		w.Logf("%s edits %s", m.name, id)
	}
}

func (w *world) sent(token string) bool {
	return strings.Contains(w.git("origin.git", "cat-file", "--batch-all-objects", "--batch"), token)
}

func (w *world) forget(m *member) {
	if id := w.anyFinding(m); id != "" {
		_, err := m.Forget(w.Context(), "", string(id))
		w.must(err)
		c := w.claims[id]
		c.rejected, c.withheld = c.rejected+1, c.token != "" && !w.sent(c.token)
		m.forgotten = append(m.forgotten, id)
		w.Logf("%s forgets %s", m.name, id)
	}
}

func (w *world) undo(m *member) {
	if len(m.forgotten) == 0 {
		return
	}
	id := m.forgotten[len(m.forgotten)-1]
	if m.forgotten = m.forgotten[:len(m.forgotten)-1]; w.catalog(m).Has(id) {
		return
	}
	_, err := m.Restore(w.Context(), string(id))
	w.must(err)
	c := w.claims[id]
	c.undone, c.withheld = c.undone+1, false
	w.Logf("%s restores %s", m.name, id)
}

func (w *world) push(m *member) {
	pushed, err := m.Push(w.Context(), gitstore.ShareOptions{})
	w.must(err)
	w.Logf("%s pushes %s", m.name, pushed.Summary())
}

func (w *world) plainPush(m *member) {
	_, err := w.try(m.name, "push", "origin", "knowledge") // git refuses unless it is a fast-forward
	w.Logf("%s runs git push: %v", m.name, err == nil)
}

func (w *world) pull(m *member) {
	_, err := m.Pull(w.Context())
	w.must(err)
	w.Logf("%s pulls", m.name)
}

func (w *world) plainFetch(m *member) {
	w.git(m.name, "fetch", "-q", "--prune")
	w.Logf("%s runs git fetch", m.name)
}

// displace deletes the branch, or overwrites it with the remote's.
func (w *world) displace(m *member) {
	command := [][]string{{"branch", "-D", "knowledge"}, {"fetch", "origin", "+knowledge:knowledge"}, {"branch", "-f", "knowledge", "origin/knowledge"}}[w.IntN(3)]
	_, err := w.try(m.name, command...) // there may be no such branch yet
	w.Logf("%s runs git %s: %v", m.name, command, err == nil)
}

func (w *world) propose(m *member) {
	proposal, err := m.Propose(w.Context(), gitstore.ShareOptions{})
	w.must(err)
	w.Logf("%s proposes %s", m.name, proposal.Summary())
	for _, c := range proposal.Findings {
		if known := w.claims[c.ID]; known != nil && c.Action == gitstore.Rejected {
			known.disputed = true
		}
		if slices.Contains(m.struck, c.ID) && c.Action == gitstore.Added && w.claims[c.ID].undone == 0 {
			w.Fatalf("proposing again undid the reviewer's deletion of %s", c.ID)
		}
	}
}

// checkOut puts a member's proposal in the forge's checkout, and returns the
// files of the findings that it adds; or false if it has none that is open.
func (w *world) checkOut(m *member) (added []string, open bool) {
	w.git("forge", "fetch", "-q", "--prune")
	if _, err := w.try("forge", "checkout", "-q", "--detach", "origin/knowledge-review/"+m.name); err != nil {
		return nil, false
	}
	if w.git("forge", "rev-parse", "HEAD") == w.git("forge", "for-each-ref", "--format=%(objectname)", "refs/merged/"+m.name) {
		return nil, false
	}
	return strings.Fields(w.git("forge", "diff", "--name-only", "--no-renames", "--diff-filter=A", "origin/knowledge...", "--", format.FindingsDir)), true
}

func (w *world) review(m *member) {
	added, _ := w.checkOut(m)
	if len(added) == 0 {
		return
	}
	file := added[w.IntN(len(added))]
	id, path := format.PathID(file), filepath.Join(w.dir, "forge", file)
	if w.IntN(2) == 0 {
		w.must(os.Remove(path))
		w.claims[id].struck, m.struck = true, append(m.struck, id)
		w.Logf("a reviewer deletes %s from %s's proposal", id, m.name)
	} else {
		data, err := os.ReadFile(path)
		w.must(err)
		w.must(os.WriteFile(path, bytes.ReplaceAll(w.reworded(id, data), []byte("\n"), []byte("\r\n")), 0o666))
		w.claims[id].edits = append(w.claims[id].edits, "") // if the proposal is closed, it stays as it was
		w.Logf("a reviewer edits %s in %s's proposal", id, m.name)
	}
	w.git("forge", "commit", "-qam", "Review")
	w.git("forge", "push", "-q", "origin", "HEAD:knowledge-review/"+m.name)
}

// decide closes or merges a proposal, even a stale one. If git objects, or fsck
// says that a rejection would be lost, it is proposed again, and then git must merge it.
func (w *world) decide(m *member) {
	if _, open := w.checkOut(m); !open {
		return
	}
	branch, kind := "knowledge-review/"+m.name, []string{"close", "merge", "squash", "rebase"}[min(w.IntN(7), 1+w.IntN(3))]
	w.Logf("a reviewer decides on %s's proposal: %s", m.name, kind)
	if kind != "close" {
		forge := w.open("forge")
		checked, err := forge.Check(w.Context(), "HEAD", "")
		w.must(err)
		harmful := slices.ContainsFunc(checked.Faults, func(f gitstore.Fault) bool { return !strings.HasPrefix(f.Message, "brings back") })
		if forge.Close(); harmful || !w.merge(m, kind) {
			w.propose(m)
			if w.checkOut(m); !w.merge(m, kind) {
				w.Fatal("proposing again did not clear the conflict")
			}
		}
		w.git("forge", "update-ref", "refs/merged/"+m.name, "origin/"+branch)
	}
	if m.struck = nil; kind == "close" || w.IntN(2) == 0 {
		w.git("origin.git", "branch", "-D", branch)
	}
}

func (w *world) merge(m *member, kind string) bool {
	branch := "origin/knowledge-review/" + m.name
	changed := func(side, filter string) []string {
		return strings.Fields(w.git("forge", "diff", "--name-only", "--no-renames", "--diff-filter="+filter, side))
	}
	// Directories do not move on a forge.
	git := []string{"-c", "merge.directoryRenames=false"}
	var out string
	var err error
	if kind == "rebase" {
		out, err = w.try("forge", append(git, "rebase", "--force-rebase", "origin/knowledge")...)
	} else {
		w.git("forge", "checkout", "-q", "--detach", "origin/knowledge")
		if out, err = w.try("forge", append(git, "merge", map[string]string{"merge": "--no-ff", "squash": "--squash"}[kind], "--no-commit", branch)...); err == nil {
			w.git("forge", "commit", "-q", "--allow-empty", "-m", "Merge")
		}
	}
	if err == nil {
		w.git("forge", "push", "-q", "origin", "HEAD:knowledge")
		return true
	}
	_, _ = w.try("forge", "rebase", "--abort") // if that is what failed
	w.git("forge", "reset", "-q", "--hard")
	// Both sides must have changed a file that one of them did not add: an old one, or its own before a push.
	ours := strings.Fields(w.git("forge", "log", "--format=", "--name-only", "--no-renames", "origin/knowledge.."+branch))
	if !slices.ContainsFunc(changed(branch+"...origin/knowledge", "AMD"), func(path string) bool {
		return slices.Contains(ours, path) && !strings.HasPrefix(path, format.SeenDir)
	}) {
		w.Fatalf("a conflict without two changes to one file:\n%s", out)
	}
	w.Logf("that conflicts:\n%s", out)
	return false
}

// settle closes the proposals, has everyone push and pull, and checks the outcome.
func (w *world) settle() {
	for _, m := range w.members {
		w.git("origin.git", "update-ref", "-d", "refs/heads/knowledge-review/"+m.name)
	}
	for _, share := range []func(*member){w.push, w.pull} {
		for _, m := range w.members {
			share(m)
			w.observe(m)
		}
	}
	for _, m := range w.members {
		if got, want := w.catalog(m).Tip, w.git("origin.git", "rev-parse", "knowledge"); got != want {
			w.Errorf("%s is at %s, and the remote at %s", m.name, got, want)
		}
	}
	catalog := w.catalog(w.members[0])
	for _, id := range slices.Sorted(maps.Keys(w.claims)) {
		f, _ := catalog.Finding(id)
		switch c := w.claims[id]; {
		case f != nil && c.rejected > 0 && c.undone == 0:
			w.Errorf("%s was rejected, and is back", id)
		case f == nil && !c.struck && (c.rejected == 0 || c.rejected == 1 && c.undone == 1 && !c.disputed):
			w.Errorf("%s is lost", id)
		case f != nil && len(c.edits) > 0 && c.undone == 0 && !slices.Contains(c.edits, "") && !slices.Contains(c.edits, f.Content):
			w.Errorf("%s reads %q, and its edits are lost", id, f.Content)
		case c.withheld && w.sent(c.token):
			w.Errorf("%s was forgotten before it was shared, and its text is on the remote", id)
		}
	}
	for _, name := range w.sessions {
		story, err := os.ReadFile(filepath.Join(w.dir, filepath.Base(name)+".story"))
		w.must(err)
		record, err := catalog.Session(name)
		w.must(err)
		if turns := bytes.Count(story, []byte("> Tidy")); record == nil || record.Tools[0].Calls != 2*turns {
			w.Errorf("the record of %s lacks some of its %d turns", name, turns)
		}
	}
	checked, err := w.members[0].Check(w.Context(), "", "")
	w.must(err)
	if faults := slices.DeleteFunc(checked.Faults, func(f gitstore.Fault) bool { return f.Warning }); len(faults) > 0 {
		w.Errorf("fsck: %v", faults)
	}
	w.git("origin.git", "fsck", "--strict")
}
