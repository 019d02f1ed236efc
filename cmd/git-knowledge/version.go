package main

import (
	"cmp"
	"runtime/debug"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// version is set by the Makefile.
var version string

type versionCmd struct{}

func (*versionCmd) Run(out *printer) error {
	result := struct {
		Version string `json:"version"`
		Format  int    `json:"format"`
	}{version, format.Version}
	if info, ok := debug.ReadBuildInfo(); ok {
		result.Version = cmp.Or(version, info.Main.Version)
	}
	return out.result(result, func() { out.line("git-knowledge %s (format %d)", result.Version, result.Format) })
}
