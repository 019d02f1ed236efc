package archive

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/git-knowledge/git-knowledge/internal/local"
)

// receivedDir holds the conversations that other clones have shared. They lie
// apart, so that none can replace one of this clone's own, or pass for one.
const receivedDir = "received"

// Received returns the names of the sessions that other clones have shared, sorted.
func (a Archive) Received() ([]string, error) { return a.list(receivedDir) }

// Receive stores a conversation from [Accept], in place of any earlier state of it.
func (a Archive) Receive(c *Conversation) error {
	path := a.pathIn(receivedDir, c.Session)
	if path == "" || c.Author == "" {
		return fmt.Errorf("session %q is not a shared one", c.Session)
	}
	if err := errors.Join(a.Make(), a.make(filepath.Join(string(a), receivedDir), filepath.Dir(path))); err != nil {
		return err
	}
	// A file that a loss of power tears is found damaged, and received again.
	if err := replace(path, false, c.encode); err != nil {
		return a.explain(err)
	}
	if !a.Owns(c.Session) {
		a.forgetDamage(c.Session)
	}
	return a.note(c.Session)
}

// RemoveReceived is like [Archive.Remove], but leaves this clone's own conversation.
func (a Archive) RemoveReceived(session string) error { return a.remove(session, receivedDir) }

// Owns reports whether the session has a file, sound or not, that was not received.
func (a Archive) Owns(session string) bool { return local.Exists(a.Path(session)) }
