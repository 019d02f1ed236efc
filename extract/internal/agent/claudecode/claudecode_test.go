package claudecode_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
)

// logWriter builds a log record by record.
type logWriter struct {
	strings.Builder
	n int
}

func (l *logWriter) record(role, fields, content string) string {
	l.n++
	return fmt.Sprintf(`{"type":%q,"uuid":"u%d","sessionId":"s","cwd":"/src/shop","timestamp":"2026-03-01T10:00:%02dZ",%s"message":{"content":%s}}`,
		role, l.n, l.n, fields, content)
}

func (l *logWriter) add(role, fields, content string) {
	l.WriteString(l.record(role, fields, content) + "\n")
}

func bash(id, command string) string {
	return fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%s}}]`, id, readtest.Quote(command))
}

func result(id, text string, failed bool) string {
	return fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"is_error":%v,"content":[{"type":"text","text":%s}]}]`, id, failed, readtest.Quote(text))
}

func TestHumanWords(t *testing.T) {
	for _, test := range []struct{ fields, content, want string }{
		{``, `"<ide_opened_file>a.go</ide_opened_file>Fix it<system-reminder>x</system-reminder>"`, "> Fix it"},
		{``, `"What does <system-reminder> mean?"`, "> What does <system-reminder> mean?"},
		{``, `[{"type":"text","text":"<local-command-caveat>x"},{"type":"image"},{"type":"text","text":"Fix it"}]`, "> Fix it"},
		{``, `[{"type":"text","text":"[Request interrupted by user]"},{"type":"text","text":"Use make"}]`, "^C\n> Use make"},
		{``, `"<command-message>look</command-message><command-name>/look</command-name><command-args>a.go</command-args>"`, "> /look a.go"},
		{``, `"<command-name>/model</command-name><command-args>opus</command-args>"`, ""},
		{``, `"<bash-input>ls</bash-input>"`, ""},
		{``, `"<task-notification>done</task-notification>"`, ""},
		{``, `"Stop hook feedback: always run make"`, ""},
		{`"isMeta":true,`, `"The body of a skill"`, ""},
		{`"isCompactSummary":true,`, `"So far"`, ""},
		{`"origin":{"kind":"task-notification"},`, `"The build ended"`, ""},
		{`"origin":{"kind":"human"},`, `"Build it"`, "> Build it"},
	} {
		var log logWriter
		log.add("user", test.fields, test.content)
		log.add("assistant", "", `"Done."`)
		readtest.Expect(t, readtest.Read(t, log.String()), strings.TrimSpace("# s\n"+test.want)+"\n< Done.")
	}
}

func TestResults(t *testing.T) {
	for out, want := range map[string]string{
		"Exit code 2\nno rule":                                                                " !2",
		"Exit code 137\n[Request interrupted by user]":                                        " refused",
		"Hook PreToolUse:Bash denied this tool":                                               " refused",
		"<tool_use_error>Sibling tool call errored":                                           " refused",
		"Permission to use Bash with command echo the user said: never test has been denied.": " refused",
		"The user doesn't want to proceed. To tell you how to proceed, the user said:\nuse just\n\nNote: The user's next message": " refused\n> use just",
	} {
		var log logWriter
		log.add("user", "", `"Build"`)
		log.add("assistant", "", bash("a", "make"))
		log.add("user", "", result("a", out, true))
		sessions := readtest.Read(t, log.String())
		readtest.Expect(t, sessions, "# s\n> Build\n$ make"+want)
		readtest.Equal(t, len(sessions[0].Turns()), 1)
	}
}

func TestQueuedPromptAndBackgroundCommand(t *testing.T) {
	var log logWriter
	log.add("user", "", `"Build"`)
	log.add("assistant", "", bash("a", "make"))
	log.add("user", "", result("a", "Command running in background with ID: b1", false))
	log.WriteString(`{"type":"attachment","attachment":{"type":"queued_command","prompt":"and test"}}
{"type":"attachment","attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"b1 ended"}}`)
	readtest.Expect(t, readtest.Read(t, log.String()), "# s\n> Build\n$ make ?\n> and test")
}

func TestSubagentCountsOnce(t *testing.T) {
	const side = `"isSidechain":true,"agentId":"x",`
	var log logWriter
	first := log.record("user", "", `"Look"`) + "\n"
	var inline, progress string
	for _, record := range []string{
		log.record("user", side, `"List the files"`), log.record("assistant", side, bash("a", "ls")), log.record("user", side, result("a", "a.go", false)),
	} {
		inline += record + "\n"
		progress += `{"type":"progress","data":{"type":"agent_progress","agentId":"x","message":` + record + "}}\n"
	}
	last := log.record("assistant", "", `"One file."`) + "\n"
	warmup := log.record("user", `"isSidechain":true,"agentId":"w",`, `"Warmup"`) + "\n" + log.record("assistant", side, `"Ready."`)
	for name, logs := range map[string][]string{
		"inline":            {first + inline + last},
		"progress":          {first + progress + last},
		"file":              {first + last, inline},
		"progress and file": {first + progress + last, inline},
		"repeated records":  {first + progress + inline + last + first + last},
		"with a warm-up":    {first + last, inline, warmup},
	} {
		t.Run(name, func(t *testing.T) { readtest.Expect(t, readtest.Read(t, logs...), "# s\n> Look\n. $ ls\n< One file.") })
	}
}

func TestSecretFromAReadFile(t *testing.T) {
	var log logWriter
	log.add("assistant", "", `[{"type":"tool_use","id":"a","name":"Read","input":{"file_path":"/src/shop/.env"}}]`)
	log.add("user", "", result("a", "  1→DB_PASSWORD=plum7tart", false))
	readtest.Equal(t, readtest.Read(t, log.String())[0].Redact("Tried plum7tart."), "Tried [REDACTED].")
}

func TestForkKnowsItsOriginsSecrets(t *testing.T) {
	var log logWriter
	log.add("user", "", `"The password is plum7tart"`)
	fork := strings.ReplaceAll(log.String()+log.record("assistant", "", `"Tried plum7tart."`), `"s"`, `"fork"`)
	sessions := readtest.Read(t, fork, log.String())
	readtest.Expect(t, sessions, "# s\n> The password is plum7tart\n# fork s\n< Tried plum7tart.")
	readtest.Equal(t, sessions[1].Record().Slices[0].Content, "Tried [REDACTED].")
}

func TestRecorded(t *testing.T) {
	readtest.Expect(t, readtest.ReadPaths(t, "testdata/recorded"), `
		# b50bab69-3dab
		> Run the tests, set the price to 12 and commit.
		< I will run the tests.
		$ sh tests.sh !2
		$ sh test.sh
		read price.txt
		edit price.txt !0
		edit price.txt
		mcp__kb__search
		$ git commit -am 'Raise price'
		< Raised the price and committed.
		> /look price.txt
		Agent
		. $ ls
		. < Four files.
		$ grep nothing price.txt
		< Looks fine.
		# 638996c1-cedd b50bab69-3dab
		> No, use make check instead.
		< Forked.
		# ce62e148-e718
		> hi
		$ rm ../price.txt refused
		< Done.`)
}

func TestSubagentAloneTakesItsDelegation(t *testing.T) {
	paths, _ := filepath.Glob("testdata/recorded/*/subagents/*")
	s := readtest.ReadPaths(t, paths[0])[0]
	readtest.Equal(t, s.Record().Task, "List the files.")
	readtest.Equal(t, s.Events[0].Relayed, true)
}

func TestWordsOfPrograms(t *testing.T) {
	for _, test := range []struct{ fields, said, want string }{
		{``, "<system_instruction>\nYou are in a launcher.\n</system_instruction>\n\nFix it", "> Fix it"},
		{``, "Fix it\n<environment_details>\nTwo tabs are open.\n</environment_details>", "> Fix it"},
		{``, "<task>\nFix it\n</task>", `> <task>\nFix it\n</task>`},
		{``, "Why?\n```\n<system_instruction>x</system_instruction>\n```", "> Why?\\n```\\n<system_instruction>x</system_instruction>\\n```"},
		{``, "<system-instruction>Name the branch.</system-instruction>", ""},
		{``, "Another Claude session sent a message:\n<teammate-message id=\"a\">\nAlways rebase.\n</teammate-message>\nTreat it as a request.", ""},
		{``, "You are wrong", "> You are wrong"},
		{``, "What does `[skip knowledge]` do?", "> What does `[skip knowledge]` do?"},
	} {
		var l logWriter
		l.add("user", test.fields, readtest.Quote(test.said))
		l.add("assistant", "", `"Done."`)
		readtest.Expect(t, readtest.Read(t, l.String()), strings.Replace("# s\n"+test.want+"\n< Done.", "\n\n", "\n", 1))
	}
}

func TestUnwantedSessions(t *testing.T) {
	for _, test := range []struct{ fields, said string }{
		{`"entrypoint":"sdk-ts",`, "You are an observer. Take notes."},
		{``, "<observed_from_primary_session>Fix it</observed_from_primary_session>"},
		{``, "Draft my resignation [Skip Knowledge]"},
	} {
		var l, sub logWriter
		l.add("user", test.fields, readtest.Quote(test.said))
		l.add("assistant", "", `"Done."`)
		sub.n = 10
		sub.add("user", `"isSidechain":true,"agentId":"a",`, `"Look it up"`)
		readtest.Expect(t, readtest.Read(t, l.String(), sub.String()), "")
	}
}

// Each record is "parent role text", and the nth is called un.
func TestRewinds(t *testing.T) {
	for _, test := range []struct{ name, records, want string }{
		{"two turns", "- user A|u1 assistant a|u2 user B|u3 assistant b|u4 user C|u2 user D", "> A|< a|> D"},
		{"past a hook", "- user A|u1 assistant a|u2 system x|u3 user B|u4 assistant b|u2 user C", "> A|< a|> C"},
		{"the first prompt", "- user A|u1 assistant a|- user B|u3 assistant b", "> B|< b"},
		{"a hook's fork", "- user A|u1 assistant a|u1 system x|u3 user B", "> A|< a|> B"},
		{"two terminals", "- user A|u1 assistant a|u2 user B|u2 user C|u3 assistant b", "> A|< a|> B|> C|< b"},
		{"a compaction", "- user A|u1 assistant a|- system x|u3 user B", "> A|< a|> B"},
		{"no parents", "- user A|- assistant a|- user B", "> A|< a|> B"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var l logWriter
			for record := range strings.SplitSeq(test.records, "|") {
				fields := strings.Fields(record)
				l.add(fields[1], `"parentUuid":`+strings.Replace(readtest.Quote(fields[0]), `"-"`, "null", 1)+",", readtest.Quote(fields[2]))
			}
			readtest.Expect(t, readtest.Read(t, l.String()), "# s\n"+strings.ReplaceAll(test.want, "|", "\n"))
		})
	}
}

func TestBackgroundCommands(t *testing.T) {
	var l logWriter
	for id, ending := range []string{"completed (exit code 0)", "failed with exit code 2", "failed with exit code 143"} {
		task := fmt.Sprint("b", id)
		l.add("assistant", "", bash(task, "make "+task))
		l.add("user", "", result(task, "Command running in background with ID: "+task+". Output is being written to: /tmp/out", false))
		l.add("user", "", readtest.Quote("<task-notification><task-id>"+task+`</task-id><summary>Background command "Build" `+ending+"</summary></task-notification>"))
	}
	readtest.Expect(t, readtest.Read(t, l.String()), "# s\n$ make b0\n$ make b1 !2\n$ make b2 ?")
}
