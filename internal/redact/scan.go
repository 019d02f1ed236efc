package redact

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/keywords"
)

// A rule finds one kind of secret: what it reads beside a keyword, or else its
// pattern's first non-empty group, or else the whole match.
type rule struct {
	read     func(s string, keyword span) span // empty if there is none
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
	for _, r := range slices.Concat(labelRules(), commandRules(), contextRules(), gitleaksRules()) {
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
	reachRead               = 1024
)

// No pattern or reader is given more than this at once, so none can take more
// than linear time in the whole text.
const longestWindow, longestWord = 16 << 10, 4 << 10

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

func findSecrets(s string) (found []span) {
	windows := map[*rule][]span{}
	read := 0 // the end of the last secret that was read
	for match := range rulesByKeyword().In(string(lowerASCII(s))) {
		keyword := span{match.Start, match.End}
		switch r := match.Value; {
		case r.read != nil && keyword.start < read && keyword.start >= found[len(found)-1].start:
		case byChance(s, keyword):
		case r.read == nil:
			windows[r] = r.addWindow(windows[r], s, keyword)
		default:
			if secret := r.readAt(s, keyword); secret.end > secret.start {
				found = append(found, secret)
				read = secret.end
			}
		}
	}
	for r, list := range windows {
		done := 0
		for _, window := range list {
			if window.end <= done {
				continue
			}
			for _, secret := range r.find(s, window) {
				found = append(found, secret)
				done = secret.end
			}
		}
	}
	found = append(found, inTables(s)...)
	// A value that we cut short ourselves was whole when it was judged.
	return slices.DeleteFunc(found, func(at span) bool { return at.end == len(s) && strings.HasSuffix(s, ellipsis) })
}

// byChance reports whether a short keyword lies deep in encoded data, which has thousands of them.
func byChance(s string, keyword span) bool {
	const depth, rare = 64, 6
	if keyword.end-keyword.start >= rare || keyword.start < depth || keyword.end+depth > len(s) || s[keyword.start-1] == '\n' {
		return false
	}
	for _, c := range []byte(s[keyword.start-depth : keyword.end+depth]) {
		if !isAlnum(c) && c != '+' && c != '/' && c != '-' && c != '_' && c != '\n' {
			return false
		}
	}
	return true
}

func (r *rule) readAt(s string, keyword span) span {
	window := span{max(0, keyword.start-reachBefore), min(len(s), keyword.end+reachRead)}
	secret := r.read(s[window.start:window.end], span{keyword.start - window.start, keyword.end - window.start})
	return window.place(s, secret)
}

// place returns where in s a secret lies that was found in the window. One that the window cut goes on to the end of its word.
func (window span) place(s string, secret span) span {
	secret = span{window.start + secret.start, window.start + secret.end}
	if secret.end == window.end {
		length := strings.IndexAny(s[secret.end:], " \t\n\"'")
		if length < 0 {
			length = len(s) - secret.end
		}
		secret.end += length
	}
	return secret
}

// addWindow returns the windows with that of one more keyword.
func (r *rule) addWindow(list []span, s string, keyword span) []span {
	window, ok := r.window(s, keyword.start, keyword.end)
	last := len(list) - 1
	if !ok || last >= 0 && min(window.end, len(s)) <= list[last].end {
		return list
	}
	window = widen(s, window.start, window.end)
	if last >= 0 && window.start <= list[last].end && window.end-list[last].start <= longestWindow {
		list[last].end = window.end
		return list
	}
	return append(list, window)
}

// widen grows a range of s to white space, so that it cuts no token of a usual length.
func widen(s string, start, end int) span {
	start, end = max(start, 0), min(end, len(s))
	first, last := max(0, start-reachBefore), min(len(s), end+longestWord)
	if i := strings.IndexAny(s[end:last], " \n"); i >= 0 {
		last = end + i
	}
	return span{first + strings.LastIndexAny(s[first:start], " \n") + 1, last}
}

func (r *rule) find(whole string, window span) (found []span) {
	s := whole[window.start:window.end]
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
		redacted := strings.Contains(secret, "REDACTED") && !strings.ContainsAny(secret, " ;")
		if redacted || entropy(secret) < r.entropy {
			continue
		}
		if r.harmless != nil && r.harmless(secret, s[at[0]:at[1]]) {
			continue
		}
		found = append(found, window.place(whole, span{start, end}))
	}
	return found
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
