package text

import (
	"regexp"
	"sync"
	"sync/atomic"
)

// Pattern returns a regular expression that is compiled on first use. One
// compiled in a package's variable would slow the start of every command.
func Pattern(expr string) func() *Regexp {
	return sync.OnceValue(func() *Regexp { return MustCompile(expr) })
}

// A Regexp answers as the one in it does. Once it is in heavy use, it
// first puts each text through a [screen], as most have no match.
type Regexp struct {
	*regexp.Regexp
	screen func() *screen
	read   atomic.Int64 // bytes, until they reach heavyUse
}

// heavyUse is the number of bytes after which a screen pays for its making. A hook seldom gets so far.
const heavyUse = 4 << 10

// MustCompile is like [regexp.MustCompile].
func MustCompile(expr string) *Regexp {
	return &Regexp{Regexp: regexp.MustCompile(expr), screen: sync.OnceValue(func() *screen { return newScreen(expr) })}
}

func (re *Regexp) rulesOut(s string) bool {
	light := re.read.Load() < heavyUse && re.read.Add(int64(len(s))) < heavyUse
	return !light && !re.screen().passes(s)
}

// MatchString is [regexp.Regexp.MatchString].
func (re *Regexp) MatchString(s string) bool { return !re.rulesOut(s) && re.Regexp.MatchString(s) }

// FindString is [regexp.Regexp.FindString].
func (re *Regexp) FindString(s string) string {
	if re.rulesOut(s) {
		return ""
	}
	return re.Regexp.FindString(s)
}

// FindStringIndex is [regexp.Regexp.FindStringIndex].
func (re *Regexp) FindStringIndex(s string) []int {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindStringIndex(s)
}

// FindStringSubmatch is [regexp.Regexp.FindStringSubmatch].
func (re *Regexp) FindStringSubmatch(s string) []string {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindStringSubmatch(s)
}

// FindAllString is [regexp.Regexp.FindAllString].
func (re *Regexp) FindAllString(s string, n int) []string {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindAllString(s, n)
}

// FindAllStringIndex is [regexp.Regexp.FindAllStringIndex].
func (re *Regexp) FindAllStringIndex(s string, n int) [][]int {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is [regexp.Regexp.FindAllStringSubmatch].
func (re *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is [regexp.Regexp.FindAllStringSubmatchIndex].
func (re *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	if re.rulesOut(s) {
		return nil
	}
	return re.Regexp.FindAllStringSubmatchIndex(s, n)
}

// ReplaceAllString is [regexp.Regexp.ReplaceAllString].
func (re *Regexp) ReplaceAllString(s, with string) string {
	if re.rulesOut(s) {
		return s
	}
	return re.Regexp.ReplaceAllString(s, with)
}
