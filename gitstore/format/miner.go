package format

import "strings"

// Miner says who or what worded a finding.
type Miner string

// The miners that have no name of their own.
const (
	PersonMiner Miner = "person"
	AgentMiner  Miner = "agent"
	ImportMiner Miner = "import"
	MemoryMiner Miner = "memory" // an agent, in its own notes
)

const rulePrefix, modelPrefix = "rule/", "model/"

// RuleMiner returns the miner that stands for a rule.
func RuleMiner(name string) Miner { return Miner(rulePrefix + name) }

// ModelMiner returns the miner that stands for a model.
func ModelMiner(label string) Miner { return Miner(modelPrefix + label) }

// IsRule reports whether a rule worded the finding.
func (m Miner) IsRule() bool { return strings.HasPrefix(string(m), rulePrefix) }

// IsModel reports whether a model worded the finding.
func (m Miner) IsModel() bool { return strings.HasPrefix(string(m), modelPrefix) }
