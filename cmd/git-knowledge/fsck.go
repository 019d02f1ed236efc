package main

import (
	"context"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/share"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type fsckCmd struct {
	Revision string `arg:"" optional:"" name:"rev" help:"A proposal, or any commit of knowledge; by default, the local ref."`
	Base     string `placeholder:"REV" help:"What the proposal is to be merged into; by default, the remote's knowledge."`
}

func (c *fsckCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	checked, err := store.Check(ctx, c.Revision, c.Base)
	if err != nil {
		return err
	}
	if c.Revision == "" {
		checkArchive(archive.Of(store.Repo()), checked)
		if err := checkSharing(ctx, store, checked); err != nil {
			return err
		}
	}
	out.warnUnmerged(store)
	faults := 0
	for _, fault := range checked.Faults {
		if !fault.Warning {
			faults++
		}
	}
	err = out.result(checked, func() {
		for _, fault := range checked.Faults {
			out.line("%s", safe(fault.String()))
		}
		out.line("Checked %s: %s.", text.Count(checked.Files, "file"), text.Count(faults, "fault"))
	})
	if err == nil && faults > 0 {
		return errFault
	}
	return err
}

// checkSharing adds a fault for each conversation that a push would hold back, and a warning for each that a pull refused.
func checkSharing(ctx context.Context, store *gitstore.Store, checked *gitstore.Checked) error {
	held, err := share.Faults(ctx, store)
	for _, p := range held {
		checked.Faults = append(checked.Faults, gitstore.Fault{Path: archive.Of(store.Repo()).Path(p.Session), Line: 1, Message: "it cannot be shared: " + p.Reason})
	}
	for _, p := range share.StatusOf(ctx, store).Refused {
		checked.Faults = append(checked.Faults, gitstore.Fault{Path: store.AnnexRef(), Line: 1, Message: p.Session + " was refused: " + p.Reason, Warning: true})
	}
	return err
}

// checkArchive adds a fault for each conversation that cannot be read whole.
func checkArchive(kept archive.Archive, checked *gitstore.Checked) {
	sessions, _ := kept.Sessions() // `status` says why it cannot be listed
	for _, fault := range kept.Check(sessions) {
		checked.Faults = append(checked.Faults, gitstore.Fault{Path: fault.Path, Line: 1, Message: fault.Cause.Error() + "; " + fault.Remedy()})
	}
}
