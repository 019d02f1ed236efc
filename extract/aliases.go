package extract

import (
	"context"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/git"
)

// OpenProject is [ProjectOf] for the repository that holds dir.
func OpenProject(ctx context.Context, dir string) (*Project, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return ProjectOf(ctx, repo), nil
}

// The old names of what has moved, until their callers are rewritten.
type (
	Session     = transcript.Session
	Event       = transcript.Event
	Turn        = transcript.Turn
	Kind        = transcript.Kind
	Status      = transcript.Status
	Description = transcript.Description
	Meta        = transcript.Meta
	Fact        = transcript.Fact
	Relation    = transcript.Relation
	File        = logfile.File
	Log         = logfile.Log
)

const (
	Prompt    = transcript.Prompt
	Reply     = transcript.Reply
	Interrupt = transcript.Interrupt
	Shell     = transcript.Shell
	Edit      = transcript.Edit
	View      = transcript.View
	Tool      = transcript.Tool
	Unknown   = transcript.Unknown
	OK        = transcript.OK
	Failed    = transcript.Failed
	Refused   = transcript.Refused
)

var ErrNoMessages = logfile.ErrNoMessages
