package text

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// A screen passes every text in which a pattern has a match, and few others.
// It takes one look-up for each character, where package regexp tries each
// alternative at each position: it is a deterministic automaton, whose states
// are made as texts reach them. It takes all characters beyond ASCII for one.
type screen struct {
	program *syntax.Prog
	start   *state

	mu     sync.Mutex
	states map[string]*state
}

// A state is how far the possible matches have come.
type state struct {
	waiting []uint32 // the instructions that they have reached, sorted
	before  rune     // stands for the character just read, as far as ^ and \b can tell
	next    [endOfText + 1]atomic.Pointer[state]
}

// What a screen reads, besides ASCII.
const (
	beyondASCII = utf8.RuneSelf + iota
	endOfText
)

// mostStates keeps a screen to about half a megabyte. It passes any text that needs more.
const mostStates = 512

// passed and stopped end the reading.
var passed, stopped state

func newScreen(expr string) *screen {
	// Package regexp has compiled it by the same steps.
	tree, _ := syntax.Parse(expr, syntax.Perl)
	program, _ := syntax.Compile(tree.Simplify())
	return &screen{program: program, start: &state{before: -1}, states: map[string]*state{}}
}

func (s *screen) passes(text string) bool {
	at := s.start
	for _, r := range text {
		at = s.after(at, min(r, beyondASCII))
		if at == &passed || at == &stopped {
			return at == &passed
		}
	}
	return s.after(at, endOfText) == &passed
}

func (s *screen) after(from *state, r rune) *state {
	if to := from.next[r].Load(); to != nil {
		return to
	}
	return s.learn(from, r)
}

func (s *screen) learn(from *state, r rune) *state {
	to := s.step(from, r)
	from.next[r].Store(to)
	return to
}

// step takes each possible match, and one that starts here, over r.
func (s *screen) step(from *state, r rune) *state {
	holds := syntax.EmptyOpContext(from.before, r)
	if r == endOfText {
		holds = syntax.EmptyOpContext(from.before, -1)
	}
	var waiting []uint32
	seen := make([]bool, len(s.program.Inst))
	todo := append(append(make([]uint32, 0, 64), from.waiting...), uint32(s.program.Start))
	for len(todo) > 0 {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &s.program.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			return &passed
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^holds == 0 {
				todo = append(todo, inst.Out)
			}
		default:
			if accepts(inst, r) {
				waiting = append(waiting, inst.Out)
			}
		}
	}
	anchored := s.program.StartCond()&syntax.EmptyBeginText != 0
	if r == endOfText || anchored && len(waiting) == 0 {
		return &stopped
	}
	slices.Sort(waiting)
	return s.stateOf(slices.Compact(waiting), r)
}

// accepts reports whether an instruction may read r.
func accepts(inst *syntax.Inst, r rune) bool {
	if r < beyondASCII {
		return inst.MatchRune(r)
	}
	folds := syntax.Flags(inst.Arg)&syntax.FoldCase != 0 // the Kelvin sign is a capital k
	return slices.ContainsFunc(inst.Rune, func(bound rune) bool {
		return bound >= beyondASCII || folds && unicode.SimpleFold(unicode.ToLower(bound)) >= beyondASCII
	})
}

func (s *screen) stateOf(waiting []uint32, before rune) *state {
	if syntax.IsWordChar(before) {
		before = 'a'
	} else if before != '\n' {
		before = ' '
	}
	key := append(make([]byte, 0, 64), byte(before))
	for _, pc := range waiting {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.states[string(key)]; known != nil {
		return known
	}
	if len(s.states) == mostStates {
		return &passed
	}
	made := &state{waiting: waiting, before: before}
	s.states[string(key)] = made
	return made
}
