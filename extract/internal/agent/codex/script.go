package codex

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// A scriptCall is a use of a tool in the JavaScript that Codex runs in code mode.
type scriptCall struct {
	tool string
	args arguments
}

// scriptCalls finds each tools.NAME(…) in a script, with those arguments that
// are literals or names of literals. It does not evaluate anything.
func scriptCalls(script string) []scriptCall {
	tokens := scriptTokens(script)
	word := func(i int) string {
		if i >= len(tokens) || tokens[i].quoted {
			return ""
		}
		return tokens[i].text
	}
	names := map[string]string{}
	// literal returns the value of the expression at i, if that is a single token.
	literal := func(i int) string {
		goesOn := word(i+1) == "+" || word(i+1) == "." || word(i+1) == "["
		switch {
		case i >= len(tokens) || goesOn:
			return ""
		case tokens[i].quoted || unicode.IsDigit(rune(tokens[i].text[0])):
			return tokens[i].text
		}
		return names[tokens[i].text]
	}
	var calls []scriptCall
	for i := range tokens {
		if word(i+1) == "=" && word(i) != "" {
			names[word(i)] = literal(i + 2)
		}
		if word(i) != "tools" || word(i+1) != "." || word(i+3) != "(" {
			continue
		}
		fields := map[string]string{}
		for j := i + 5; word(i+4) == "{" && j < len(tokens) && word(j) != "}"; j++ {
			if word(j+1) == ":" {
				fields[tokens[j].text] = literal(j + 2)
			} else if word(j-1) != ":" && (word(j+1) == "," || word(j+1) == "}") {
				fields[word(j)] = names[word(j)]
			}
		}
		process, _ := strconv.Atoi(fields["session_id"]) // 0 names no process
		calls = append(calls, scriptCall{word(i + 2), arguments{
			Cmd: cmp.Or(fields["cmd"], fields["command"]), Workdir: fields["workdir"], Process: process, Patch: literal(i + 4),
			Permissions: fields["sandbox_permissions"],
		}})
	}
	return calls
}

type scriptToken struct {
	text   string
	quoted bool
}

func scriptTokens(s string) []scriptToken {
	var tokens []scriptToken
	for s != "" {
		size := strings.IndexFunc(s, endsWord)
		switch {
		case size < 0:
			return append(tokens, scriptToken{text: s})
		case size > 0:
			tokens = append(tokens, scriptToken{text: s[:size]})
			s = s[size:]
		case strings.HasPrefix(s, "//"):
			_, s, _ = strings.Cut(s, "\n")
		case s[0] == '"' || s[0] == '\'' || s[0] == '`':
			var value string
			value, s = scriptString(s[1:], s[0])
			tokens = append(tokens, scriptToken{value, true})
		case s[0] <= ' ':
			s = s[1:]
		default:
			tokens = append(tokens, scriptToken{text: s[:1]})
			s = s[1:]
		}
	}
	return tokens
}

func endsWord(r rune) bool {
	alphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
	return !alphanumeric && r != '_' && r != '$'
}

// scriptString reads a string literal up to its closing quote.
func scriptString(s string, quote byte) (value, rest string) {
	var out strings.Builder
	for stops := string(quote) + `\`; ; {
		i := strings.IndexAny(s, stops)
		if i < 0 || s[i] == '\\' && i+1 == len(s) {
			return "", ""
		}
		out.WriteString(s[:i])
		if s[i] == quote {
			return out.String(), s[i+1:]
		}
		if r, _, tail, err := strconv.UnquoteChar(s[i:], quote); err == nil {
			out.WriteRune(r)
			s = tail
		} else {
			out.WriteByte(s[i+1])
			s = s[i+2:]
		}
	}
}
