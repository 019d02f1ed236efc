package claudecode

import (
	"slices"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

// A rewind leaves no record of its own. The next prompt names the same message as its
// parent as the one that was taken back. Hooks and parallel calls fork the log
// too, so only a fork between two prompts counts.

// A tree follows the records of the main conversation by their parents.
type tree struct {
	nodes   map[string]node
	turns   []*turn // in the order of their prompts
	ofEvent []*turn // for each of the session's events; nil before the first prompt
	current *turn
	line    int
	// Whether some prompt, but for the first record, follows one that was not read, or none.
	followsUnread, followsNone bool
}

type node struct {
	place string // the nearest message at or above it
	turn  *turn
}

type turn struct {
	parent      *turn
	place       string // the message that its prompt answers
	first, last int    // the lines of its prompt, and of the last message in it or after it
	linked      bool   // some record names one of its own as its parent
	rewound     bool
}

// add takes a record, and all the events that there are after it.
func (t *tree) add(r *record, events []transcript.Event) {
	t.line++
	added := events[len(t.ofEvent):]
	if _, repeated := t.nodes[r.uuid]; r.uuid != "" && !r.sidechain && !repeated {
		t.addNode(r, added)
	}
	for range added {
		t.ofEvent = append(t.ofEvent, t.current)
	}
}

func (t *tree) addNode(r *record, added []transcript.Event) {
	above, known := t.nodes[r.parent]
	if !known {
		above = node{place: r.parent, turn: t.current}
	} else if above.turn != nil {
		above.turn.linked = true
	}
	n := above
	if slices.ContainsFunc(added, func(e transcript.Event) bool { return e.Kind == transcript.Prompt && !e.Aside }) {
		n.turn = &turn{parent: above.turn, place: above.place, first: t.line}
		if r.parent == "" && r.namesParent {
			n.turn.parent = nil
			t.followsNone = t.followsNone || len(t.nodes) > 0
		} else if !known {
			n.turn.place = r.uuid // which no other shares
			t.followsUnread = t.followsUnread || r.namesParent && len(t.nodes) > 0
		}
		t.turns = append(t.turns, n.turn)
	}
	spoken := r.isMessage() && !r.meta
	if spoken || !known {
		n.place = r.uuid
	}
	if spoken && n.turn != nil {
		n.turn.last = t.line
	}
	t.nodes[r.uuid] = n
	t.current = n.turn
}

// reachesBack reports whether a prompt may take back turns from before the first record.
func (t *tree) reachesBack() bool {
	return t.followsUnread || t.followsNone && slices.ContainsFunc(t.turns, func(each *turn) bool { return each.linked })
}

// withoutRewound drops the turns that were taken back, and those that followed from them.
// A branch that goes on after the other has begun was not taken back: two terminals had the session open.
func (t *tree) withoutRewound(events []transcript.Event) []transcript.Event {
	next := map[string]*turn{} // by place: the earliest of the later turns
	for _, each := range slices.Backward(t.turns) {
		later := next[each.place]
		each.rewound = later != nil && each.last < later.first && (each.place != "" || each.linked)
		next[each.place] = each
		if each.parent != nil {
			each.parent.last = max(each.parent.last, each.last)
		}
	}
	for _, each := range t.turns {
		each.rewound = each.rewound || each.parent != nil && each.parent.rewound
	}
	kept := events[:0]
	for i, e := range events {
		if in := t.ofEvent[i]; in == nil || !in.rewound {
			kept = append(kept, e)
		}
	}
	return kept
}
