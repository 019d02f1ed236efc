package main

import (
	"github.com/alecthomas/kong"

	"github.com/git-knowledge/git-knowledge/internal/manual"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCmd) Run(parsed *kong.Context, out *printer) error {
	return manual.Write(out.stdout, c.Shell, parsed.Model)
}
