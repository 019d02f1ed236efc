package index

import (
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/ledger"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Receipt returns what the ledger is to say of the answer to a request.
func (c Context) Receipt(via ledger.Channel, request Request) ledger.Entry {
	e := ledger.Entry{Via: via, Occasion: ledger.Briefing, Session: request.Session, IDs: c.IDs, Bytes: len(c.Text)}
	switch {
	case c.Text == "":
	case request.Failure != "" && c.answers:
		const mostBytes = 24 << 10 // as the miner keeps
		call := request.Call
		if call.Output == "" {
			call = diagnose.Call{Output: request.Failure, Exit: diagnose.Failed}
		}
		call.Output = text.Plain(text.Ends(call.Output, mostBytes))
		e.Occasion, e.Signs, e.Cures = ledger.Failure, ledger.Signs(call.Failure().Signs), c.cures
	case request.Query != "":
		e.Occasion = ledger.Task
	case len(request.Paths) > 0:
		e.Occasion = ledger.File
	}
	return e
}

// A cure is the hashed words of the commands that an answer says got past a failure. It is nil if it names none.
type cure = []ledger.Hash

func cureOfFinding(f *Finding) cure {
	if isEdit := len(f.Fix) > 1 && (f.Fix[:2] == "- " || f.Fix[:2] == "+ "); f.Fix == "" || isEdit {
		return nil
	}
	return ledger.Words(f.Dir, f.Fix)
}

func cureOfHistory(h *history) cure {
	if h.cure == nil || len(h.cure.Worked) == 0 {
		return nil
	}
	return ledger.Words(h.cure.Dir, h.cure.Worked...)
}
