package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// callVariable is set for a program that we run as the model.
const callVariable = "GIT_KNOWLEDGE_MODEL_CALL"

// InCall reports whether this process descends from one of our own model calls.
func InCall() bool { return os.Getenv(callVariable) != "" }

// capped stops a program that prints without end.
type capped struct {
	data bytes.Buffer
	full context.CancelCauseFunc
}

var errFlood = fmt.Errorf("%w: it is over 8 MB", ErrInvalid)

func (c *capped) Write(p []byte) (int, error) {
	if c.data.Len() > 8<<20 {
		c.full(errFlood)
		return 0, errFlood
	}
	return c.data.Write(p)
}

// runInEmptyDir runs a program and returns what it printed. When it ends, or
// ctx does, the processes that it started are killed too.
func runInEmptyDir(ctx context.Context, input string, argv []string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "git-knowledge-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout, stderr := &capped{full: cancel}, &capped{full: cancel}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = append(withoutRepository(), callVariable+"=1", "PWD="+dir)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	cmd.WaitDelay = time.Second
	err = runAsGroup(cmd)
	switch {
	case errors.Is(context.Cause(ctx), errFlood):
		return nil, errFlood
	case errors.Is(err, exec.ErrNotFound):
		return nil, hint.With(err, "install %s, or add it to the PATH with which you run git", argv[0])
	case err == nil || errors.Is(err, exec.ErrWaitDelay): // it ended well, but left a child holding its output
		return stdout.data.Bytes(), nil
	}
	said := strings.TrimSpace(stderr.data.String())
	if overflows(said) {
		return nil, fmt.Errorf("%w: %s", ErrOverflow, brief(said))
	}
	lines := strings.Split(said, "\n")
	return stdout.data.Bytes(), hint.With(fmt.Errorf("the model's program failed: %s (%w)", brief(strings.Join(lines[max(0, len(lines)-6):], "\n")), err),
		"check that it works by hand, in an empty folder, and that it is up to date")
}

// withoutRepository returns our environment without the variables by which git
// would lead a program from its empty folder back to the user's repository.
func withoutRepository() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name)
	})
}
