package mine

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// In these tests a stretch has some ten turns.
var short, unbounded = extract.Length{Events: 40, Text: math.MaxInt, Context: 12}, extract.Length{Events: math.MaxInt, Text: math.MaxInt}

func cutInto(t *testing.T, length extract.Length) {
	before := stretchLength
	stretchLength = length
	t.Cleanup(func() { stretchLength = before })
}

// chat returns turns of three events each, which teach nothing.
func chat(from, to int) string {
	var story strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&story, "> What is in drawer %d?\n$ ls drawer%d\n| socks\n< Drawer %d has socks.\n", n, n, n)
	}
	return story.String()
}

const elsewhere = "/recorded/elsewhere"

func claudeLog(story string) []byte {
	return testlog.Session{ID: "long", Dir: elsewhere, Start: march(1)}.Claude(story)
}

func codexLog(story string) []byte {
	return testlog.Session{ID: "long", Dir: elsewhere, Start: march(1)}.Codex(story)
}

// A watch is a shop that mines one folder of logs as they grow.
type watch struct {
	*shop
	logs string
}

func newWatch(t *testing.T) watch { return watch{newShop(t), t.TempDir()} }

func (w watch) write(name string, log []byte) {
	must(w.T, os.WriteFile(filepath.Join(w.logs, name+".jsonl"), log, 0o666))
}

// grow replaces the long log, and mines.
func (w watch) grow(log []byte) *Report {
	w.Helper()
	w.write("long", log)
	report, err := Run(w.Context(), w.store, Options{Paths: []string{w.logs}})
	must(w.T, err)
	return report
}

func (w watch) archive() archive.Archive { return archive.Of(w.store.Repo()) }

// kept returns the conversation and the record of the only session.
func (w watch) kept() (*archive.Conversation, *format.Session) {
	w.Helper()
	names, err := w.archive().Sessions()
	must(w.T, err)
	if len(names) != 1 {
		w.Fatalf("the archive has %v, want one session", names)
	}
	c, err := w.archive().Read(names[0])
	must(w.T, err)
	record, err := w.catalog().Session(names[0])
	must(w.T, err)
	slices.SortFunc(record.Observed, func(a, b format.Observation) int { return strings.Compare(string(a.ID), string(b.ID)) })
	slices.SortFunc(record.Tools, func(a, b format.ToolUse) int { return strings.Compare(a.Name, b.Name) })
	return c, record
}

// keptAsWhole checks that the watch has what reading its logs at once, and whole, gives.
func (w watch) keptAsWhole() {
	w.Helper()
	got, gotRecord := w.kept()
	cutInto(w.T, unbounded)
	whole := watch{newShop(w.T), w.logs}
	if shares, _ := w.store.SharesExcerpts(); shares {
		whole.setting("knowledge.slices", "true")
	}
	_, err := Run(w.Context(), whole.store, Options{Paths: []string{w.logs}})
	must(w.T, err)
	want, wantRecord := whole.kept()
	equal(w.T, "conversation", got, want)
	equal(w.T, "record", gotRecord, wantRecord)
}

// stamp changes a word of the archive's first turn, which stays only while that is not read from the log again.
func (w watch) stamp(from, to string) (found bool) {
	path := w.archive().Path("claude-code/long")
	data, err := os.ReadFile(path)
	must(w.T, err)
	must(w.T, os.WriteFile(path, bytes.Replace(data, []byte(from), []byte(to), 1), 0o600))
	return bytes.Contains(data, []byte(from))
}

// resumes reports whether growing to a log leaves its start unread.
func (w watch) resumes(log []byte) bool {
	w.Helper()
	if !w.stamp("drawer 0?", "DRAWER 0?") {
		w.Fatal("the archive lacks the first turn")
	}
	w.grow(log)
	return w.stamp("DRAWER 0?", "drawer 0?")
}

func TestGrowingLogGivesWhatTheWholeDoes(t *testing.T) {
	turns := []string{
		"> Tidy up part #\nedit src/part#.go|a|b\n< Part # is tidy.\n",
		"> Show commit #\n$ git show --no-stat# HEAD\n| fatal: unrecognized argument: --no-stat#\n! 128\n$ git show HEAD\n< That is commit #.\n",
		"> Commit part #\n$ git commit -m 'Tidy part #'\n| [main abcdef#] Tidy part #\n< Shall I push?\n> yes\n$ git push\n< Pushed.\n",
		"> Check part #. From now on, run `make check#` before a push.\n< I will.\n",
		"> Look around #\n" + strings.Repeat("read src/file#.go\n", 30) + "< Nothing there.\n",
		chat(7, 9),
	}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			var story string
			for n := range 50 {
				story += strings.ReplaceAll(turns[random.IntN(len(turns))], "#", fmt.Sprint(n))
			}
			log := []func(string) []byte{claudeLog, codexLog}[seed%2](story)
			cutInto(t, short)
			w := newWatch(t)
			if seed%3 == 0 {
				w.setting("knowledge.slices", "true")
			}
			for size := len(log) / 10; size < len(log); size += 1 + random.IntN(len(log)/3) {
				equal(t, "warnings", w.grow(log[:size]).Warnings, []string{})
			}
			w.grow(log)
			if left, _ := filepath.Glob(w.archive().Cache().Path(bookmarkPrefix + "*")); len(left) != 1 {
				t.Errorf("bookmarks: %v", left)
			}
			w.keptAsWhole()
		})
	}
}

func TestLongLogMayBeStoredInAnyWay(t *testing.T) {
	for name, store := range map[string]func(log []byte) []byte{
		"gzip": func(log []byte) []byte {
			var packed bytes.Buffer
			packer := gzip.NewWriter(&packed)
			_, err := packer.Write(log)
			must(t, errors.Join(err, packer.Close()))
			return packed.Bytes()
		},
		"a byte order mark and CRLF": func(log []byte) []byte {
			return append([]byte("\ufeff"), bytes.ReplaceAll(log, []byte("\n"), []byte("\r\n"))...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			cutInto(t, short)
			w := newWatch(t)
			w.grow(store(claudeLog(chat(0, 90))))
			equal(t, "resumed", w.resumes(store(claudeLog(chat(0, 120)))), true)
			w.keptAsWhole()
		})
	}
}

func TestOnlyTheLastStretchIsReadAgain(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	w.grow(claudeLog(chat(0, 60)))
	equal(t, "resumed", w.resumes(claudeLog(chat(0, 61)+repair)), true)
	w.holds(repairID)
	w.keptAsWhole()
}

func TestLogIsReadAgainIfItsStartChanged(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	w.grow(claudeLog(chat(0, 60)))
	equal(t, "resumed", w.resumes(bytes.Replace(claudeLog(chat(0, 61)), []byte("3 has socks"), []byte("3 has shoes"), 1)), false)
	w.keptAsWhole()
}

func TestLostConversationIsReadAgain(t *testing.T) {
	for name, lose := range map[string]func(w watch){
		"deleted": func(w watch) { must(w.T, os.Remove(w.archive().Path("claude-code/long"))) },
		"cut short": func(w watch) {
			must(w.T, os.Truncate(w.archive().Path("claude-code/long"), 2000))
			equal(w.T, "warnings", len(w.grow(claudeLog(chat(0, 61))).Warnings), 1)
		},
		"turned off for a while": func(w watch) {
			w.setting(archiveKey, "false")
			w.grow(claudeLog(chat(0, 90)))
			w.setting(archiveKey, "true")
		},
	} {
		t.Run(name, func(t *testing.T) {
			cutInto(t, short)
			w := newWatch(t)
			w.grow(claudeLog(chat(0, 60)))
			lose(w)
			equal(t, "warnings", w.grow(claudeLog(chat(0, 91))).Warnings, []string{})
			w.keptAsWhole()
		})
	}
}

func TestSecretIsRemovedFromEveryStretch(t *testing.T) {
	const secret = "Zq7vXk2mPw9rTb"
	const named, bare = "> Use DB_PASSWORD=" + secret + " for the drawers\n< I will.\n", "> Why does " + secret + " not open it?\n< It is locked.\n"
	for name, parts := range map[string][2]string{"named first": {named, bare}, "named last": {bare, named}} {
		for _, grows := range []bool{true, false} {
			t.Run(fmt.Sprint(name, grows), func(t *testing.T) {
				cutInto(t, short)
				w := newWatch(t)
				start := chat(0, 2) + parts[0] + chat(2, 60)
				if grows {
					w.grow(claudeLog(start))
				}
				w.grow(claudeLog(start + parts[1]))
				must(t, filepath.WalkDir(w.dir, func(path string, _ fs.DirEntry, err error) error {
					if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret[:8])) {
						t.Errorf("%s has the secret", path)
					}
					return err
				}))
				equal(t, "resumed", w.resumes(claudeLog(start+parts[1]+chat(60, 61)+bare)), true)
				w.keptAsWhole()
			})
		}
	}
}

func TestLaterStretchTakesALessonBack(t *testing.T) {
	const lesson = "Redis doesn't expire keys on a replica, so the totals use stale rates."
	cutInto(t, short)
	w := newWatch(t)
	start := "> Totals drift overnight\n< " + lesson + "\nedit tax/cache.go|a|b\n" + chat(0, 60)
	w.grow(claudeLog(start))
	w.holds(format.ContentID(lesson))
	equal(t, "resumed", w.resumes(claudeLog(start+"> And the totals?\n< The Redis replica was a red herring.\n")), true)
	w.holds()
}

func TestLaterStretchAsksToBeSkipped(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	w.grow(claudeLog(repair + chat(0, 60) + "> [skip knowledge]\n< Very well.\n"))
	w.holds()
	equal(t, "archived", w.archive().Has("claude-code/long"), false)
}

// chained gives each record of a Claude Code log the one before as its parent, or else the one that a prompt is rewound to.
func chained(log []byte, rewinds map[string]string) (out []byte) {
	parent, after := "null", map[string]string{}
	for line := range strings.Lines(string(log)) {
		for prompt, undone := range rewinds {
			if strings.Contains(line, undone) {
				after[prompt] = parent
			}
			if strings.Contains(line, prompt) {
				parent = after[prompt]
			}
		}
		out = fmt.Appendf(out, `{"parentUuid":%s,%s`, parent, line[1:])
		_, id, _ := strings.Cut(line, `"uuid":`)
		parent, _, _ = strings.Cut(id, ",")
	}
	return out
}

func TestRewindReachesEarlierStretches(t *testing.T) {
	for _, back := range []int{1, 5, 9, 30, 61} {
		t.Run(fmt.Sprint("claude-code ", back), func(t *testing.T) {
			cutInto(t, short)
			w := newWatch(t)
			w.grow(chained(claudeLog(chat(0, 62)), nil))
			rewinds := map[string]string{"drawer 62?": fmt.Sprintf("drawer %d?", 62-back)}
			w.grow(chained(claudeLog(chat(0, 63)), rewinds))
			c, _ := w.kept()
			equal(t, "turns", len(c.Turns), 63-back)
			w.grow(chained(claudeLog(chat(0, 100)), rewinds))
			equal(t, "resumed afterwards", w.resumes(chained(claudeLog(chat(0, 101)), rewinds)), true)
			w.keptAsWhole()
		})
	}
	for _, back := range []int{1, 6, 9, 30} {
		t.Run(fmt.Sprint("codex ", back), func(t *testing.T) {
			cutInto(t, short)
			w := newWatch(t)
			start, all := codexLog(chat(0, 62)), codexLog(chat(0, 70))
			w.grow(start)
			rollBack := fmt.Appendf(nil, `{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":%d}}`+"\n", back)
			w.grow(slices.Concat(start, rollBack, all[len(start):]))
			c, _ := w.kept()
			equal(t, "turns", len(c.Turns), 70-back)
			w.keptAsWhole()
		})
	}
}

func TestRepeatedHistoryCountsOnce(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	start, all := claudeLog(chat(0, 60)), claudeLog(chat(0, 62))
	w.grow(start)
	w.grow(slices.Concat(start, claudeLog(chat(0, 3)), all[len(start):]))
	w.keptAsWhole()
}

func TestClockThatGoesBackIsNoRepeat(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	anew := func(n int) []byte {
		return []byte(strings.NewReplacer(`"uuid":"`, fmt.Sprint(`"uuid":"`, n), "toolu_", fmt.Sprint("toolu_", n)).Replace(string(claudeLog(chat(1, 20)))))
	}
	log := slices.Concat(claudeLog(chat(0, 60)), anew(1))
	w.grow(log)
	equal(t, "resumed", w.resumes(slices.Concat(log, anew(2))), true)
	w.keptAsWhole()
}

// subagent returns the log of one that starts so many seconds into the long session, and takes a second for each event.
func subagent(id string, second int, story string) []byte {
	log := testlog.Session{ID: "long", Dir: elsewhere, Start: march(1).Add(time.Duration(second) * time.Second)}.Claude(story)
	return []byte(strings.NewReplacer(`"uuid":"`, `"isSidechain":true,"agentId":"`+id+`","uuid":"`+id, "toolu_", "toolu_"+id).Replace(string(log)))
}

func TestSubagentsJoinTheirStretches(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	w.write("early", subagent("early", 5, repair+"< Shown."))
	w.write("slow", subagent("slow", 30, "> Count the socks\n"+strings.Repeat("$ wc -l socks\n", 60)+"< There are many."))
	w.grow(claudeLog(chat(0, 60)))
	w.holds(repairID)

	w.write("late", subagent("late", 181, "> Find the shoes\n< They are by the door."))
	equal(t, "resumed beside a new subagent", w.resumes(claudeLog(chat(0, 62))), true)
	w.write("overlooked", subagent("overlooked", 50, "> Find the hat\n< It is on the hook."))
	equal(t, "resumed beside an old one", w.resumes(claudeLog(chat(0, 63))), false)
	w.keptAsWhole()
}

func TestForkOfALongSessionKeepsOnlyItsOwn(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	w.grow(claudeLog(chat(0, 60)))
	w.write("twig", bytes.ReplaceAll(claudeLog(chat(0, 50)+"> Go another way\n< Gone.\n"), []byte(`"sessionId":"long"`), []byte(`"sessionId":"twig"`)))
	w.grow(claudeLog(chat(0, 61)))
	turns := 0
	for _, name := range []string{"claude-code/long", "claude-code/twig"} {
		c, err := w.archive().Read(name)
		must(t, err)
		turns += len(c.Turns)
	}
	equal(t, "turns of both", turns, 62)
}

func TestOldSessionIsOursByAnEarlierStretch(t *testing.T) {
	cutInto(t, short)
	s := newShop(t)
	must(t, os.WriteFile(filepath.Join(s.dir, "cart.go"), nil, 0o666))
	s.git("add", ".")
	s.git("commit", "-qm", "Add a cart")
	drafts := "> Sketch\nedit one.go|a|b\nedit two.go|a|b\nedit three.go|a|b\n"
	s.log("long", time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), "> Tidy\nedit cart.go|a|b\n"+chat(0, 60)+drafts)
	s.mine(counts{Sessions: 1})
}

func TestDamagedLinesCountOnce(t *testing.T) {
	cutInto(t, short)
	w := newWatch(t)
	log := bytes.ReplaceAll(claudeLog(chat(0, 60)), []byte("has socks.\"}]}}\n"), []byte("has socks.\"}]}}\ntorn\n"))
	report := w.grow(log)
	equal(t, "damaged", report.Damaged, 60)
	equal(t, "warnings", len(report.Warnings), 1)
}

// setting also opens the store again, as that reads settings once.
func (s *shop) setting(key, value string) {
	s.git("config", key, value)
	store, err := gitstore.Open(s.Context(), s.dir)
	must(s.T, err)
	s.Cleanup(store.Close)
	s.store = store
}
