package mine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
	"github.com/git-knowledge/git-knowledge/mine/internal/insight"
)

// CampaignOptions choose sessions for the model to read together: those of the
// branch, or behind the range, or else all in the run's paths, or else those of
// the current branch.
type CampaignOptions struct {
	Title  string
	Branch string
	Range  string // of commits, as git understands it
}

// Campaign is what a model made of several sessions.
type Campaign struct {
	Title    string            `json:"title"`
	Sessions int               `json:"sessions"`
	Findings []CampaignFinding `json:"findings"` // new and known
	Summary  string            `json:"summary"`
	// Repeated means that the same sessions were read before, so nothing was sent.
	Repeated bool `json:"repeated"`
}

// CampaignFinding is a finding in the shape in which campaigns are exchanged.
type CampaignFinding struct {
	ID         format.ID `json:"id"`
	Type       string    `json:"type"` // workspace_fact, convention or anti_pattern
	Content    string    `json:"content"`
	Tags       []string  `json:"tags"`
	Confidence float64   `json:"confidence"`
	Sources    []string  `json:"sourceTaskIds"`
}

func (c *CampaignOptions) check(store *gitstore.Store) error {
	if c != nil && store.Repo().Config(model.ProviderKey) == "" {
		return fmt.Errorf("a campaign needs a model: %w", model.Off())
	}
	return nil
}

// A member is a session of a campaign.
type member struct {
	*format.Session
	family *family
}

// members returns the sessions whose logs are in view, oldest first.
func (m *modelRun) members(families []*family) (all []member) {
	for _, f := range families {
		for _, name := range f.sessions {
			if record := m.records[name]; record != nil {
				all = append(all, member{record, f})
			}
		}
	}
	slices.SortFunc(all, func(a, b member) int { return format.CompareSessions(a.Session, b.Session) })
	return slices.CompactFunc(all, func(a, b member) bool { return a.Name == b.Name })
}

// behind returns the members that worked on a branch, if one is given, or led to one of the commits.
func behind(all []member, branch string, commits []string) []member {
	return slices.DeleteFunc(slices.Clone(all), func(s member) bool {
		onBranch := branch != "" && s.Branch == branch
		return !onBranch && !s.ledTo(commits)
	})
}

// ledTo reports whether the session is linked to one of the commits. Its links may be abbreviated.
func (s member) ledTo(commits []string) bool {
	return slices.ContainsFunc(s.Commits, func(linked string) bool {
		return slices.ContainsFunc(commits, func(id string) bool { return strings.HasPrefix(id, linked) })
	})
}

func (m *modelRun) askedCampaign(ctx context.Context, families []*family) error {
	c := m.opts.Campaign
	repo := m.store.Repo()
	chosen := m.members(families)
	where := "in the given paths"
	switch {
	case c.Range != "":
		commits, err := repo.Run(ctx, "rev-list", "--end-of-options", c.Range, "--")
		if err != nil {
			return hint.With(fmt.Errorf("%q is not a range of commits", c.Range), "give one such as main..topic")
		}
		chosen = behind(chosen, "", strings.Fields(commits))
		where = "behind " + c.Range
	case c.Branch != "" || !m.opts.named():
		branch := strings.TrimPrefix(c.Branch, "refs/heads/")
		if branch == "" {
			branch, _ = repo.Run(ctx, "symbolic-ref", "-q", "--short", "HEAD") // it fails if HEAD is detached
		}
		if branch == "" {
			return hint.With(errors.New("HEAD is on no branch"), "choose the sessions with --branch, --range or paths")
		}
		chosen = behind(chosen, branch, madeOn(ctx, repo)[branch])
		where = "of the branch " + branch
	}
	if len(chosen) == 0 {
		return hint.With(fmt.Errorf("no session %s has a log on this machine", where),
			"`git knowledge list --sessions` shows the sessions; choose others with --branch, --range or paths")
	}
	return m.campaign(ctx, c.Title, chosen, Backlog)
}

// campaign has the model read the members together, going on from where an earlier run stopped.
func (m *modelRun) campaign(ctx context.Context, title string, members []member, use ModelUse) error {
	const longestTitle = 80
	c := &insight.Campaign{Title: text.Clip(text.OneLine(redact.String(title)), longestTitle), Transcript: m.transcripts(members, use)}
	identity := ""
	for _, s := range members {
		c.Outcomes = append(c.Outcomes, s.Outcome)
		identity += fmt.Sprintln(s.Name, s.Ended.Unix(), use == Recent && s.Started.Before(m.since))
	}
	key := hashPath(identity)
	state := m.queue.Campaigns[key]
	if use == Recent && state.Strikes >= mostStrikes {
		return nil
	}
	c.Done, c.Summary = state.Done, state.Summary
	result := &Campaign{Title: c.Title, Sessions: len(members), Findings: []CampaignFinding{}, Repeated: c.Done == len(members)}
	m.Campaigns = append(m.Campaigns, result)
	if err := m.prime(ctx); err != nil {
		return err
	}
	if !result.Repeated {
		m.announce("Sending the %s of the campaign %q to %s.", text.Count(len(members)-c.Done, "session"), c.Title, m.Name)
	}
	sightings, readErr := m.reader.Campaign(ctx, c)
	// Its title stays out of the commit: it may be that of a branch which the remote never had.
	written, err := m.commit(ctx, &harvest{subject: "a campaign", sightings: sightings})
	if err != nil {
		return err
	}
	if model.Particular(readErr) {
		state.Strikes++
	}
	if c.Done > state.Done && m.dry == nil {
		// The summary stays out of the commit, as forgetting a finding could not take it out of that.
		m.notices = append(m.notices, m.message(fmt.Sprintf("the campaign %q", c.Title), c.Summary, written.findings, written.reinforced))
	}
	m.queue.Campaigns[key] = progress{Done: c.Done, Strikes: state.Strikes, Summary: c.Summary}
	result.Summary = c.Summary
	for _, f := range written.kept {
		result.Findings = append(result.Findings, exchanged(f))
	}
	if readErr == nil {
		for _, s := range members {
			m.queue.Campaigned[s.Name] = true
		}
	}
	return readErr
}

func exchanged(f *format.Finding) CampaignFinding {
	types := map[format.Kind]string{format.Convention: "convention", format.Pattern: "convention", format.AntiPattern: "anti_pattern", format.Pitfall: "anti_pattern"}
	out := CampaignFinding{
		ID:         f.ID,
		Type:       cmp.Or(types[f.Kind], "workspace_fact"),
		Content:    f.Content,
		Tags:       append([]string{}, f.Tags...),
		Confidence: f.Confidence,
	}
	for _, e := range f.Evidence {
		out.Sources = append(out.Sources, e.Session)
	}
	return out
}

// transcripts returns a function that reads a member, from its first event that may be sent.
func (m *modelRun) transcripts(members []member, use ModelUse) func(i int) (*condense.Transcript, error) {
	return func(i int) (*condense.Transcript, error) {
		sessions, errs := members[i].family.read(m.project)
		n := slices.IndexFunc(sessions, func(s *transcript.Session) bool { return s.Name() == members[i].Name })
		if n < 0 {
			return nil, fmt.Errorf("read %s again: %w", members[i].Name, cmp.Or(errors.Join(errs...), errUnreadable))
		}
		s := sessions[n]
		wanted := m.wanted(use, members[i].Session)
		from := len(s.Events)
		for from > 0 && wanted(&s.Events[from-1]) {
			from--
		}
		return condense.New(s, from, len(s.Events)), nil
	}
}
