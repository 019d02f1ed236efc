package main

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// blameFullDisk replaces the next step of an error that came of a full disk. The store may be nil.
func blameFullDisk(err error, store *gitstore.Store) error {
	cause := err
	if _, fromGit := errors.AsType[*exec.ExitError](err); fromGit && store != nil {
		cause = tryWriting(store.Repo().CommonDir) // git often leaves the reason out
	}
	if errors.Is(cause, syscall.ENOSPC) || errors.Is(cause, syscall.EDQUOT) {
		return hint.With(err, "the disk is full; make room, and run this again")
	}
	return err
}

func tryWriting(dir string) error {
	const size = 256 << 10
	file, err := os.CreateTemp(dir, "knowledge-room-")
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, rand.Reader, size) // which no file system can compress
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
