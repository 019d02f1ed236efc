package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-knowledge/git-knowledge/internal/dev/modeltest"
)

// TestModelScripts runs the stories in testdata/model, each with a server of its own at $SERVER.
func TestModelScripts(t *testing.T) {
	params := scriptParams("testdata/model")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		server := modeltest.New()
		server.Do(func(b *modeltest.Behaviour) {
			b.Answer = func(modeltest.Call) string { return `{"knowledge": [], "findings": []}` }
		})
		env.Defer(server.Close)
		env.Values["server"] = server
		env.Setenv("SERVER", server.URL)
		env.Setenv("GIT_KNOWLEDGE_MODEL_KEY", modeltest.Key)
		env.Setenv("TMPDIR", env.WorkDir) // so that `idle` waits for a model's program too
		return setup(env)
	}
	params.Cmds["model"] = cmdModel
	testscript.Run(t, params)
}

// cmdModel directs the server:
//
//	model use PROVIDER       set the repository to use it
//	model answer FILE [TEXT] answer so, if the request holds TEXT. {{words}} is the id of the listed finding with those words.
//	model fault FAULT        for every call; see [modeltest.Behaviour]
//	model once FAULT...      for the next calls
//	model context TOKENS
//	model calls [N]          print the requests since the last time, of which there must be N
//	model embedded           print the texts embedded since the last time
func cmdModel(ts *testscript.TestScript, _ bool, args []string) {
	server := ts.Value("server").(*modeltest.Server)
	if args[0] == "use" {
		for key, value := range map[string]string{"provider": args[1], "name": "tiny", "url": server.URL + "/v1"} {
			ts.Check(ts.Exec("git", "config", "knowledge.model."+key, value))
		}
		return
	}
	server.Do(func(b *modeltest.Behaviour) {
		switch args[0] {
		case "answer":
			b.Answer = answerIf(strings.Join(args[2:], " "), ts.ReadFile(args[1]), b.Answer)
		case "fault":
			b.Fault = args[1]
		case "once":
			b.Faults = args[1:]
		case "context":
			b.Context, _ = strconv.Atoi(args[1])
		case "calls":
			for _, call := range b.Calls {
				_, _ = fmt.Fprintf(ts.Stdout(), "%s\n%s\n", call.System, call.User)
			}
			if _, _ = fmt.Fprintf(ts.Stdout(), "%d calls\n", len(b.Calls)); len(args) > 1 && args[1] != strconv.Itoa(len(b.Calls)) {
				ts.Fatalf("got %d calls", len(b.Calls))
			}
			b.Calls = nil
		case "embedded":
			_, _ = fmt.Fprintln(ts.Stdout(), strings.Join(b.Embedded, "\n"))
			b.Embedded = nil
		default:
			ts.Fatalf("unknown: model %s", args[0])
		}
	})
}

func answerIf(cue, answer string, otherwise func(modeltest.Call) string) func(modeltest.Call) string {
	return func(call modeltest.Call) string {
		if !strings.Contains(call.User, cue) {
			return otherwise(call)
		}
		lines := strings.Split(call.User, "\n")
		return regexp.MustCompile(`\{\{[^{}]+\}\}`).ReplaceAllStringFunc(answer, func(words string) string {
			i := slices.IndexFunc(lines, func(line string) bool {
				return strings.HasPrefix(line, "[") && strings.Contains(line, strings.Trim(words, "{}"))
			})
			if i < 0 {
				return ""
			}
			return lines[i][1:9]
		})
	}
}
