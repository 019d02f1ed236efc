package agent

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/handover"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/mine"
)

const (
	// reminderSize is in bytes, three to a token.
	reminderSize = 3 * hitBudget
	// recallPatience leaves time to fall back on the archive.
	recallPatience = patience * 7 / 10
)

// owesReminder reports whether the agent told of a compaction at an event that
// cannot be answered, and has not been reminded since. It starts no process.
func (v *visit) owesReminder() bool {
	if !slices.ContainsFunc(v.agent.events, func(e agentEvent) bool { return e.moment == atCompact }) {
		return false
	}
	dir, err := filepath.Abs(v.in.dir())
	_, common, found := git.Enclosing(dir)
	if err != nil || !found {
		return false
	}
	return toldIn(local.Of(&git.Repo{CommonDir: common}), v.agent, v.in.conversation()).load()[compacted]
}

// remind returns the session's own corrections and cures, once after each compaction.
func (v *visit) remind(ctx context.Context, k knowledge, had map[format.ID]bool) ([]string, error) {
	due := had[compacted] || v.moment == atStart && v.in.Source == "compact"
	delete(had, compacted)
	session := v.in.session(v.agent)
	if !due || session == "" || v.in.Subagent != "" {
		return nil, nil
	}
	catalog, err := k.store.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	// The index may not know yet what was forgotten last.
	forgotten, err := catalog.Rejections()
	if err != nil || forgotten.Session(session) {
		return nil, err
	}
	logCtx, cancel := context.WithTimeout(ctx, recallPatience)
	defer cancel()
	lessons, logErr := mine.Recall(logCtx, k.store.Repo(), session, v.in.Transcript, forgotten)
	if logErr != nil {
		lessons, err = archivedLessons(ctx, k.ix, session, forgotten.IDs)
	}
	if logErr != nil && !errors.Is(logErr, mine.ErrNoLog) {
		err = errors.Join(fmt.Errorf("read the session's log: %w", logErr), err)
	}
	// A lesson has lost its markup, which may have hidden a phrase.
	lessons = slices.DeleteFunc(lessons, func(l handover.Lesson) bool { return forgotten.Phrases.In(l.Text) })
	return handover.Reminder(lessons, reminderSize), err
}

// archivedLessons returns the corrections, and as later than those the cures.
func archivedLessons(ctx context.Context, ix *index.Index, session string, rejected map[format.ID]bool) ([]handover.Lesson, error) {
	c, err := ix.Conversation(ctx, session)
	if c == nil {
		return nil, err
	}
	lessons := handover.Corrections(c)
	position := 0
	for _, lesson := range lessons {
		position = max(position, lesson.Position)
	}
	for _, turn := range c.Turns {
		for i := range turn.Episodes {
			position++
			if lesson, ok := handover.Cure(&turn.Episodes[i], position, rejected); ok {
				lessons = append(lessons, lesson)
			}
		}
	}
	return lessons, nil
}
