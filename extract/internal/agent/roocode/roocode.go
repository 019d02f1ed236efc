// Package roocode finds Roo Code's tasks, which are read as Cline's are.
package roocode

import (
	"bytes"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/cline"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

const storage = "globalStorage/rooveterinaryinc.roo-cline"

// Agent is Roo Code.
var Agent = agent.Agent{
	Name: "roo-code", Home: agent.InEditor(storage), OtherHomes: agent.InEditors(storage), Files: cline.Tasks,
	Identify: identify, NewReader: cline.NewReader,
}

// identify knows a copy by the mode, which Cline does not put in tags.
func identify(data []byte, log *logfile.Log) bool {
	ours := strings.Contains(log.Path, "rooveterinaryinc.") || bytes.Contains(data, []byte("# Current Mode\\n<slug>"))
	return ours && cline.IdentifyTask(data, log)
}
