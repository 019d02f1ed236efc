// Command git-knowledge mines coding agents' transcripts for what is worth
// knowing about a repository, keeps it on a git ref, and searches it.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type globals struct {
	JSON bool `help:"Print JSON."`
}

// cli lists the commands in the order of the help. A dozen are daily, and lead it.
type cli struct {
	globals

	Init   initCmd   `cmd:"" group:"Set up" daily:"" help:"Install the hooks that mine at each commit, and wire up agents."`
	Status statusCmd `cmd:"" group:"Set up" daily:"" help:"Show the hooks, the logs in view and the last run."`

	Search searchCmd `cmd:"" group:"Look something up" daily:"" help:"Search findings and past work."`
	Why    whyCmd    `cmd:"" group:"Look something up" daily:"" help:"Show what was asked, and the reason given, behind some code."`
	List   listCmd   `cmd:"" group:"Look something up" daily:"" help:"List the findings, or the sessions."`
	Show   showCmd   `cmd:"" group:"Look something up" daily:"" help:"Show a finding with its evidence, a session, or a commit's sessions."`
	Stats  statsCmd  `cmd:"" group:"Look something up" daily:"" help:"Show what repeated failures cost, and what agents were told."`

	Mine   mineCmd   `cmd:"" group:"Learn and correct" daily:"" help:"Mine this repository's sessions, or the given logs."`
	Add    addCmd    `cmd:"" group:"Learn and correct" daily:"" help:"Store a finding in your own words."`
	Review reviewCmd `cmd:"" group:"Learn and correct" daily:"" help:"Go through the unshared findings: keep, edit or reject each."`
	Forget forgetCmd `cmd:"" group:"Learn and correct" daily:"" help:"Reject findings or sessions, so that they are never mined again."`

	Push pushCmd `cmd:"" group:"Share" daily:"" help:"Send what is unshared to the remote. For a pull request, use propose."`

	Inject injectCmd `cmd:"" group:"For agents" help:"Print a block of context for an agent: a briefing, or what bears on a task."`
	MCP    mcpCmd    `cmd:"" name:"mcp" group:"For agents" help:"Serve the findings to an agent over MCP, on standard input and output."`
	Hook   hookCmd   `cmd:"" group:"For agents" help:"Answer a hook of git's or an agent's."`

	Check   checkCmd   `cmd:"" group:"For code" help:"Test changed lines against anti-patterns and conventions."`
	Suggest suggestCmd `cmd:"" group:"For code" help:"Rank the clean-ups that the findings point to."`

	Propose proposeCmd `cmd:"" group:"For a team" help:"Put what is unshared up for review in a pull request."`
	Pull    pullCmd    `cmd:"" group:"For a team" help:"Fetch the team's knowledge and merge it."`
	Diff    diffCmd    `cmd:"" group:"For a team" help:"Show what is unshared, or how two commits differ."`
	Log     logCmd     `cmd:"" group:"For a team" help:"Show the history of the knowledge, or of one finding."`
	Trust   trustCmd   `cmd:"" group:"For a team" help:"Show what stands behind the findings, or limit agents to what a person has kept."`
	Edit    editCmd    `cmd:"" group:"For a team" help:"Correct a finding in git's editor."`

	Import  importCmd  `cmd:"" group:"In and out" help:"Store the findings in a JSON file, or the bullets of a Markdown file."`
	Export  exportCmd  `cmd:"" group:"In and out" help:"Print the findings, or keep a block of them in AGENTS.md."`
	Extract extractCmd `cmd:"" group:"In and out" help:"Describe sessions. Nothing is stored."`

	Fsck       fsckCmd       `cmd:"" group:"Upkeep" help:"Check the stored files, or a proposal, for faults and secrets."`
	Verify     verifyCmd     `cmd:"" group:"Upkeep" help:"Measure search by replaying sessions. Nothing is stored."`
	Reindex    reindexCmd    `cmd:"" group:"Upkeep" help:"Rebuild the search index."`
	Uninstall  uninstallCmd  `cmd:"" group:"Upkeep" help:"Remove git's and the agents' hooks. The findings stay."`
	Completion completionCmd `cmd:"" group:"Upkeep" help:"Print the completion script for a shell."`
	Version    versionCmd    `cmd:"" group:"Upkeep" help:"Print the version."`
}

func main() {
	tuneCollector()
	os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// Exit codes.
const (
	exitOK = iota
	exitError
	exitUsage
)

// errFault means that a check found fault and has already said so.
var errFault = errors.New("a check found fault")

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var root cli
	out := newPrinter(stdin, stdout, stderr)
	helped := false
	args = normalizeArgs(args)
	grammar, options := root.narrowedTo(args[0])
	parsed, err := kong.Must(grammar, append(options, kong.Name("git knowledge"), kong.Writers(stdout, stderr), kong.Exit(func(int) { helped = true }),
		kong.Description("Remember what coding agents learn about this repository."), kong.Help(printHelp), kong.ConfigureHelp(kong.HelpOptions{Compact: true}))...).Parse(args)
	switch {
	case helped || err != nil && args[0] == "hook": // a hook must never stand in git's or an agent's way
		return exitOK
	case err != nil:
		out.fail(hint.With(err, "%s", usageHint(args[0], err)))
		return exitUsage
	}
	out.json = root.JSON
	command := parsed.Selected().Name
	if command != "hook" && command != "mcp" { // their silence is no delay
		out.keepPulse(stdout)
	}
	var store *gitstore.Store
	parsed.BindTo(ctx, (*context.Context)(nil))
	var openErr error
	err = errors.Join(parsed.BindSingletonProvider(func() (*gitstore.Store, error) {
		store, openErr = gitstore.Open(ctx, ".")
		if openErr == nil {
			mendHooks(ctx, store.Repo(), command)
		}
		return store, openErr
	}), parsed.Run(out))
	if openErr != nil {
		err = openErr // without kong's account of its bindings
	}
	if store != nil {
		store.Close()
		out.standInForHooks(ctx, store.Repo(), command)
	}
	out.stopPulse()
	err = errors.Join(err, out.flush())
	if err == nil {
		return exitOK
	}
	if !errors.Is(err, errFault) {
		out.fail(blameFullDisk(git.BlameVersion(ctx, err), store))
	}
	return exitError
}

// narrowedTo returns the grammar of one command, if that is one. Building them
// all would add a third to the start of every command and hook.
func (c *cli) narrowedTo(command string) (grammar any, options []kong.Option) {
	field, ok := reflect.TypeFor[cli]().FieldByNameFunc(func(name string) bool { return strings.ToLower(name) == command })
	if _, isCommand := field.Tag.Lookup("cmd"); !ok || !isCommand || command == "completion" {
		return c, nil
	}
	value := reflect.ValueOf(c).Elem().FieldByIndex(field.Index).Addr().Interface()
	return &c.globals, []kong.Option{kong.DynamicCommand(command, field.Tag.Get("help"), field.Tag.Get("group"), value)}
}

// normalizeArgs turns no command, or "help", into a request for help, and keeps
// pasted text that starts with a dash from being read as a flag.
func normalizeArgs(args []string) []string {
	switch {
	case len(args) == 0:
		return []string{"--help"}
	case args[0] == "help":
		return append(slices.Clone(args[1:]), "--help")
	case args[0] == "--version":
		return append([]string{"version"}, args[1:]...)
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "-") && strings.ContainsAny(name, " \n") {
			args[i] = " " + arg
		}
	}
	return args
}

func usageHint(command string, err error) string {
	if next := hint.Of(err); next != "" {
		return next
	}
	takesText := command == "search" || command == "add" || command == "inject"
	if takesText && strings.Contains(err.Error(), "unknown flag") {
		return fmt.Sprintf("put -- before text that starts with a dash; `git knowledge %s -h` lists the flags", command)
	}
	return "`git knowledge -h` lists the commands, and `git knowledge COMMAND -h` their flags"
}

// fail prints an error and the next step.
func (p *printer) fail(err error) {
	p.note("git-knowledge: error: %s", text.Plain(err.Error()))
	if next := hint.Of(err); next != "" {
		p.note("git-knowledge: hint: %s", text.Plain(next))
	}
}
