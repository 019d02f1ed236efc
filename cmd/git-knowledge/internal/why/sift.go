package why

import "slices"

// settle drops the weak ties of a commit whose lines other work explains better,
// as when a later turn moved or typed again what an earlier one had written.
func (c *commit) settle(ties []tie) (kept []tie) {
	claimed := func(hash uint32) bool {
		return slices.ContainsFunc(ties, func(t tie) bool { return t.link == ByLines && t.lines[hash] })
	}
	explained := slices.ContainsFunc(ties, func(t tie) bool { return t.link == ByLines })
	for _, t := range ties {
		if t.link == byLeftovers {
			if !c.hasUnclaimed(t.work, claimed) {
				continue
			}
			t.link = ByLines
		}
		farFetched := t.link == ByTime && len(t.lines) > 0
		if !farFetched || !explained {
			kept = append(kept, t)
		}
	}
	return kept
}

func (c *commit) hasUnclaimed(w *work, claimed func(uint32) bool) bool {
	for hash := range w.lines {
		if c.hashes[hash] && !claimed(hash) {
			return true
		}
	}
	return false
}

// sift keeps of a commit's ties those that may have written what is asked about.
func (c *commit) sift(ties []tie) []tie {
	editors := slices.DeleteFunc(slices.Clone(ties), func(t tie) bool { return t.link == Committed })
	switch {
	case len(editors) == 0:
		return slices.DeleteFunc(ties, func(t tie) bool { return t.allLines && len(c.blamed) > 0 })
	case len(c.blamed) == 0:
		return editors
	}
	hashes, own := c.blamedHashes()
	var writers, possible []tie
	unclaimed := slices.Clone(hashes)
	for _, t := range editors {
		wrote := func(hash uint32) bool { return t.lines[hash] }
		untouched := t.link == ByID && !c.committed.After(t.ended) // nobody had a chance to change it
		switch {
		case t.link == ByLines && slices.ContainsFunc(hashes, wrote):
			t.sure = own
			writers = append(writers, t)
			unclaimed = slices.DeleteFunc(unclaimed, wrote)
		case t.link != ByLines && !t.allLines:
			possible = append(possible, t)
		case len(hashes) == 0 || untouched:
			t.sure = false
			possible = append(possible, t)
		}
	}
	if len(writers) > 0 && len(unclaimed) == 0 {
		return writers
	}
	return append(writers, possible...)
}
