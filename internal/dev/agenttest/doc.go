// Package agenttest drives real coding agents against a scripted model, to see
// that knowledge reaches them. `make test-agents` installs the agents and runs it.
package agenttest
