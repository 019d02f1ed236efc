package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks/agent/internal/jsonedit"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout"`
}

type handlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// A hook's flag says where it is installed. One in a project's file has none.
const (
	// ifWired is in an agent's home. It keeps us silent in the repositories that did not ask for the agent.
	ifWired = "--if-wired"
	// fromPackage is in the plugin or extension that we ship.
	fromPackage = "--packaged"
)

// agentCommand returns a command that succeeds even if the binary is gone or
// crashes with status 2, which would block the user's prompt. Without a binary,
// or on Windows, it is one that sh, fish, PowerShell and cmd all read.
func agentCommand(binary string, a *agent, event, flag string) string {
	hook := strings.TrimRight(" hook "+a.name+" "+event+" "+flag, " ")
	if binary == "" || runtime.GOOS == "windows" {
		return "git knowledge" + hook + " ; exit 0"
	}
	return shell.Quote(binary) + hook + " 2>/dev/null || git-knowledge" + hook + " 2>/dev/null; exit 0"
}

// commandOf returns the command of a handler that is ours, and otherwise "".
func commandOf(node *jsonedit.Node, a *agent) (command string) {
	if !node.Get("command").Decode(&command) || !strings.Contains(command, "knowledge hook "+a.name+" ") {
		return ""
	}
	return command
}

// commandIn returns the first command of ours in an event's list, or "".
func commandIn(list *jsonedit.Node, a *agent) string {
	for _, entry := range list.Children() {
		if command := cmp.Or(commandOf(entry, a), commandIn(entry.Get("hooks"), a)); command != "" {
			return command
		}
	}
	return ""
}

func calls(list *jsonedit.Node, a *agent) bool { return commandIn(list, a) != "" }

// prune removes our handlers, but for those that keep picks, and the groups and
// lists that this empties. It reports whether no hook is left.
func prune(byEvent *jsonedit.Node, a *agent, keep func(event, command string) bool) bool {
	return byEvent.Remove(func(event string, list *jsonedit.Node) bool {
		unwanted := func(_ string, node *jsonedit.Node) bool {
			command := commandOf(node, a)
			return command != "" && !keep(event, command)
		}
		return list.Remove(func(_ string, entry *jsonedit.Node) bool {
			return unwanted("", entry) || entry.Get("hooks").Remove(unwanted)
		})
	})
}

// dropFormer removes our handlers from an event's list where they have the pattern of an earlier release.
func dropFormer(list *jsonedit.Node, a *agent, event agentEvent) {
	isOurs := func(_ string, node *jsonedit.Node) bool { return commandOf(node, a) != "" }
	list.Remove(func(_ string, entry *jsonedit.Node) bool {
		var tools string
		entry.Get("matcher").Decode(&tools)
		return formerTools[tools] && tools != event.tools && (isOurs("", entry) || entry.Get("hooks").Remove(isOurs))
	})
}

// merge adds our handlers after the user's, since Codex trusts each by its
// position. One that is there already keeps any change the user made to it.
func (s settings) merge(old []byte, a *agent, binary, flag string, reflects bool) ([]byte, error) {
	document, err := parseOrStart(old)
	if err != nil {
		return nil, err
	}
	if s.flat {
		if _, err := member(document.Root(), "version", 1); err != nil {
			return nil, err
		}
	}
	byEvent, err := member(document.Root(), "hooks", struct{}{})
	if err != nil || !byEvent.IsObject() {
		return nil, fmt.Errorf("%q is not an object", "hooks")
	}
	// The user's file also serves other repositories, where the agent may reflect.
	events := a.asked(reflects || flag == ifWired && calls(byEvent.Get(a.turnEnd), a))
	command := func(event string) string { return agentCommand(binary, a, event, flag) }
	prune(byEvent, a, func(name, old string) bool {
		return old == command(name) && slices.ContainsFunc(events, func(e agentEvent) bool { return e.name == name })
	})
	for _, event := range events {
		list, err := member(byEvent, event.name, []handler{})
		if err != nil || !list.IsArray() {
			return nil, fmt.Errorf("%q is not a list", event.name)
		}
		dropFormer(list, a, event)
		if calls(list, a) {
			continue
		}
		entry := handler{Type: "command", Command: command(event.name), Timeout: s.timeout}
		if s.flat {
			entry.Matcher = event.tools
			_, err = list.Add("", entry)
		} else {
			_, err = list.Add("", handlerGroup{event.tools, []handler{entry}})
		}
		if err != nil {
			return nil, err
		}
	}
	return document.Bytes(), nil
}

// parseOrStart takes a file that is missing or blank for an empty object.
func parseOrStart(old []byte) (*jsonedit.Document, error) {
	if len(bytes.TrimSpace(bytes.TrimPrefix(old, []byte("\ufeff")))) == 0 {
		old = []byte("{}\n")
	}
	return jsonedit.Parse(old)
}

// member returns a member of an object, after adding it if it is missing.
func member(object *jsonedit.Node, name string, blank any) (*jsonedit.Node, error) {
	if node := object.Get(name); node != nil {
		return node, nil
	}
	return object.Add(name, blank)
}

// unmerge takes our handlers out, and reports whether nothing else is left.
func (s settings) unmerge(old []byte, a *agent) (data []byte, emptied bool, err error) {
	if !mentionsUs(old) {
		return old, false, nil
	}
	document, err := jsonedit.Parse(old)
	if err != nil {
		return nil, false, err
	}
	root := document.Root()
	emptied = prune(root.Get("hooks"), a, func(_, _ string) bool { return false })
	// A flat file is not valid without its version and its hooks.
	if s.flat {
		emptied = emptied && len(root.Children()) == 2
	} else if emptied {
		emptied = root.Remove(func(name string, _ *jsonedit.Node) bool { return name == "hooks" })
	}
	return document.Bytes(), emptied, nil
}

func mentionsUs(data []byte) bool { return bytes.Contains(data, []byte("knowledge hook ")) }
