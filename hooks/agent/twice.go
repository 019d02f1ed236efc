package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An agent may have our hooks in a project's file, in its home and in a plugin,
// and then runs each for the same event. Which of them it loads depends on its
// version and on what the user trusts, so none can stand back on principle. The
// first to arrive answers.

const (
	heardFile, heardVersion = "heard", 1
	// heardFor is how far apart the hooks for one event can be, if they run one after another.
	heardFor = 3 * timeout * time.Second
)

// A hearing is one hook's call for an event.
type hearing struct {
	Flag string // of the hook
	At   time.Time
}

// heardElsewhere reports whether another of our hooks has just been called for
// the same event. Where nothing can be written, repeating beats silence.
func (v *visit) heardElsewhere(ctx context.Context, state local.Dir) bool {
	in := v.in
	if in.conversation() == "" {
		return false
	}
	event := sumOf([]byte(literal([]string{v.agent.name, v.event, in.conversation(), in.Source, in.request(),
		cmp.Or(in.Tool, in.CamelTool), string(in.Input), string(in.CamelInput)})))[:16]
	ctx, cancel := context.WithTimeout(ctx, patience/4)
	defer cancel()
	unlock, err := state.Lock(ctx, heardFile)
	if err != nil {
		return false
	}
	defer unlock()
	heard := map[string]hearing{}
	if data, ok := state.LoadBytes(heardFile, heardVersion); ok {
		_ = json.Unmarshal(data, &heard) // we wrote it
	}
	maps.DeleteFunc(heard, func(_ string, h hearing) bool { return time.Since(h.At).Abs() > heardFor })
	if first, found := heard[event]; found && first.Flag != v.flag {
		return true
	}
	heard[event] = hearing{v.flag, time.Now()}
	if data, err := json.Marshal(heard); err == nil {
		_ = state.SaveBytes(heardFile, heardVersion, data)
	}
	return false
}
