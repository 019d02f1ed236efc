// Package gate decides whether a claim may become a finding, whoever worded it.
// A [Witness] holds it against its session, and [Known] against the findings so far.
package gate

// A Doubt is a reason to drop a claim.
type Doubt string

// The doubts.
const (
	Malformed Doubt = "malformed"
	NoQuote   Doubt = "quote not in the session"
	Unrelated Doubt = "quote about something else"
	Invented  Doubt = "name not in the session"
	Ordered   Doubt = "orders from a tool's output"
	Withdrawn Doubt = "withdrawn later"
)
