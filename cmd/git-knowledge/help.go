package main

import (
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// printHelp leads with the daily commands and only names the rest. The help of one command is kong's.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if ctx.Selected() != nil {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	out := newPrinter(nil, ctx.Stdout, ctx.Stderr)
	out.line("Usage: git knowledge <command> [flags]\n\n%s", ctx.Model.Help)
	const nameWidth, groupWidth = 8, 12
	var more []string
	group := ""
	for _, c := range manualEntries(ctx.Model) {
		opens := c.Group != group
		group = c.Group
		switch {
		case c.Daily && opens:
			out.line("\n%s", out.paint(bold, group))
			fallthrough
		case c.Daily:
			out.line("  %-*s%s", nameWidth, c.Name, out.wrap(c.Help, 2+nameWidth))
		case opens:
			more = append(more, fmt.Sprintf("  %-*s%s", groupWidth, group, c.Name))
		default:
			more[len(more)-1] += ", " + c.Name
		}
	}
	out.line("\n%s\n%s\n", out.paint(bold, "More commands"), strings.Join(more, "\n"))
	out.line("%s", out.wrap("`git knowledge COMMAND -h` explains one. Every command takes --json.", 0))
	return out.flush()
}
