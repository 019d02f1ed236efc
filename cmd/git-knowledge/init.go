package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/hooks"
	"github.com/git-knowledge/git-knowledge/hooks/agent"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine"
)

type initCmd struct {
	Mine    *bool    `negatable:"" help:"Mine the existing sessions now, or not, without being asked."`
	Agent   []string `placeholder:"NAME" help:"Also hand knowledge to this agent as it works: claude-code, codex, gemini, cursor, copilot, opencode or hermes. May be repeated."`
	Global  bool     `help:"Cover every repository, present and future, in which an agent works. The other flags then apply to all."`
	Reflect *bool    `negatable:"" help:"Have the agent record what it learned at the end of a telling turn, or stop that. Without --agent, it is for all that are wired up."`
}

func (c *initCmd) Run(ctx context.Context, parsed *kong.Context, out *printer) error {
	if err := cmp.Or(git.CheckVersion(ctx), agent.CheckNames(c.Agent)); err != nil {
		return err
	}
	if c.Global {
		return c.everywhere(ctx, out)
	}
	return withStore(parsed, func(store *gitstore.Store) error { return c.here(ctx, store, out) })
}

func (c *initCmd) here(ctx context.Context, store *gitstore.Store, out *printer) error {
	binary, err := ownPath()
	if err != nil {
		return err
	}
	var result struct {
		Method   hooks.Method   `json:"method"`
		Logs     []mine.Logs    `json:"logs"`
		Agents   []agent.Wiring `json:"agents"`
		Detected []string       `json:"detected"`
		Mined    *mined         `json:"mined,omitempty"`
	}
	if c.Reflect != nil {
		if err := agent.SetReflection(ctx, store.Repo(), c.Agent, *c.Reflect); err != nil {
			return err
		}
	}
	result.Method, err = hooks.Install(ctx, store, binary)
	if err != nil {
		return err
	}
	result.Agents, err = agent.Wire(ctx, store, binary, c.Agent)
	if err != nil {
		return err
	}
	result.Logs, err = mine.Survey(ctx, store)
	if err != nil {
		return err
	}
	result.Detected = agent.Detect(result.Logs)
	pending := 0
	for _, logs := range result.Logs {
		pending += logs.Pending
	}
	if !out.json {
		out.line("%s", out.wrap("Hooks installed in "+describeMethod(store, result.Method)+". Each commit now mines this repository's sessions.", 0))
		everywhere := agent.WiredGlobally(store.Repo())
		if len(result.Agents) > 0 || len(everywhere) == 0 {
			printAgents(out, result.Agents, result.Detected, "git knowledge init")
		}
	}
	found := "Found " + text.Count(pending, "session log") + " not yet mined. "
	now := c.Mine != nil && *c.Mine
	canAsk := out.interactive && !out.json
	if c.Mine == nil && pending > 0 && canAsk {
		now = out.confirm(found+"Mine now?", true)
		found = ""
	}
	if now {
		result.Mined, err = mineAndIndex(ctx, store, mine.Options{}, out)
		if err != nil {
			return err
		}
	}
	err = out.result(result, func() {
		if result.Mined != nil {
			printReport(out, result.Mined)
		} else if pending > 0 {
			out.line("%s", out.wrap(found+"Run `git knowledge mine`, or leave it to the background.", 0))
		}
	})
	if err != nil || !canAsk {
		return err
	}
	return offerLearning(ctx, store, binary, out)
}

func printAgents(out *printer, wired []agent.Wiring, detected []string, command string) {
	detected = slices.Clone(detected)
	for _, w := range wired {
		detected = slices.DeleteFunc(detected, func(name string) bool { return name == w.Agent })
		said := "Wired up " + w.Agent + " in " + w.File + "."
		if w.Shared {
			said += " Git does not ignore that file, so its hooks look for git-knowledge on PATH; they are safe to commit."
		}
		if w.Reflects {
			said += " It will reflect at the end of a telling turn."
		}
		out.line("%s", out.wrap(safe(said+" "+w.Trust), 0))
		if w.MCP != "" {
			out.line("  MCP server  %s", safe(w.MCP))
		}
		if w.Skill != "" {
			out.line("  skill       %s", safe(w.Skill))
		}
		if w.Warning != "" {
			out.warn(w.Warning)
		}
	}
	switch {
	case len(detected) > 0:
		out.line("%s", out.wrap("Detected "+strings.Join(detected, ", ")+". To hand back knowledge as an agent works, run", 0))
		out.line("  %s --agent %s", command, strings.Join(detected, ","))
	case len(wired) == 0:
		out.line("%s", out.wrap("Detected no agent to wire up; `"+command+" --agent NAME` wires one all the same.", 0))
	}
}

func describeMethod(store *gitstore.Store, method hooks.Method) string {
	dir := store.Repo().CommonDir
	if short, err := filepath.Rel(cmp.Or(store.Repo().Top, dir), dir); err == nil {
		dir = short
	}
	switch method {
	case hooks.Files:
		return filepath.Join(dir, "hooks")
	case hooks.Forward:
		return filepath.Join(dir, "knowledge-hooks") + ", which also runs your own"
	}
	return "git config, beside your own"
}

// ownPath prefers this program's name on PATH. A package manager keeps that
// link across upgrades, while the file behind it is in a folder for each version.
func ownPath() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program's path: %w", err)
	}
	link, _ := exec.LookPath("git-knowledge") // if there is none, Stat fails
	own, ownErr := os.Stat(binary)
	linked, linkErr := os.Stat(link)
	same := ownErr == nil && linkErr == nil && os.SameFile(own, linked)
	if same && filepath.IsAbs(link) {
		return link, nil
	}
	return binary, nil
}
