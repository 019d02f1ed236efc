// Package kilocode finds Kilo Code's logs: a database like OpenCode's and, from before version 7, tasks like Cline's.
package kilocode

import (
	"path/filepath"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/cline"
	"github.com/git-knowledge/git-knowledge/extract/internal/agent/opencode"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

const extension = "kilocode.kilo-code"

// Agent is Kilo Code.
var Agent = agent.Agent{
	Name: "kilo-code", HomeEnv: "XDG_DATA_HOME", Home: ".local/share", OtherHomes: agent.InEditors("globalStorage/" + extension), Files: files,
	Identify: identify, NewReader: cline.NewReader, List: list, Read: opencode.Read,
}

func files(home string, _ []string) []string {
	return append(opencode.Databases(home, "kilo", "KILO_DB"), cline.Tasks(home, nil)...)
}

// Only its place tells a log from those of the agents that Kilo Code came from.
func identify(data []byte, log *logfile.Log) bool {
	return strings.Contains(log.Path, extension) && cline.IdentifyTask(data, log)
}

func list(file logfile.File, start []byte) ([]logfile.Log, error) {
	if !strings.HasPrefix(file.Stem(), "kilo") && filepath.Base(filepath.Dir(file.Path)) != "kilo" {
		return nil, nil
	}
	return opencode.List(file, start)
}
