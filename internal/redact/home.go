package redact

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	// A home directory starts a path: src/home/page.tsx is not one.
	home = text.Pattern(`(^|file://|\\n|(?:^|\s)-[IL]|[^\w./~\\)\]}-])(?:` +
		`(?:/mnt/[a-z]|/[a-zA-Z]|/?[A-Za-z]:|/var|/usr|/export|/System/Volumes/Data)?/(?:Users|home)/(?:[\pL\d_.@-]+(?: \p{Lu}\pL+)?(/)|[\pL\d_][\pL\d_.@-]*)` +
		`|[A-Za-z]:\\+Users\\+(?:[\pL\d_.@ -]+(\\)|[\pL\d_.@-]+)` +
		`|/root\b)`)
	// Agents name folders after a path with its separators turned into dashes.
	dashedHome = text.Pattern(`(^|[/\\\s"'])(?:[A-Za-z]-)?-(?:Users|home)-[\pL\d_.]+`)
)

// ownHomes holds this user's home directory, which may be anywhere.
var ownHomes = sync.OnceValue(func() []string {
	dir, err := os.UserHomeDir()
	dir = strings.TrimRight(dir, `/\`)
	if err != nil || strings.Count(dir, "/")+strings.Count(dir, `\`) < 2 {
		return nil
	}
	return []string{dir}
})

// LearnHome remembers the home directory that a working directory lies in. Named
// alone, that could otherwise pass for the route of a web page.
func (r *Redactor) LearnHome(dir string) {
	parts := strings.Split(dir, "/")
	if len(parts) < 3 || parts[1] != "home" && parts[1] != "Users" || parts[2] == "" {
		return
	}
	// The same person may have a home on a server too.
	if own := "/home/" + parts[2]; !slices.Contains(r.homes, own) {
		r.homes = append(slices.Clip(r.homes), own)
	}
}

// withoutThese replaces the given home directories.
func withoutThese(s string, homes []string) string {
	for _, dir := range homes {
		if !strings.Contains(s, dir) {
			continue
		}
		parts := strings.SplitAfter(s, dir)
		for i, part := range parts[:len(parts)-1] {
			before, after := strings.TrimSuffix(part, dir), strings.TrimPrefix(parts[i+1], ".")
			inFlag := strings.HasSuffix(before, "-I") || strings.HasSuffix(before, "-L") || strings.HasSuffix(before, `\n`)
			startsPath := before == "" || !inName(before[len(before)-1]) || inFlag || !strings.HasPrefix(dir, "/home/")
			if startsPath && (after == "" || !inName(after[0])) {
				parts[i] = before + "~"
			}
		}
		s = strings.Join(parts, "")
	}
	return s
}

func mayNameHome(s string) bool { return text.ContainsAny(s, "/Users/", "/home/", `\Users\`, "/root") }

// withoutHomes replaces all that looks like a home directory.
func withoutHomes(s string) string {
	s = withoutThese(s, ownHomes())
	if text.ContainsAny(s, "-Users-", "-home-") {
		s = dashedHome().ReplaceAllString(s, "$1~")
	}
	if !mayNameHome(s) {
		return s
	}
	var out []byte
	for line := range strings.Lines(s) {
		done := 0
		if mayNameHome(line) { // the pattern is slow
			for _, at := range home().FindAllStringSubmatchIndex(line, -1) {
				if !isRoute(line, span{at[3], at[1]}) {
					out = home().ExpandString(append(out, line[done:at[0]]...), "$1~$2$3", line, at)
					done = at[1]
				}
			}
		}
		out = append(out, line[done:]...)
	}
	return string(out)
}

var (
	// pages are what a site has below /home, and no person is called.
	pages = text.Words(`feed feeds index dashboard settings profile account accounts about contact search timeline inbox messages notifications
		overview page pages login logout signup register welcome news posts products orders cart checkout explore discover trending
		favorites library activity stats reports details list items users projects tasks calendar help privacy error recent latest
		following popular banner widgets summary preferences billing`)
	// requests are the words that a route follows.
	requests = text.Words(`get post put patch delete route routes endpoint url href to page visit navigate redirect push goto`)
	// onDisk are the words that a folder follows.
	onDisk = text.Words(`cd ls home dir directory folder cwd pwd workdir in under chown chmod du`)
)

// isRoute reports whether what the pattern took for a home directory is the address of a web page.
func isRoute(line string, at span) bool {
	const near = 24
	name, ok := strings.CutPrefix(line[at.start:at.end], "/home/")
	if !ok {
		return false
	}
	name, goesOn := strings.CutSuffix(name, "/")
	below := line[at.end:min(len(line), at.end+near)]
	before := strings.ToLower(lastWord(strings.TrimRight(line[max(0, at.start-near):at.start], " =:(\"'`")))
	switch {
	case goesOn && strings.HasPrefix(below, "."):
		return false
	case pages[strings.TrimRight(name, ".")] || isNumber(name) || strings.HasPrefix(below, ellipsis):
		return true
	case goesOn:
		parameter := below != "" && (isDigit(below[0]) || below[0] == ':' || below[0] == '{')
		return parameter || requests[before] && before != "to"
	}
	inPasswd := strings.HasPrefix(below, ":/")
	pageLike := strings.Trim(strings.TrimRight(name, "."), lowerCase+"-") == ""
	return requests[before] || pageLike && !onDisk[before] && !inPasswd
}
