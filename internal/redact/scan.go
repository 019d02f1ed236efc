package redact

import (
	"math"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
)

// A rule finds one kind of secret: its pattern's first non-empty group, or
// else the whole match.
type rule struct {
	pattern  pattern
	keywords []string // in lower case; the pattern runs only on text that holds one
	group    int      // the group that is the secret, if not the first non-empty one
	entropy  float64  // the least entropy of a secret, in bits a byte
	// local says that the pattern starts in its keyword's word and that the
	// secret comes next. If operators is set, one of them must stand between.
	local     bool
	operators string
	// quick, if set, gives a test that a text must pass for the pattern to match.
	quick func() func(string) bool
	// harmless, if set, clears a match.
	harmless func(secret, match string) bool
}

var rulesByKeyword = sync.OnceValue(func() *keywords.Set[*rule] {
	set := new(keywords.Set[*rule])
	for _, r := range append(contextRules(), gitleaksRules()...) {
		for _, word := range r.keywords {
			set.Add(word, r)
		}
	}
	return set
})

// How far a secret may lie from its keyword. Patterns run on these windows
// alone, as they are slow and keywords such as "key" are common.
const (
	reachBefore, reachAfter = 200, 400
	reachOperator           = 32
	reachLocal              = 48
)

// window returns the part of s to search, given a keyword from start to end.
func (r *rule) window(s string, start, end int) (span, bool) {
	if !r.local {
		return span{start - reachBefore, end + reachAfter}, true
	}
	if r.operators != "" && !strings.ContainsAny(s[end:min(len(s), end+reachOperator)], r.operators) {
		return span{}, false
	}
	if strings.ContainsAny(s[end:min(len(s), end+reachLocal)], `"'`) {
		return span{start, end + reachAfter}, true // a quoted value may hold spaces
	}
	return span{start, end + reachLocal}, true
}

func findSecrets(s string) []span {
	windows := map[*rule][]span{}
	for match := range rulesByKeyword().In(string(lowerASCII(s))) {
		r := match.Value
		window, ok := r.window(s, match.Start, match.End)
		list := windows[r]
		// Growing a window past one just grown would be quadratic in a long word.
		if !ok || len(list) > 0 && window.end <= list[len(list)-1].end {
			continue
		}
		window = widen(s, window.start, window.end)
		if len(list) > 0 && window.start <= list[len(list)-1].end {
			list[len(list)-1].end = window.end
		} else {
			windows[r] = append(list, window)
		}
	}
	var found []span
	for r, list := range windows {
		for _, window := range list {
			found = r.find(s, window, found)
		}
	}
	return found
}

// widen grows a range of s to white space, so that it cuts no token.
func widen(s string, start, end int) span {
	start, end = max(start, 0), min(end, len(s))
	if i := strings.IndexAny(s[end:], " \n"); i >= 0 {
		end += i
	} else {
		end = len(s)
	}
	return span{strings.LastIndexAny(s[:start], " \n") + 1, end}
}

func (r *rule) find(s string, window span, found []span) []span {
	s = s[window.start:window.end]
	if r.quick != nil && !r.quick()(s) {
		return found
	}
	for _, at := range r.pattern().FindAllStringSubmatchIndex(s, -1) {
		group := r.group
		for i := 1; group == 0 && i < len(at)/2; i++ {
			if at[2*i+1] > at[2*i] {
				group = i
			}
		}
		start, end := at[2*group], at[2*group+1]
		if start < 0 {
			continue
		}
		secret := s[start:end]
		redacted := strings.HasPrefix(strings.TrimLeft(secret, `"'[`), "REDACTED")
		if redacted || entropy(secret) < r.entropy {
			continue
		}
		if r.harmless != nil && r.harmless(secret, s[at[0]:at[1]]) {
			continue
		}
		found = append(found, span{window.start + start, window.start + end})
	}
	return found
}

func lowerASCII(s string) []byte {
	lower := []byte(s)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return lower
}

// entropy returns the Shannon entropy of s in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	var bits float64
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}
