package rules

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// Failure is an error that a command met, with the claims that would answer it.
type Failure struct {
	At, Line string
	Claims   []format.ID
}

// Failures returns the session's failed commands, but for those that failed on
// the state of the code or only looked for a file.
func Failures(s *transcript.Session) (list []Failure) {
	o := &observer{Timeline: episode.Read(s)}
	for _, f := range o.Failures {
		if !f.Probes() {
			list = append(list, Failure{f.At, f.Line, []format.ID{o.id(f.Key()), o.id(f.Key().Open())}})
		}
	}
	return list
}

// said returns an error message for a finding's content.
func (o *observer) said(line string) string {
	const longest = 160
	return text.Code(text.Clip(strings.Trim(diagnose.Message(o.Clean(line)), "×: "), longest))
}
