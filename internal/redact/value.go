package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A value is a word or a quoted string that may be a secret.
type value struct {
	span   // without its quotes
	text   string
	quoted bool
	next   int // the index after it and its quotes
}

var quotes = [][2]string{
	{`"""`, `"""`}, {`'''`, `'''`}, {`\"`, `\"`}, {`"`, `"`}, {`'`, `'`}, {"`", "`"}, {"&quot;", "&quot;"},
	{"“", "”"}, {"„", "“"}, {"‘", "’"}, {"«", "»"}, {"「", "」"},
}

// valueAt reads the value that starts at index i.
func valueAt(s string, i int) value {
	// Bold type, or the prefix of a raw or wide string.
	if bold := strings.HasPrefix(s[i:], "**") && !strings.HasPrefix(s[i:], "***"); bold {
		i += len("**")
	}
	if i+1 < len(s) && strings.IndexByte("bruNL@", s[i]) >= 0 && (s[i+1] == '"' || s[i+1] == '\'') {
		i++
	}
	for _, pair := range quotes {
		if strings.HasPrefix(s[i:], pair[0]) {
			return quotedAt(s, i+len(pair[0]), pair[1])
		}
	}
	end := bareEnd(s, i)
	bare := strings.TrimSuffix(strings.TrimRight(s[i:end], `.,;:\`), "**")
	if strings.HasSuffix(s[i:end], "...") {
		bare = s[i:end]
	}
	// A bracket that it did not open belongs to the text around it.
	for _, pair := range []string{"()", "[]", "{}"} {
		if strings.HasSuffix(bare, pair[1:]) && !strings.Contains(bare, pair[:1]) {
			bare = strings.TrimRight(bare, pair[1:]+",;.")
		}
	}
	return value{span: span{i, i + len(bare)}, text: bare, next: i + len(bare)}
}

// quotedAt reads up to the closing quote. Without one, the value is the rest of a text that was cut off, or else a word.
func quotedAt(s string, start int, closing string) value {
	within := lineAfter(s, start)
	if closing == `"""` || closing == `'''` {
		start = skip(s, start, " \n")
		within = s[start:]
	}
	for i := 0; i < len(within); i++ {
		if strings.HasPrefix(within[i:], closing) {
			inner := strings.TrimSuffix(strings.TrimRight(within[:i], "\n"), `\r`)
			return value{span: span{start, start + len(inner)}, text: inner, quoted: true, next: start + i + len(closing)}
		}
		if within[i] == '\\' && closing == `"` {
			i++
		}
	}
	end := start + len(within)
	if end < len(s) || strings.HasPrefix(within, " ") {
		end = bareEnd(s, start)
	}
	return value{span: span{start, end}, text: s[start:end], next: end}
}

// bareEnd returns where a value without quotes ends.
func bareEnd(s string, start int) int {
	first, _ := utf8.DecodeRuneInString(s[start:])
	for i, r := range s[start:] {
		rest := s[start+i+1:]
		switch {
		case unicode.IsSpace(r), unspaced(r) != unspaced(first):
		case r == '"' || r == '`' || r == '\'' && (rest == "" || !isAlnum(rest[0])):
		case r == '\'' && s[start] == '-': // -p'…'
		case r == '\\' && prefixIn(rest, "n", `"`) != "":
		case r == '<' && strings.HasPrefix(rest, "/"):
		case (r == ';' || r == '&' || r == ',') && startsSetting(rest):
		default:
			continue
		}
		return start + i
	}
	return len(s)
}

// startsSetting reports whether s opens with the next name= of a connection string or a query.
func startsSetting(s string) bool {
	const shortest, longest = 3, 32
	name, _, found := strings.Cut(s[:min(len(s), longest)], "=")
	return found && len(name) >= shortest && isLetter(name[0]) && strings.Trim(name, lowerCase+capitals+"_ ") == ""
}

// endsLine reports whether nothing but a comment follows the value.
func (v value) endsLine(s string) bool {
	rest := strings.TrimSpace(lineAfter(s, v.next))
	return rest == "" || rest[0] == '#'
}

// endsSentence reports whether a full stop or the end of the line follows the value.
func (v value) endsSentence(s string) bool {
	rest := lineAfter(s, v.next) + " "
	return v.endsLine(s) || strings.HasPrefix(rest, ". ")
}

// inCode reports whether the value is a variable among arguments or fields.
func (v value) inCode(s string) bool { return !v.quoted && prefixIn(s[v.next:], ",", ")", "}") != "" }

// secretIf returns the value's place if it is a secret.
func (v value) secretIf(secret bool) span {
	if !secret {
		return span{}
	}
	return v.span
}
