package index

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// says returns a turn of a request, any remarks and an answer.
func says(request string, replies ...string) archive.Turn {
	turn := archive.Turn{Messages: []archive.Message{{Role: archive.Prompt, Text: request}}}
	for i, reply := range replies {
		role := archive.Remark
		if i == len(replies)-1 {
			role = archive.Answer
		}
		turn.Messages = append(turn.Messages, archive.Message{Role: role, Text: reply})
	}
	return turn
}

func edits(file string, turn archive.Turn) archive.Turn {
	turn.Edits = []archive.Edit{{Path: file}}
	return turn
}

// talk returns a session on some day of March.
func talk(id string, day int, turns ...archive.Turn) *archive.Conversation {
	at := time.Date(2026, 3, day, 10, 0, 0, 0, time.UTC)
	for i := range turns {
		turns[i].Number, turns[i].Started, turns[i].Ended = i+1, at, at
	}
	return &archive.Conversation{Header: archive.Header{Session: "codex/" + id, Started: at, Ended: at}, Turns: turns}
}

func archiveOf(t *testing.T, conversations ...*archive.Conversation) *Index {
	t.Helper()
	ix, err := Of(nil, nil, conversations...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(ix.Close)
	return ix
}

func search(t *testing.T, ix *Index, query Query) []Result {
	t.Helper()
	results, err := ix.Search(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// shows fails unless the first result has the words.
func shows(t *testing.T, ix *Index, query, want string) []Result {
	t.Helper()
	results := search(t, ix, Query{Text: query})
	if len(results) == 0 || !strings.Contains(results[0].Content, want) {
		t.Fatalf("%q gives %+v, want %q first", query, results, want)
	}
	return results
}

func TestThePassageIsThePartThatAnswers(t *testing.T) {
	var steps strings.Builder
	for n := range 400 {
		fmt.Fprintf(&steps, "Stage %d of the pipeline took its usual time and wrote its usual rows. ", n)
	}
	ix := archiveOf(t,
		talk("a", 1, says("Why is the parcel label blank?", steps.String()+"\n## Root cause\nThe **label printer** gets the parcel before its [address](a/b.go) is saved.\n"+steps.String())),
		talk("b", 2, says("Why do refunds take a week?", "The bank settles them on Fridays only, in one batch.")),
		talk("c", 3, says("Never round gift cards up.", "Understood, I will keep that in mind from here on.")),
		talk("d", 4, says("Rename the loyalty banner", "Done.")),
	)
	r := shows(t, ix, "why is the parcel label blank", "The label printer gets the parcel before its address is saved.")[0]
	if n := utf8.RuneCountInString(r.Content); n > longestPassage || r.Type != "result" || r.Request != "Why is the parcel label blank?" {
		t.Errorf("%d characters in %+v %+v", n, r, r.Passage)
	}
	if r := shows(t, ix, "refunds take a week", "The bank settles")[0]; r.Zone != Hit {
		t.Errorf("the answer to the very question is %s", r.Zone)
	}
	shows(t, ix, "round gift cards", "Never round gift cards up.")
	if r := shows(t, ix, "loyalty banner", "Rename the loyalty banner")[0]; r.Type != "prompt" || r.Answer != "Done." {
		t.Errorf("a request is shown as %q, with the answer %q", r.Type, r.Answer)
	}
}

func TestOtherLanguagesFindTheirAnswers(t *testing.T) {
	ix := archiveOf(t,
		talk("zh", 1, says("看一下", "订单导出很慢，因为每一行都会查询一次汇率。")),
		talk("ja", 2, says("見てください", "請求書の合計がずれる原因は、税込み価格の丸め処理です。")),
		talk("ru", 3, says("Посмотри", "Письма клиентам задерживаются, потому что очередь обрабатывает один рабочий.")),
		talk("de", 4, says("Schau mal", "Die Datenbankmigration hängt, weil eine Sperre nie freigegeben wird.")),
	)
	for question, want := range map[string]string{
		"为什么订单导出这么慢？": "汇率", "請求書の合計はなぜずれるのですか？": "丸め", "почему задерживается письмо клиенту": "очередь", "Warum hängt die Migration der Datenbank?": "Sperre",
	} {
		shows(t, ix, question, want)
	}
}

func TestAQuotedPhraseMatchesWhole(t *testing.T) {
	ix := archiveOf(t,
		talk("a", 1, says("Look", "The stock is low, so the level warning for stock fires at each stock level.")),
		talk("b", 2, says("Look again", "We send a **Low\nStock** mail at night.")),
		talk("c", 3, says("Once more", "A slow stockist is to blame for low counts of stock.")),
	)
	if results := shows(t, ix, `"low stock" level`, "mail at night"); len(results) != 1 {
		t.Errorf("%d results have the phrase", len(results))
	}
	if results := search(t, ix, Query{Text: `"stock low"`}); len(results) != 0 {
		t.Errorf("words in another order match: %+v", results)
	}
	shows(t, ix, `Error: level warning "never seen" for stock`, "level warning")
}

func TestRepeatedRunsAppearOnce(t *testing.T) {
	all := []*archive.Conversation{talk("fix", 1, says("Statements are late", "The statement queue stalled because a worker kept its cursor open."))}
	for n := range 60 {
		all = append(all, talk(fmt.Sprint("run", n), 2+n, says("Check the statement queue.", fmt.Sprintf("The statement queue is healthy: %d sent.", 100+n))))
	}
	results := search(t, archiveOf(t, all...), Query{Text: "statement queue"})
	if len(results) != 2 || results[0].Repeats+results[1].Repeats != 59 || !strings.Contains(results[0].Content+results[1].Content, "cursor") {
		t.Errorf("got %+v", results)
	}
}

func TestRunsInEverNewWordsHideNothing(t *testing.T) {
	all := []*archive.Conversation{talk("fix", 1, says("Statements are late", "One worker of the statement queue kept a cursor open, and held up all the others."))}
	for n := range 60 {
		all = append(all, talk(fmt.Sprint("run", n), 2+n, says("Check the statement queue.", fmt.Sprintf("Queue w%cx v%cy.", 'a'+n%26, 'a'+n/3))))
	}
	if results := search(t, archiveOf(t, all...), Query{Text: "statement queue"}); len(results) != 2 || results[0].Repeats+results[1].Repeats != 59 {
		t.Errorf("got %+v", results)
	}
}

func TestSlicesServeOnlyWhereTheArchiveHasNoTurn(t *testing.T) {
	record := func(id string, results ...string) *format.Session {
		s := &format.Session{Name: "codex/" + id}
		for i, result := range results {
			s.Slices = append(s.Slices, format.Slice{Type: format.Result, Turn: i + 1, Content: result})
		}
		return s
	}
	records := []*format.Session{record("own", "Pallets are weighed at…", "Pallets leave by the north gate."), record("theirs", "Broken pallets go back to the supplier.")}
	ix, err := Of(nil, records, talk("own", 1, says("Tell me", "Pallets are weighed at the dock.")))
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	var got []string
	for _, r := range search(t, ix, Query{Text: "pallets"}) {
		got = append(got, r.Content)
	}
	slices.Sort(got)
	if want := []string{"Broken pallets go back to the supplier.", "Pallets are weighed at the dock.", "Pallets leave by the north gate."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheLastWordWins(t *testing.T) {
	added := talk("add", 1, edits("tax.py", says("Add a nightly sync of the tax tables", "I added a nightly sync of the tax tables.")))
	for name, later := range map[string]archive.Turn{
		"said in full":         says("Totals drift", "I removed the nightly sync of the tax tables, because it repriced sent orders."),
		"in part, in the file": edits("tax.py", says("Totals drift", "Took out the nightly sync: it repriced sent orders.")),
		"asked":                edits("tax.py", says("Can you drop the nightly sync? It repriced sent orders.", "Done.")),
		"by a pronoun":         edits("tax.py", says("The nightly sync of the tax tables is bad.", "Okay, I took it out, since it repriced sent orders.")),
		"ordered":              edits("jobs.py", says("Remove the nightly tax table sync, it repriced sent orders.", "Done.")),
	} {
		t.Run(name, func(t *testing.T) {
			ix := archiveOf(t, added, talk("later", 9, later))
			const request = "add a nightly sync of the tax tables"
			results := shows(t, ix, request, "repriced")
			if old := results[1]; old.Zone != Grey || old.OverruledBy == nil || old.OverruledBy.Session != "codex/later" {
				t.Errorf("the earlier one is %+v %+v", old, old.Passage)
			}
			if told := contextOf(t, ix, Request{Query: request}).Text; !strings.Contains(told, "repriced") || strings.Contains(told, "I added") {
				t.Errorf("the agent is told %q", told)
			}
		})
	}
	for name, other := range map[string]*archive.Conversation{
		"denied":     talk("x", 9, says("Tidy", "I have not removed the nightly sync of the tax tables.")),
		"a part":     talk("x", 9, edits("tax.py", says("Tidy", "I removed a stray debug print line from the retry loop helper of the nightly sync."))),
		"its test":   talk("x", 9, edits("tax.py", says("Remove the nightly sync test", "Removed it."))),
		"forbidden":  talk("x", 9, edits("tax.py", says("Don't remove the nightly sync of the tax tables", "Fine."))),
		"only asked": talk("x", 9, says("Remove the nightly sync of the tax tables", "Are you sure?")),
		"earlier":    talk("x", 0, says("Tidy", "I removed the nightly sync of the tax tables.")),
	} {
		for _, r := range search(t, archiveOf(t, added, other), Query{Text: "nightly sync of the tax tables"}) {
			if r.OverruledBy != nil {
				t.Errorf("%s: %q is overruled", name, r.Content)
			}
		}
	}
}

func TestACorrectionWinsWithoutTheQuestionsWords(t *testing.T) {
	const question, wrong = "Why does the basket empty itself?", "The basket empties because its cookie expires."
	ix := archiveOf(t, talk("a", 1, says(question, wrong), says("No, that is not it. Look again.", "I was wrong. Each deploy flushes Redis.")))
	if results := shows(t, ix, "why does the basket empty", "flushes Redis"); results[1].OverruledBy == nil {
		t.Errorf("the wrong answer stands: %+v", results[1].Passage)
	}
	ix = archiveOf(t, talk("a", 1, says(question, wrong), says("No, write the ticket first.", "You're right, I'll write the ticket first.")))
	shows(t, ix, "why does the basket empty", "cookie expires")
	filler := strings.Repeat("The basket code has a function that empties it, and a test of that function. And so on. ", 3)
	ix = archiveOf(t, talk("a", 1, says(question, wrong+filler, "Scratch that. Each deploy flushes Redis.", "Mended.")))
	shows(t, ix, "why does the basket empty", "flushes Redis")
}

func TestUnaskedOnlyWhatIsSureIsTold(t *testing.T) {
	ix := archiveOf(t,
		talk("a", 1, says("Why is the courier webhook retried?", "The courier webhook is retried because our signature check times out.")),
		talk("c", 3, says("提交代码并推送", "已提交代码并推送到远程分支。")),
		talk("b", 2, says("address the review feedback", "I addressed the review feedback and pushed the commit."), says("1", "Option 1 is committed.")),
	)
	for request, want := range map[string]bool{
		"stop the courier webhook from being retried": true,
		"add a courier picker to the checkout page":   false,
		"address the review feedback":                 false,
		"提交代码并推送":                                     false,
		"commit":                                      false,
		"1":                                           false,
	} {
		if told := contextOf(t, ix, Request{Query: request}).Text; (told != "") != want {
			t.Errorf("%q is answered with %q", request, told)
		}
	}
	if told := contextOf(t, ix, Request{Query: "why is the courier webhook retried", Session: "codex/a"}).Text; told != "" {
		t.Errorf("a session is told its own words: %q", told)
	}
	if r := shows(t, ix, "courier invoices overdue", "courier")[0]; r.Zone != Grey {
		t.Errorf("a weak answer is a %s", r.Zone)
	}
}
