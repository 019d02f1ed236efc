package extract

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An aiderEntry is what one party wrote: a Prompt, a Reply or, as a Tool, one message of Aider's own.
type aiderEntry struct {
	kind Kind
	line int // counted from the session's header, which is 1
	text string
}

// aiderTranscript is the lines of a session. Aider prefixes the user's lines
// with "#### " and its own with "> ", and ends both with two spaces. A reply is
// written as it came, between blank lines, and may use the same marks.
type aiderTranscript struct {
	lines   []string
	trimmed bool // an editor has removed the spaces at line ends
	metered bool // this version follows each reply with a count of tokens
}

var aiderTokens = text.Pattern(`^> Tokens: [\d.,]+[kM]? sent`)

func aiderSplit(lines []string) aiderTranscript {
	return aiderTranscript{
		lines:   lines,
		trimmed: !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "  ") }),
		metered: slices.ContainsFunc(lines, aiderTokens().MatchString),
	}
}

func (t aiderTranscript) has(i int, prefix string) bool {
	return i < len(t.lines) && (t.lines[i] == prefix || strings.HasPrefix(t.lines[i], prefix+" "))
}

func (t aiderTranscript) closed(i int) bool { return t.trimmed || strings.HasSuffix(t.lines[i], "  ") }

func (t aiderTranscript) marked(i int, prefix string) bool { return t.has(i, prefix) && t.closed(i) }

func (t aiderTranscript) entries() (entries []aiderEntry) {
	replies := false // a reply may come: none precedes the first request
	for i := 1; i < len(t.lines); {
		entry, end := aiderEntry{line: i + 1}, i+1
		switch {
		case strings.TrimSpace(t.lines[i]) == "":
			i++
			continue
		case t.marked(i, "####"):
			var typed []string
			for end = i; t.has(end, "####"); end++ {
				typed = append(typed, strings.TrimRight(strings.TrimPrefix(t.lines[end][len("####"):], " "), " "))
			}
			entry.kind, entry.text, replies = Prompt, strings.Join(typed, "\n"), true
		case t.marked(i, ">") || t.has(i, ">") && (t.lines[i-1] != "" || !replies):
			end = t.messageEnd(i)
			entry.kind, entry.text = Tool, strings.Join(t.lines[i:end], "\n")[1:]
		case t.lines[i-1] != "" || !replies: // the rest of a message that has two spaces inside
			entry.kind, entry.text = Tool, t.lines[i]
		default:
			end = t.replyEnd(i)
			entry.kind, entry.text = Reply, strings.Join(t.lines[i:end], "\n")
		}
		entry.text = strings.TrimSpace(entry.text)
		entries, i = append(entries, entry), end
	}
	return entries
}

// messageEnd allows for a message of many lines, of which only the first has the prefix.
func (t aiderTranscript) messageEnd(i int) int {
	long := t.trimmed && strings.HasSuffix(t.lines[i], " failed to match!") // nothing else shows that it goes on
	for i+1 < len(t.lines) && (long || !t.closed(i)) && !t.marked(i+1, ">") && !t.marked(i+1, "####") {
		i++
	}
	return i + 1
}

func (t aiderTranscript) replyEnd(start int) int {
	fenced := false
	for i := start; i < len(t.lines); i++ {
		if i > start && t.lines[i-1] == "" && t.followsReply(i, fenced) {
			return i
		}
		if strings.HasPrefix(strings.TrimSpace(t.lines[i]), "```") {
			fenced = !fenced
		}
	}
	return len(t.lines)
}

// followsReply tells the line after a reply from a heading or quotation in it.
// A fence cannot be trusted to close, as a reply may be cut short.
func (t aiderTranscript) followsReply(i int, fenced bool) bool {
	if t.marked(i, "####") {
		return t.lines[i-2] == "" || !t.metered && !fenced // the reply ends with a blank line and the request starts with one
	}
	end := i
	for ; t.marked(end, ">"); end++ {
		if line := t.lines[end]; aiderTokens().MatchString(line) ||
			hasAnyPrefix(line, "> ^C ", "> litellm.", "> Unexpected error") || !t.metered && strings.HasPrefix(line, "> Applied edit to ") {
			return true
		}
	}
	// Any other message is known by the request that comes next.
	return end > i && !fenced && (!t.metered || !t.trimmed && t.marked(end+1, "####"))
}

var aiderEditBlock = text.Pattern("(?ms)^(?:([^\\s`]+)\n)?(?:```+\\w*\n(?:([^\\s`]+)\n)?)?<{5,9} SEARCH *\n(.*?)^={5,9} *\n(.*?)^>{5,9} REPLACE *(?:\n```+$)?")

// aiderEdits returns a reply without its SEARCH/REPLACE blocks, and what those remove from and add to each file.
func aiderEdits(reply string) (prose string, edits map[string][2]string) {
	edits = map[string][2]string{}
	path := ""
	prose = aiderEditBlock().ReplaceAllStringFunc(reply, func(block string) string {
		if match := aiderEditBlock().FindStringSubmatch(block); match != nil {
			if match[2] != "" {
				path = match[2]
			} else if match[1] != "" {
				path = match[1]
			}
			edits[path] = [2]string{edits[path][0] + match[3], edits[path][1] + match[4]}
		}
		return ""
	})
	return strings.TrimSpace(prose), edits
}
