package main

import (
	"github.com/alecthomas/kong"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

func (c *completionCmd) Run(parsed *kong.Context, out *printer) error {
	return writeManual(out.stdout, c.Shell, parsed.Model)
}
