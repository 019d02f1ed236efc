package model

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

// Use is what a repository has spent today, and how its latest calls went.
type Use struct {
	Day      string    `json:"day"` // in local time
	Tokens   int       `json:"tokens"`
	Calls    int       `json:"calls"`
	Failures int       `json:"failures"` // in a row
	Error    string    `json:"error,omitempty"`
	Hint     string    `json:"hint,omitempty"`
	Resume   time.Time `json:"resume,omitzero"` // before which hooks make no call

	Settings [sha256.Size]byte `json:"-"` // those that the failures were under
}

// ErrBudget means that a request does not fit in what is left of the day's tokens.
var ErrBudget = errors.New("the day's token budget is spent")

// A Meter is a client whose calls are counted on disk. Whoever makes calls
// through it must hold a lock.
type Meter struct {
	Use
	client *Client
	dir    local.Dir
	now    func() time.Time
}

const useFile, useVersion = "model-use", 1

// NewMeter reads the use so far. A change of settings ends any back-off.
func NewMeter(client *Client, dir local.Dir) *Meter {
	m := &Meter{client: client, dir: dir, now: time.Now}
	m.Use, _ = local.Load[Use](dir, useFile, useVersion)
	if settings := sha256.Sum256(fmt.Append(nil, client.Config)); settings != m.Settings {
		m.Use = Use{Day: m.Day, Tokens: m.Tokens, Calls: m.Calls, Settings: settings}
	}
	m.turnDay()
	return m
}

func (m *Meter) turnDay() {
	if today := m.now().Format(time.DateOnly); m.Day != today {
		m.Day = today
		m.Tokens, m.Calls = 0, 0
	}
}

// Resting reports whether a failure was too recent for a hook to call again.
func (m *Meter) Resting() bool { return m.now().Before(m.Resume) }

// Left returns the tokens that may still be spent today.
func (m *Meter) Left() int { return max(0, m.client.Budget-m.Tokens) }

// Ask is [Client.Ask] within the budget. The call is put down as failed, and at
// its greatest cost, before it is made, so that a crash cannot hide it.
func (m *Meter) Ask(ctx context.Context, req Request, answer Answer) (tokens int, err error) {
	m.turnDay()
	most := req.Tokens() + req.MaxOutput
	if most > m.Left() {
		return 0, ErrBudget
	}
	before := m.Use
	m.Tokens += most
	m.Calls++
	m.Failures++
	m.Resume = m.now().Add(m.pause())
	if err := m.dir.Save(useFile, useVersion, m.Use); err != nil {
		return 0, err
	}
	tokens, err = m.client.Ask(ctx, req, answer)
	m.Tokens += tokens - most
	switch {
	case err == nil:
		m.Failures = 0
		m.Error, m.Hint = "", ""
		m.Resume = time.Time{}
	case ctx.Err() != nil:
		m.Failures = before.Failures
		m.Resume = before.Resume
	default:
		wait := m.pause()
		if failure, ok := errors.AsType[*serverError](err); ok {
			wait = max(wait, failure.wait)
		}
		m.Error = redact.String(err.Error())
		m.Hint = hint.Of(err)
		m.Resume = m.now().Add(wait).Truncate(time.Second)
	}
	_ = m.dir.Save(useFile, useVersion, m.Use) // else the higher figures stand
	return tokens, err
}

// pause is five minutes after one failure and triples with each, up to twelve hours.
func (m *Meter) pause() time.Duration {
	const first, longest = 5 * time.Minute, 12 * time.Hour
	pause := first
	for n := 1; n < m.Failures && pause < longest; n++ {
		pause *= 3
	}
	return min(pause, longest)
}
