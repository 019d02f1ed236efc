package agent

import (
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
)

// note puts an answer in the ledger. What of it has no receipt is a reminder.
func (v *visit) note(answer string) {
	rest := ledger.Entry{Via: ledger.Hook, Occasion: ledger.Reminder, Session: v.in.session(v.agent), Bytes: len(answer)}
	for _, receipt := range v.receipts {
		rest.Bytes -= receipt.Bytes
	}
	if v.state != "" && !archive.Skipping() {
		ledger.Append(v.state, append(v.receipts, rest)...)
	}
}
