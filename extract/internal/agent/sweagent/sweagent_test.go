package sweagent_test

import (
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func TestActions(t *testing.T) {
	run := func(exit string, pairs ...string) []*transcript.Session {
		var steps []string
		for i := 0; i < len(pairs); i += 2 {
			steps = append(steps, `{"action":`+readtest.Quote(pairs[i])+`,"observation":`+readtest.Quote(pairs[i+1])+`,"state":{"working_dir":"/testbed"}}`)
		}
		return readtest.Read(t, `{
			"trajectory":[`+strings.Join(steps, ",")+`],"info":{"exit_status":"`+exit+`"},"history":[
			{"role":"user","content":[{"type":"text","text":"<uploaded_files>KB-NOTE<pr_description>\nFix it.\n</pr_description>KB-NOTE"}]}],
			"replay_config":"{\"agent\":{\"model\":{\"name\":\"m1\"}}}"}`)
	}
	sessions := run("submitted (exit_cost)",
		"open a.py", "[File: a.py (1 lines total)]",
		"open b.py", "File b.py not found",
		"edit 1:1\nit's\nend_of_edit", "Your proposed edit has introduced new syntax error(s).",
		"edit 'x' 'y'", "Text replaced. Please review the changes",
		"str_replace_editor view /testbed/c.py", "Here's the result of running `cat -n`",
		"str_replace_editor str_replace /testbed/c.py --old_str 'a\nb' --new_str 'c'", "The file /testbed/c.py has been edited.",
		"search_dir x nowhere", "Directory nowhere not found",
		"sleep 999", "EXECUTION TIMED OUT",
		"pytest", "1 passed")
	s := sessions[0]
	readtest.Expect(t, sessions, "# "+s.ID+`
		> Fix it.
		read a.py
		read b.py !0
		edit a.py !0
		edit a.py
		read c.py
		edit c.py
		search_dir !0
		$ sleep 999 refused
		$ pytest ?
		^C`)
	readtest.Equal(t, s.Model+" "+s.Events[6].Old+" "+s.Events[6].New, "m1 a\nb c")
	readtest.Equal(t, run("", "open a.py", "[File: a.py]")[0].ID, s.ID)
	readtest.Equal(t, run("", "ls", "")[0].ID != s.ID, true)
}
