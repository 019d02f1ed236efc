package aider

import (
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An entry is what one party wrote: a Prompt, a Reply or, as a Tool, one message of Aider's own.
type entry struct {
	kind transcript.Kind
	line int // counted from the session's header, which is 1
	text string
}

// markdown is the lines of a session. Aider prefixes the user's lines
// with "#### " and its own with "> ", and ends both with two spaces. A reply is
// written as it came, between blank lines, and may use the same marks.
type markdown struct {
	lines   []string
	trimmed bool // an editor has removed the spaces at line ends
	metered bool // this version follows each reply with a count of tokens
}

var tokensLine = text.Pattern(`^> Tokens: [\d.,]+[kM]? sent`)

func newMarkdown(lines []string) markdown {
	return markdown{
		lines:   lines,
		trimmed: !slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "  ") }),
		metered: slices.ContainsFunc(lines, tokensLine().MatchString),
	}
}

func (t markdown) has(i int, prefix string) bool {
	return i < len(t.lines) && (t.lines[i] == prefix || strings.HasPrefix(t.lines[i], prefix+" "))
}

func (t markdown) closed(i int) bool { return t.trimmed || strings.HasSuffix(t.lines[i], "  ") }

func (t markdown) marked(i int, prefix string) bool { return t.has(i, prefix) && t.closed(i) }

func (t markdown) entries() (entries []entry) {
	replies := false // a reply may come: none precedes the first request
	for i := 1; i < len(t.lines); {
		e := entry{line: i + 1}
		end := i + 1
		notReply := t.lines[i-1] != "" || !replies
		switch {
		case strings.TrimSpace(t.lines[i]) == "":
			i++
			continue
		case t.marked(i, "####"):
			var typed []string
			for end = i; t.has(end, "####"); end++ {
				typed = append(typed, strings.TrimRight(strings.TrimPrefix(t.lines[end][len("####"):], " "), " "))
			}
			e.kind = transcript.Prompt
			e.text = strings.Join(typed, "\n")
			replies = true
		case t.marked(i, ">") || t.has(i, ">") && notReply:
			end = t.messageEnd(i)
			e.kind = transcript.Tool
			e.text = strings.Join(t.lines[i:end], "\n")[1:]
		case notReply: // the rest of a message that has two spaces inside
			e.kind = transcript.Tool
			e.text = t.lines[i]
		default:
			end = t.replyEnd(i)
			e.kind = transcript.Reply
			e.text = strings.Join(t.lines[i:end], "\n")
		}
		e.text = strings.TrimSpace(e.text)
		entries = append(entries, e)
		i = end
	}
	return entries
}

// messageEnd allows for a message of many lines, of which only the first has the prefix.
func (t markdown) messageEnd(i int) int {
	long := t.trimmed && strings.HasSuffix(t.lines[i], " failed to match!") // nothing else shows that it goes on
	for ; i+1 < len(t.lines); i++ {
		goesOn := long || !t.closed(i)
		entryFollows := t.marked(i+1, ">") || t.marked(i+1, "####")
		if !goesOn || entryFollows {
			break
		}
	}
	return i + 1
}

func (t markdown) replyEnd(start int) int {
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
func (t markdown) followsReply(i int, fenced bool) bool {
	if t.marked(i, "####") {
		return t.lines[i-2] == "" || !t.metered && !fenced // the reply ends with a blank line and the request starts with one
	}
	end := i
	for ; t.marked(end, ">"); end++ {
		line := t.lines[end]
		brokeOff := agent.HasAnyPrefix(line, "> ^C ", "> litellm.", "> Unexpected error")
		applied := !t.metered && strings.HasPrefix(line, "> Applied edit to ")
		if tokensLine().MatchString(line) || brokeOff || applied {
			return true
		}
	}
	// Any other message is known by the request that comes next.
	requestFollows := !t.trimmed && t.marked(end+1, "####")
	message := end > i && !fenced
	return message && (!t.metered || requestFollows)
}

var editBlock = text.Pattern("(?ms)^(?:([^\\s`]+)\n)?(?:```+\\w*\n(?:([^\\s`]+)\n)?)?<{5,9} SEARCH *\n(.*?)^={5,9} *\n(.*?)^>{5,9} REPLACE *(?:\n```+$)?")

// splitEdits returns a reply without its SEARCH/REPLACE blocks, and what those remove from and add to each file.
func splitEdits(reply string) (prose string, edits map[string][2]string) {
	edits = map[string][2]string{}
	path := ""
	prose = editBlock().ReplaceAllStringFunc(reply, func(block string) string {
		if match := editBlock().FindStringSubmatch(block); match != nil {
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
