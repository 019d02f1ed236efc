package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

type editCmd struct {
	ID string `arg:"" help:"A finding's id, or a unique prefix of one."`
}

func (c *editCmd) Run(ctx context.Context, store *gitstore.Store, out *printer) error {
	if err := out.mayShow(store, nil); err != nil { // an edit counts as a person's
		return err
	}
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return err
	}
	id, err := catalog.Resolve(c.ID)
	subject := findingToEdit(ctx, store, id)
	if err != nil {
		note, err := index.Show(ctx, store, c.ID)
		if err != nil {
			return err
		}
		id, subject = note.ID, noteToEdit(ctx, store, note.ID)
	}
	before, after, err := editFinding(ctx, store, subject, out)
	if err != nil {
		return err
	}
	f, err := index.Show(ctx, store, string(id))
	if err != nil {
		return err
	}
	result := struct {
		*index.Finding
		Edited bool `json:"edited"`
	}{f, !bytes.Equal(before, after)}
	return out.result(result, func() {
		out.line("%s %.8s: %s", map[bool]string{true: "Edited", false: "Left as it was"}[result.Edited], id, safe(f.Content))
	})
}

// complaint starts the lines that tell a person what was wrong with their edit.
const complaint = "#! "

// An editable is a finding as a file, wherever it is stored.
type editable struct {
	id     format.ID
	drafts local.Dir
	resume string // how to go on from a draft, if not with `edit`
	read   func() ([]byte, error)
	write  func(before, after []byte) error
}

func findingToEdit(ctx context.Context, store *gitstore.Store, id format.ID) editable {
	return editable{
		id: id, drafts: local.Of(store.Repo()),
		read:  func() ([]byte, error) { return findingFile(ctx, store, id) },
		write: func(before, after []byte) error { return store.Edit(ctx, id, before, after) },
	}
}

// editFinding lets a person edit a finding until it is valid, and returns its
// file as it was and as it is. A draft that was not stored waits for the next time.
func editFinding(ctx context.Context, store *gitstore.Store, subject editable, out *printer) (before, after []byte, err error) {
	if before, err = subject.read(); err != nil {
		return nil, nil, err
	}
	id, dir := subject.id, subject.drafts
	name := "edit-" + string(id) + ".yaml"
	keep := func(err error) error {
		return hint.With(err, "your text is kept in %s; %s goes on from it", dir.Path(name), cmp.Or(subject.resume, fmt.Sprintf("`git knowledge edit %.8s`", id)))
	}
	shown, err := os.ReadFile(dir.Path(name))
	if err == nil {
		out.note("Going on from your earlier draft. Empty the file to give it up.")
	} else {
		shown = before
	}
	for refused := []byte(nil); ; {
		if err := dir.Write(name, shown); err != nil {
			return nil, nil, err
		}
		editErr := runEditor(ctx, store, dir.Path(name), out)
		typed, err := os.ReadFile(dir.Path(name))
		for bytes.HasPrefix(typed, []byte(complaint)) {
			_, typed, _ = bytes.Cut(typed, []byte("\n"))
		}
		if len(bytes.TrimSpace(typed)) == 0 || bytes.Equal(typed, before) {
			_ = os.Remove(dir.Path(name)) // it holds nothing of theirs
			return before, before, editErr
		}
		err = errors.Join(editErr, err)
		if err == nil {
			err = subject.write(before, typed)
		}
		if err == nil {
			after, err = subject.read()
			return before, after, errors.Join(err, os.Remove(dir.Path(name)))
		}
		invalid, ok := errors.AsType[*gitstore.InvalidError](err)
		if !ok || bytes.Equal(typed, refused) {
			return nil, nil, keep(err)
		}
		const added = 2 // lines above their text
		shown = fmt.Appendf(nil, "%sNot stored. Line %d: %s\n%[1]sMend it and save. To stop, quit without a change; to give it up, empty the file.\n%[4]s",
			complaint, invalid.Line+added, safe(invalid.Message), typed)
		refused = typed
	}
}

func findingFile(ctx context.Context, store *gitstore.Store, id format.ID) ([]byte, error) {
	catalog, err := store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	_, data, err := catalog.File(id)
	return data, err
}

// runEditor opens a file as git would, through the shell.
func runEditor(ctx context.Context, store *gitstore.Store, path string, out *printer) error {
	editor, err := store.Repo().Run(ctx, "var", "GIT_EDITOR")
	if err != nil || strings.TrimSpace(editor) == "" {
		return hint.With(errors.New("git has no editor to use here"), "set one with `git config --global core.editor nano`, or set EDITOR")
	}
	_ = out.flush() // a write error shows again at the end
	out.stopPulse()
	cmd := exec.CommandContext(ctx, "sh", "-c", editor+` "$@"`, editor, path)
	cmd.Stdout, cmd.Stderr = out.stderr, out.stderr
	if out.interactive { // or it might take what is meant for us
		cmd.Stdin = out.stdin
	}
	if err := cmd.Run(); err != nil {
		return hint.With(fmt.Errorf("run the editor %q: %w", editor, err), "check `git var GIT_EDITOR`")
	}
	return nil
}
