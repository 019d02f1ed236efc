package agent

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent/internal/jsonedit"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// settings wires an agent up through a JSON file in the worktree, which lists
// handlers under "hooks" by event.
type settings struct {
	file    string
	timeout int  // in the agent's unit
	flat    bool // handlers are not put in groups, and the file has a version
}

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

// agentCommand returns a command that succeeds even if the binary is gone or
// crashes with status 2, which would block the user's prompt. Without a binary
// it is one that sh, fish, PowerShell and cmd all read.
func agentCommand(binary string, a *agent, event string) string {
	hook := " hook " + a.name + " " + event
	if binary == "" {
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

// calls reports whether an event's list has a handler of ours.
func calls(list *jsonedit.Node, a *agent) bool {
	return slices.ContainsFunc(list.Children(), func(entry *jsonedit.Node) bool {
		return commandOf(entry, a) != "" || calls(entry.Get("hooks"), a)
	})
}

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

func (s settings) unreadable(err error) error {
	return hint.With(fmt.Errorf("%s: %w", s.file, err), "correct the file, which was left as it is, then run the command again")
}

func (s settings) install(ctx context.Context, repo *git.Repo, a *agent, binary string) (Wiring, error) {
	return putInWorktree(ctx, repo, s.file, func(shared bool) edit {
		if shared || runtime.GOOS == "windows" {
			binary = ""
		}
		return func(old []byte) ([]byte, error) {
			data, err := s.merge(old, a, binary)
			if err != nil {
				return nil, s.unreadable(err)
			}
			return data, nil
		}
	})
}

// merge adds our handlers after the user's, since Codex trusts each by its
// position. One that is there already keeps any change the user made to it.
func (s settings) merge(old []byte, a *agent, binary string) ([]byte, error) {
	if len(bytes.TrimSpace(old)) == 0 {
		old = []byte("{}\n")
	}
	document, err := jsonedit.Parse(old)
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
	prune(byEvent, a, func(event, command string) bool {
		return a.moment(event) != 0 && command == agentCommand(binary, a, event)
	})
	for _, event := range a.events {
		list, err := member(byEvent, event.name, []handler{})
		if err != nil || !list.IsArray() {
			return nil, fmt.Errorf("%q is not a list", event.name)
		}
		if calls(list, a) {
			continue
		}
		entry := handler{Type: "command", Command: agentCommand(binary, a, event.name), Timeout: s.timeout}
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

// member returns a member of an object, after adding it if it is missing.
func member(object *jsonedit.Node, name string, blank any) (*jsonedit.Node, error) {
	if node := object.Get(name); node != nil {
		return node, nil
	}
	return object.Add(name, blank)
}

func (s settings) remove(ctx context.Context, repo *git.Repo, a *agent) error {
	return takeFromWorktrees(ctx, repo, s.file, func(created bool) edit {
		return func(old []byte) ([]byte, error) {
			if !bytes.Contains(old, []byte("knowledge hook ")) {
				return old, nil
			}
			document, err := jsonedit.Parse(old)
			if err != nil {
				return nil, s.unreadable(err)
			}
			root := document.Root()
			emptied := prune(root.Get("hooks"), a, func(_, _ string) bool { return false })
			// A flat file is not valid without its version and its hooks.
			if s.flat {
				emptied = emptied && len(root.Children()) == 2
			} else if emptied {
				emptied = root.Remove(func(name string, _ *jsonedit.Node) bool { return name == "hooks" })
			}
			if emptied && created {
				return nil, nil
			}
			return document.Bytes(), nil
		}
	})
}

func (s settings) inspect(repo *git.Repo, a *agent) (hooks.Hook, bool) {
	hook := hooks.Hook{File: s.file}
	data, _ := os.ReadFile(filepath.Join(repo.Top, s.file)) // one that cannot be read has no hooks
	document, err := jsonedit.Parse(data)
	if err != nil {
		return hook, false
	}
	var off bool
	if document.Root().Get("disableAllHooks").Decode(&off) && off {
		hook.Todo = "remove disableAllHooks from " + s.file
	}
	byEvent := document.Root().Get("hooks")
	return hook, !slices.ContainsFunc(a.events, func(event agentEvent) bool { return !calls(byEvent.Get(event.name), a) })
}
