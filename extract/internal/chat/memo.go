package chat

import (
	"fmt"
	"sync"

	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// A Memo holds the index of the few files of many sessions that were used
// last, since each of their sessions is read by a call of its own.
type Memo[T any] struct {
	mu    sync.Mutex
	known map[string]T
}

// Get returns the index of a file. build reports whether it is worth keeping.
func (m *Memo[T]) Get(file logfile.File, build func(logfile.File) (T, bool, error)) (T, error) {
	key := fmt.Sprint(file.Path, file.Size, file.Modified.UnixNano())
	m.mu.Lock()
	index, ok := m.known[key]
	m.mu.Unlock()
	if ok {
		return index, nil
	}
	index, keep, err := build(file)
	if err == nil && keep {
		const mostFiles = 16
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.known == nil || len(m.known) == mostFiles {
			m.known = map[string]T{}
		}
		m.known[key] = index
	}
	return index, err
}
