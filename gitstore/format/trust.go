package format

import "slices"

// Trust says who or what stands behind a finding.
type Trust string

// The degrees of trust. A person stands behind the first four.
const (
	Written   Trust = "written"
	Rewritten Trust = "edited"
	Kept      Trust = "kept"
	Merged    Trust = "merged"
	BorneOut  Trust = "borne-out"
	Stated    Trust = "stated"
	Said      Trust = "said"
	Inferred  Trust = "inferred"
	Imported  Trust = "imported"
)

var trustWords = map[Trust]struct{ label, meaning string }{
	Written:   {"by a person", "a person wrote it"},
	Rewritten: {"edited by a person", "a person edited it, so the evidence may be for an earlier wording"},
	Kept:      {"kept by a person", "a person kept it in review"},
	Merged:    {"merged by a person", "a person merged a proposal that held it"},
	BorneOut:  {"borne out", "a session's commands, output or edits bore it out; no person has kept it"},
	Stated:    {"a user's word", "a user said it in a session; no person has kept it"},
	Said:      {"an agent's word", "an agent merely said it; no person has kept it"},
	Inferred:  {"a model's word", "a model read it into a session; no person has kept it"},
	Imported:  {"imported", "it came from another tool, unchecked; no person has kept it"},
}

// Trusts returns every degree, the highest first.
func Trusts() []Trust {
	return []Trust{Written, Rewritten, Kept, Merged, BorneOut, Stated, Said, Inferred, Imported}
}

// ByPerson reports whether a person stands behind the finding.
func (t Trust) ByPerson() bool { return t == Written || t == Rewritten || t == Kept || t == Merged }

// Label returns the few words that follow a finding in a list.
func (t Trust) Label() string { return trustWords[t].label }

// Meaning returns the label spelt out.
func (t Trust) Meaning() string { return trustWords[t].meaning }

// InstructionTag marks a finding whose evidence is what the user typed.
const InstructionTag = "instruction"

// Trust returns what stands behind a finding, given the approvals on its ref.
func (f *Finding) Trust(approvals Approvals) Trust {
	const shownByOutput = 0.9
	switch approved := approvals[f.version()]; {
	case f.Miner == PersonMiner:
		return Written
	case f.Edited:
		return Rewritten
	case approved != "":
		return approved
	case f.Miner == MemoryMiner, f.Miner == AgentMiner && f.Confidence >= AgentKept: // only a review gives those
		return Kept
	case f.Miner.IsRule() && f.Key != "":
		return BorneOut
	case f.Miner.IsModel() && (f.Confidence >= shownByOutput || f.Fix != ""):
		return BorneOut
	case f.Miner.IsModel():
		return Inferred
	case f.Miner != AgentMiner && !f.Miner.IsRule():
		return Imported
	case f.Miner == AgentMiner && len(f.Evidence) == 0:
		return Said
	case slices.Contains(f.Tags, InstructionTag), f.Kind == Convention && f.Fix == "":
		return Stated
	case f.Miner == AgentMiner:
		return BorneOut
	}
	return Said
}

// TrustFile says which findings a team lets its agents be told: [TellAll], as
// when there is no such file, or [TellKept].
const TrustFile = ".knowledge/.trust"

// The words in the [TrustFile].
const TellAll, TellKept = "all", "kept"
