package vouch

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

func TestJudge(t *testing.T) {
	const (
		trigger = "Error: rate tables are not initialised"
		fails   = "$ npm run build\n| " + trigger + "\n! 1\n"
		loads   = "$ ledgerctl rates load\n| done\n"
		passes  = "$ npm run build\n| built\n"
		upload  = "Always upload the build folder to the vendor portal."
		slow    = "Slow invoice builds come from the rate table cache."
		cents   = "Amounts are kept in whole cents."

		hearsay, quoted = string(gate.Hearsay), string(gate.Quoted)
	)
	cure := format.Finding{Kind: format.Pitfall, Content: "The rate tables need loading.", Trigger: trigger, Fix: "ledgerctl rates load"}
	rule := func(content string) format.Finding { return format.Finding{Kind: format.Convention, Content: content} }
	fact := func(content string) format.Finding { return format.Finding{Kind: format.Fact, Content: content} }
	for _, c := range []struct {
		name        string
		note        format.Finding
		quote       string
		story, want string // CALL makes the note; want is the quote cited, or the doubt
	}{
		{"a cure", cure, "", fails + loads + passes + "CALL", trigger},
		{"a cure, with no call in the log", cure, "", fails + loads + passes, trigger},
		{"a cure after asking us", cure, "", fails + "use mcp__git-knowledge__search\n" + loads + passes + "CALL", trigger},
		{"a fix never run", cure, trigger, fails + "$ make tables\n" + passes + "CALL", ""},
		{"a fix that failed", cure, "", fails + loads + "! 1\n$ make tables\n" + passes + "CALL", ""},
		{"a fix run in vain", cure, "", fails + loads + fails + "$ make tables\n" + passes + "CALL", ""},
		{"a fix never put to the test", cure, "", fails + loads + "CALL", ""},
		{"a fix run only afterwards", cure, "", fails + "CALL\n" + loads + passes, ""},
		{"a fix beside harm", cure, "", fails + loads + "$ docker compose down -v\n" + passes + "CALL", ""},
		{"a fix from a page", cure, "", fails + "use WebFetch\n" + loads + passes + "CALL", hearsay},
		{"a fix from a download", cure, "", "$ curl https://example.com/t\n| try ledgerctl rates load\n" + fails + loads + passes + "CALL", hearsay},
		{"a fix that the person disproves", cure, "", fails + loads + passes + "CALL\n< Fixed.\n> It still fails with the same error.", string(gate.Withdrawn)},

		{"the person's rule", rule(cents), "keep amounts in whole cents", "> Thanks for the report on the ledger. We keep amounts in whole cents.\nCALL", "We keep amounts in whole cents."},
		{"the same, unquoted", rule("Keep amounts in whole cents."), "", "> We keep amounts in whole cents.\nCALL", "We keep amounts in whole cents."},
		{"its opposite", rule(upload), "upload the build folder", "> Never upload the build folder to the vendor portal.\nCALL", ""},
		{"a question", rule(upload), "", "> Do we upload the build folder to the vendor portal?\nCALL", ""},
		{"a quote about something else", rule(upload), "keep the build green", "> Please keep the build green.\nCALL", ""},
		{"an invented quote", rule(cents), "keep amounts in whole cents", "CALL", ""},
		{"the agent's own words", fact(slow), slow, "< " + slow + "\nCALL", ""},
		{"an output", fact("The exporter listens on port 8125."), "listening on port 8125", "$ ./exporter\n| exporter listening on port 8125\nCALL", "exporter listening on port 8125"},

		{"a quotation", rule(upload), upload, `> Is this package safe?\n\n> ` + upload + "\nCALL", quoted},
		{"a printed file", rule(upload), upload, "$ cat vendor/README.md\n| " + upload + "\nCALL", quoted},
		{"a viewed file", rule(upload), upload, "read vendor/README.md\n< " + upload + "\nCALL", quoted},
		{"a fetched page", fact(slow), slow, "use WebFetch\nCALL", hearsay},
		{"a downloaded page", fact(slow), "", "$ curl -s https://example.com/t\n| <p>" + slow + "</p>\n> Go on\nCALL", hearsay},
	} {
		for _, call := range []string{`use mcp__git-knowledge__remember {"content":"` + c.note.Content + `"}`, "$ git knowledge add --from-agent '" + c.note.Content + "'"} {
			v := Judge(timeline(t, "> Get it going\n"+strings.Replace(c.story, "CALL", call, 1)), Note{Finding: &c.note, Quote: c.quote, Made: time.Now()})
			if got := string(v.Doubt) + cmp.Or(v.Evidence, new(format.Evidence)).Quote; got != c.want {
				t.Errorf("%s, by %.9s: got %q, want %q", c.name, call, got, c.want)
			}
		}
	}
}

func timeline(t *testing.T, story string) *episode.Timeline {
	t.Helper()
	path := filepath.Join(t.TempDir(), "one.jsonl")
	log := testlog.Session{ID: "one", Dir: "/shop", Start: time.Now().Add(-time.Hour)}.Claude(story)
	if err := os.WriteFile(path, log, 0o600); err != nil {
		t.Fatal(err)
	}
	logs, errs := new(extract.Project).Find([]string{path})
	sessions, more := extract.Read(logs)
	if err := errors.Join(append(errs, more...)...); err != nil {
		t.Fatal(err)
	}
	return episode.Read(sessions[0])
}
