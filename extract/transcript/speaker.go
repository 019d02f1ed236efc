package transcript

import (
	"bytes"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// SkipMarker, typed anywhere in a prompt, keeps the whole session out.
const SkipMarker = "[skip knowledge]"

// MayAskToSkip reports, quickly, whether the marker is anywhere in a record of a log.
func MayAskToSkip(record []byte) bool {
	for {
		_, rest, found := bytes.Cut(record, []byte(SkipMarker[:1]))
		if marker := SkipMarker[1:]; !found || len(rest) >= len(marker) && bytes.EqualFold(rest[:len(marker)], []byte(marker)) {
			return found
		}
		record = rest
	}
}

// asksToSkip reports whether a prompt has the marker, and does not only quote it as code.
func asksToSkip(prompt string) bool {
	if !strings.Contains(prompt, "[") {
		return false
	}
	prompt = strings.ToLower(prompt)
	return strings.Count(prompt, SkipMarker) > strings.Count(prompt, "`"+SkipMarker+"`")
}

var (
	openingTag = text.Pattern(`(?m)^[ \t]*<([A-Za-z][\w-]*)(?: [^<>\n]*)?>`)
	// wrapperTag is how launchers, hooks and other agents name the elements that they put
	// around a prompt. People's own are plainer: <task>, <context>, <instructions>.
	wrapperTag = text.Pattern(`(?i)^(?:system|developer|harness|launcher|wrapper|hook|ide|orchestrator)[_-]|` +
		`[_-](?:reminder|preamble|notification|feedback|metadata)s?$|` +
		`^(?:teammate|agent|peer|subagent|cross[_-]session)[_-](?:message|instructions?)$|` +
		`^(?:environment|workspace|session|editor|app|additional|conductor)[_-](?:context|details|info|instructions?)$`)
)

// withoutWrappers returns a prompt without the elements that a program has put on lines of their own.
func withoutWrappers(prompt string) string {
	const most = 20
	for searched, n := 0, 0; n < most && strings.Contains(prompt[searched:], "</"); n++ {
		at := openingTag().FindStringSubmatchIndex(prompt[searched:])
		if at == nil {
			break
		}
		start, name := searched+at[0], prompt[searched+at[2]:searched+at[3]]
		searched += at[1]
		quoted := strings.Count(prompt[:start], "```")%2 == 1
		if _, after, closed := strings.Cut(prompt[searched:], "</"+name+">"); closed && !quoted && wrapperTag().MatchString(name) {
			prompt, searched = prompt[:start]+after, start
		}
	}
	return strings.TrimSpace(prompt)
}
