package format

import "strings"

// The confidence of what an agent asked to have remembered says how far it has come.
const (
	AgentDoubted  = 0.3 // something speaks against it
	AgentSaid     = 0.5 // it is only the agent's word: the least that is still handed on
	AgentVerified = 0.7 // its session bears it out
	AgentKept     = 0.9 // a person kept it
)

// DoubtTag starts the tag that says what speaks against an agent's note.
const DoubtTag = "withheld: "

// AwaitsPerson reports whether the finding is an agent's note that no person has kept or edited.
func (f *Finding) AwaitsPerson() bool {
	return f.Miner == AgentMiner && f.Kind != Question && !f.Edited && f.Confidence < AgentKept
}

// Doubt returns what speaks against an agent's note, or "" if nothing does.
func (f *Finding) Doubt() string {
	for _, tag := range f.Tags {
		if doubt, ok := strings.CutPrefix(tag, DoubtTag); ok {
			return doubt
		}
	}
	return ""
}
