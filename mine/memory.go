package mine

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/tally"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
	"github.com/git-knowledge/git-knowledge/mine/internal/rules"
)

// Learned is what some sessions would put in an empty store and archive.
type Learned struct {
	Findings      []*format.Finding
	Records       []*format.Session
	Conversations []*archive.Conversation
	Seen          *tally.Tally
}

// Learn mines sessions by rules, in memory. It stores nothing.
func Learn(sessions []*transcript.Session) Learned {
	var learned Learned
	var candidates [][]rules.Candidate
	for _, s := range sessions {
		turns := transcript.Conversations([]*transcript.Session{s})[0]
		record := s.Record()
		timeline := episode.Read(s)
		learned.Records = append(learned.Records, record)
		learned.Conversations = append(learned.Conversations, &archive.Conversation{Header: archive.HeaderOf(record), Turns: turns})
		candidates = append(candidates, rules.Observe(timeline))
		timeline.AddTo(turns)
	}
	g := gate.Empty() // it reads nothing, and so cannot fail
	_ = rules.Unite(candidates, nil, nil, g)
	for i, record := range learned.Records {
		record.Observed = rules.Observations(candidates[i])
	}
	learned.Seen = tally.New(learned.Records)
	learned.Findings, _ = rules.Weigh(slices.Concat(candidates...), learned.Seen, rules.NoHistory{}, g)
	return learned
}

// Observations returns the claims that a session bears on.
func Observations(s *transcript.Session) []format.Observation {
	return rules.Observations(rules.Observe(episode.Read(s)))
}

// Failure is an error that a command met, with the claims that would answer it.
type Failure = rules.Failure

// Failures returns the session's failed commands, but for those that failed on
// the state of the code or only looked for a file.
func Failures(s *transcript.Session) []Failure { return rules.Failures(s) }
