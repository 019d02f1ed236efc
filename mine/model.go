package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// ModelUse says what a run may send to the model.
type ModelUse int

// The uses of a model.
const (
	NoModel ModelUse = iota
	// Recent is for a run that nobody typed. It sends only what happened since
	// the model was turned on, and nothing for a while after a failure.
	Recent
	// Backlog sends all that the model has not read, within the budget.
	Backlog
)

// ModelReport says what a run's model did.
type ModelReport struct {
	Name      string         `json:"name"`
	Calls     int            `json:"calls"`
	Tokens    int            `json:"tokens"`
	Sessions  int            `json:"sessions"` // of which it read some or all
	Backlog   int            `json:"backlog"`  // of those, the ones from before it was turned on
	Pending   int            `json:"pending"`  // sessions whose moments it has yet to read
	Skimmed   int            `json:"skimmed"`  // sessions of which it has read the moments, and not all the rest
	Dropped   int            `json:"dropped"`  // claims that were not kept
	Reasons   map[string]int `json:"dropped_because"`
	Drops     []insight.Drop `json:"dropped_claims"`
	Campaigns []*Campaign    `json:"campaigns"`
	Error     string         `json:"error,omitempty"` // why it stopped, or left a session
	Hint      string         `json:"hint,omitempty"`
}

// A modelRun is the model's part of a run.
type modelRun struct {
	*run
	*ModelReport
	config  model.Config
	meter   *model.Meter
	reader  *insight.Reader
	queue   *queue
	since   time.Time                  // when the model was turned on
	records map[string]*format.Session // by name, without their texts
	dry     *DryRun                    // if set, it takes the requests, and nothing is written

	read    map[string]bool   // the sessions of which it read some
	learned []*format.Finding // in them
	whole   bool              // it has gone on to read sessions whole
	again   int
	notices []string // of campaigns, and of what was taken back
	primed  bool     // the reader has the known findings
}

// newModelRun reads the settings. The caller must hold the model's lock if it makes calls.
func (r *run) newModelRun() (m *modelRun, err error) {
	repo := r.store.Repo()
	m = &modelRun{run: r, records: map[string]*format.Session{}, read: map[string]bool{}}
	m.config, err = model.Configure(repo.Config)
	if err != nil {
		return nil, err
	}
	top := cmp.Or(repo.Top, repo.GitDir)
	m.ModelReport = &ModelReport{Name: m.config.Label(), Reasons: map[string]int{}, Drops: []insight.Drop{}, Campaigns: []*Campaign{}}
	m.meter = model.NewMeter(&model.Client{Config: m.config, Dir: top}, r.dir)
	m.queue = loadQueue(r.dir)
	m.reader, err = insight.NewReader(m.config, repo.Config, top, m.ask)
	return m, err
}

const modelLock = "model"

// byModel follows the rules. A failing model is an error only if a campaign was asked for.
func (r *run) byModel(ctx context.Context) error {
	if r.store.Repo().Config(model.ProviderKey) == "" {
		forgetTurnedOn(r.dir)
		return nil
	}
	if r.opts.Model == NoModel && r.opts.Campaign == nil {
		return nil
	}
	unlock, err := r.dir.Lock(ctx, modelLock)
	if err != nil {
		return err
	}
	defer unlock()
	m, err := r.newModelRun()
	if err != nil {
		return err
	}
	m.since = turnedOn(ctx, r.store.Repo(), m.config, true)
	r.report.Model = m.ModelReport
	if r.opts.Model == Recent && m.meter.Resting() {
		return nil
	}
	err = m.do(ctx)
	if err != nil && ctx.Err() != nil {
		err = hint.With(fmt.Errorf("interrupted: %w", ctx.Err()), "what the model had read is stored; run it again to go on")
	}
	if notice := m.notice(); notice != "" {
		r.report.Notice = strings.TrimSpace(r.report.Notice + "\n\n" + notice)
		saveLastRun(r.dir, &r.report, nil)
	}
	return errors.Join(err, m.queue.save(r.dir))
}

func (m *modelRun) do(ctx context.Context) error {
	defer m.countDropped()
	catalog, err := m.store.Catalog(ctx)
	if err != nil {
		return err
	}
	for _, record := range catalog.Sessions() {
		m.records[record.Name] = record
	}
	if m.dry != nil {
		m.assumeWritten(ctx, catalog)
	}
	families := m.logs.families(m.listed, m.opts.named())
	if m.opts.Campaign != nil {
		return m.askedCampaign(ctx, families)
	}
	err = m.moments(ctx, families)
	if err == nil {
		err = m.landedCampaigns(ctx, families)
	}
	if err == nil && m.Error == "" {
		err = m.rest(ctx, families)
	}
	m.Skimmed = m.countSkimmed(families)
	if isCallError(err) && ctx.Err() == nil {
		m.fail(err)
		return nil
	}
	return err
}

func (m *modelRun) fail(err error) {
	m.Error = redact.String(err.Error())
	m.Hint = hint.Of(err)
}

// A callError is a call that failed or could not be afforded.
type callError struct{ error }

func (e callError) Unwrap() error { return e.error }

func isCallError(err error) bool { return errors.As(err, new(callError)) }

func (m *modelRun) ask(ctx context.Context, subject string, req model.Request, answer model.Answer) error {
	if m.whole && !m.affordsWhole() {
		return callError{model.ErrBudget}
	}
	if m.dry != nil {
		m.spent(req.Tokens())
		return m.dry.add(subject, req)
	}
	tokens, err := m.meter.Ask(ctx, req, answer)
	m.spent(tokens)
	if errors.Is(err, model.ErrBudget) {
		return callError{hint.With(fmt.Errorf("%w: %d of %d are left, too few for the next call", err, m.meter.Left(), m.config.Budget),
			"run `git knowledge mine` tomorrow, or raise knowledge.model.budget")}
	}
	m.Calls++
	m.Tokens += tokens
	if err != nil {
		return callError{err}
	}
	return nil
}

// prime gives the reader the checkout, and the current and the rejected findings, once there is something to read.
func (m *modelRun) prime(ctx context.Context) error {
	if m.primed {
		return nil
	}
	catalog, err := m.store.Catalog(ctx)
	if err != nil {
		return err
	}
	m.reader.Checkout = newModelCheckout(ctx, m.store.Repo(), catalog, m.records)
	err = m.reader.Known.Load(ctx, catalog)
	m.primed = true
	return err
}

func (m *modelRun) countDropped() {
	m.Drops = append(m.Drops, m.reader.Dropped...)
	m.Dropped = len(m.Drops)
	for _, d := range m.Drops {
		m.Reasons[string(d.Reason)]++
	}
}

func (m *modelRun) announce(layout string, args ...any) {
	if m.opts.Announce != nil && m.dry == nil {
		m.opts.Announce(fmt.Sprintf(layout, args...) + fmt.Sprintf(" %d of today's %d tokens are left.", m.meter.Left(), m.config.Budget))
	}
}

func (m *modelRun) notice() string {
	notices := m.notices
	if len(m.learned)+m.again > 0 {
		notices = append([]string{m.message(text.Count(m.Sessions, "session"), "", m.learned, m.again)}, notices...)
	}
	return strings.Join(notices, "\n\n")
}

// message says what the model learned from something, with its summary if there is one.
func (m *modelRun) message(subject, summary string, findings []*format.Finding, reinforced int) string {
	message := fmt.Sprintf("Read %s with %s, no new findings\n", subject, m.Name)
	if len(findings) > 0 {
		message = fmt.Sprintf("Learned %s from %s with %s\n", text.Count(len(findings), "finding"), subject, m.Name)
	}
	if summary != "" {
		message += "\n" + summary + "\n"
	}
	message += listing(findings, reinforced)
	disputed := 0
	for _, f := range findings {
		disputed += len(f.Contradicts)
	}
	if disputed > 0 {
		message += fmt.Sprintf("\n  %s to settle with `git knowledge review`", text.Count(disputed, "contradiction"))
	}
	return strings.TrimSpace(message)
}
