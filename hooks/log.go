package hooks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// LogFailure logs an error that a hook cannot show, in the checkout that holds
// dir. It starts no git, which may be what failed, and returns when ctx ends
// even if the disk hangs. A repository without local state gets no log, since
// Hermes calls us in all of them.
func LogFailure(ctx context.Context, dir, hook string, failure error) {
	logged := make(chan error, 1) // the log's own failure has nowhere to go
	go func() {
		logged <- catch(func() error {
			dir, err := filepath.Abs(dir)
			if err != nil {
				return err
			}
			_, commonDir, found := git.Enclosing(dir)
			state := local.Of(&git.Repo{CommonDir: commonDir})
			if found && local.Exists(string(state)) {
				appendLog(state, fmt.Sprintf("error: hook %s: %v", hook, failure))
			}
			return nil
		})
	}()
	select {
	case <-logged:
	case <-ctx.Done():
	}
}

// appendLog adds a redacted line to the log, and drops the oldest.
func appendLog(state local.Dir, message string) {
	const name, mostLines = "log", 200
	line := fmt.Sprintf("%s %s\n", time.Now().UTC().Format(time.RFC3339), text.OneLine(redact.String(message)))
	// The hooks of parallel tool calls fail together. A stuck one must not hold up the rest.
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if unlock, err := state.Lock(ctx, name); err == nil {
		defer unlock()
	}
	old, _ := os.ReadFile(state.Path(name)) // there may be none yet
	lines := append(slices.Collect(strings.Lines(string(old))), line)
	_ = state.Write(name, []byte(strings.Join(lines[max(0, len(lines)-mostLines):], "")))
}
