package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Each method here looks for a label's value in one form. It reports whether
// the text has that form, and returns an empty span if the value is no secret.

// closers may stand between a name and its operator: "password", **password**, env['PASSWORD'].
const closers = "\\\"'`]*"

var (
	// annotation is a type between a name and its value.
	annotation = text.Pattern(`^(?:: ?[&\w.\[\]<>|' ]{1,24}?| (?i:as )?(?i:string)) ?= `)
	// valueField follows a name that is itself a value: name: DB_PASSWORD, value: …
	valueField = text.Pattern(`^:?(?:</\w+>|[\s,;{"'\\])+(?:(?:type|sync|sensitive|secure)\W+\w+\W+)?(?:send |<(?i:value|string)>|(?i:(?:parameter)?value|default)["'\\]*\s*[:=]\s*)`)
)

// paired reads a value that has a field of its own.
func (l label) paired(s string) (span, bool) {
	const near = 80
	rest := s[l.end:min(len(s), l.end+near)]
	if !text.ContainsAny(rest, "alue", "default", "<string>", "send ") {
		return span{}, false
	}
	field := valueField().FindString(rest)
	if field == "" {
		return span{}, false
	}
	v := valueAt(s, l.end+len(field))
	return v.secretIf(l.looksSecret(v.text) || l.rank >= credential && mayBeSecret(v.text) && !expression().MatchString(v.text)), true
}

// assigned reads a value after an operator.
func (l label) assigned(s string) (span, bool) {
	closed := skip(s, l.end+len(prefixIn(s[l.end:], "[]")), closers)
	at := skipBlanks(s, closed)
	operator := prefixIn(s[at:], "===", "==", "!==", "!=", ":=", "?=", "||=", "??", "||", "=>", "<-", "=", "::", ":-", ":", "：", "＝", ">", "(", ",", "|", "->", "→")
	if operator == ":" || operator == "" && at > closed {
		rest := s[closed:min(len(s), closed+32)]
		if strings.Contains(rest, "= ") && annotation().MatchString(rest) {
			operator, at = "=", closed+len(annotation().FindString(rest))-len("= ")
		}
	}
	if operator == "" || l.stem == "login" {
		return span{}, false
	}
	after := at + len(operator)
	if strings.HasPrefix(s[after:], "** ") {
		after += len("**")
	}
	start := skipBlanks(s, after)
	v := valueAt(s, start)
	switch operator {
	case "::":
		return span{}, true
	case "(", ",": // setPassword("…"), define('PASSWORD', '…')
		call := operator == "(" && at == l.end || operator == "," && closed > l.end
		return v.secretIf(v.quoted && l.rank >= credential && madeUp(v.text)), call
	case "===", "==", "!==", "!=", "??", "||":
		return v.secretIf(v.quoted && l.looksSecret(v.text) || l.rank >= credential && generated(v.text)), true
	case "|", "->", "→":
		return v.secretIf(start > after && l.rank >= credential && madeUp(v.text)), true
	case ":-":
		return v.secretIf(l.rank >= credential && madeUp(v.text)), true
	case ">":
		start = skip(s, after, " \t\n")
		v = valueAt(s, start)
		if cdata := prefixIn(s[start:], "<![CDATA["); cdata != "" {
			v = quotedAt(s, start+len(cdata), "]]>")
		}
		closes := strings.HasPrefix(s[skip(s, v.next, " \t\n"):], "</") && !strings.HasSuffix(s[:l.start], "</")
		return v.secretIf(closes && (l.looksSecret(v.text) || l.rank >= credential && mayBeSecret(v.text))), true
	}
	if opening := strings.TrimSpace(lineAfter(s, start)); opensBlock[opening] || strings.HasPrefix(opening, "<<") {
		return l.below(s, start, opening), true
	}
	tight := (operator == "=" || l.name == "pass") && at == closed && start == after
	if tight && s[start] == '{' { // as ODBC quotes
		inner := quotedAt(s, start+1, "}")
		if inner.quoted && (inner.next >= v.end || s[inner.next] == ';') {
			return inner.secretIf(l.rank == password && madeUp(inner.text)), true
		}
	}
	if operator == "=" && at == closed && !tight && !v.quoted && strings.Contains(v.text, "=") {
		return span{}, true // it is left empty, and the next setting follows
	}
	if phrase := l.passphrase(s, v); phrase.end > 0 {
		return phrase, true
	}
	secret := l.looksSecret(v.text) || l.givesWords(s, v, tight)
	// In "credentials: admin / …" the secret is still to come.
	return continued(s, v).secretIf(secret), secret || !strings.HasPrefix(s[v.next:], " / ")
}

// givesWords reports whether an assigned value is a secret although it is made of words, or is a number.
func (l label) givesWords(s string, v value, tight bool) bool {
	const shortestKey = 8
	switch {
	case l.rank < credential || !mayBeSecret(v.text):
		return false
	case isNumber(v.text):
		return l.rank == password || len(v.text) >= shortestKey
	case l.stem == "pin":
		return false
	case tight && l.isVariable():
		return true
	case v.quoted:
		return l.rank == password || tight || l.isVariable() || !strings.ContainsAny(v.text, " _-./:")
	case v.inCode(s) || expression().MatchString(v.text) || strings.EqualFold(v.text, l.name):
		return false
	}
	return tight || l.rank == password && v.endsLine(s) && !describes(v.text)
}

// passphrase returns the rest of the line if that is several words that make no sentence.
func (l label) passphrase(s string, first value) span {
	if l.stem != "passphrase" || first.quoted {
		return span{}
	}
	phrase := strings.TrimSpace(lineAfter(s, first.start))
	common := 0
	words := strings.Fields(phrase)
	for _, word := range words {
		if ordinaryWords[word] || !plainWord(word) {
			common++
		}
	}
	if len(words) < 3 || common > 1 {
		return span{}
	}
	return span{first.start, first.start + len(phrase)}
}

// continued takes in the further pieces of a string that is written in several.
func continued(s string, v value) value {
	for v.quoted {
		at := skip(s, v.next, " \t\n+\\")
		more := valueAt(s, at)
		joined := strings.ContainsAny(s[v.next:at], "+\\\n") && prefixIn(s[more.next:], ":", " =", "=") == ""
		if !joined || !more.quoted || more.text == "" || strings.Contains(more.text, " ") {
			break
		}
		v.end, v.next = more.end, more.next
	}
	return v
}

// opensBlock holds what may end the line of a name whose value is on the next.
var opensBlock = map[string]bool{"": true, "|": true, "|-": true, "|+": true, ">": true, ">-": true, "(": true, "```": true}

// below reads a value on the lines after index i.
func (l label) below(s string, i int, opening string) span {
	start := skip(s, i+len(lineAfter(s, i)), " \t\n")
	if strings.HasPrefix(s[start:], "```") {
		start = skip(s, start+len(lineAfter(s, start)), " \t\n")
	}
	v := valueAt(s, start+len(prefixIn(s[start:], "- ")))
	depth := len(lineBefore(s, start))
	indented := depth > skip(lineBefore(s, l.start), 0, " \t")
	if block := prefixIn(opening, "|", ">") != ""; block && indented && l.rank >= credential && !strings.Contains(lineAfter(s, start), ": ") {
		end := start + len(lineAfter(s, start))
		for end < len(s) && skip(s, end+1, " \t")-(end+1) >= depth {
			end += 1 + len(lineAfter(s, end+1))
		}
		return value{span: span{start, end}}.secretIf(madeUp(v.text) || mayBeSecret(lineAfter(s, start)))
	}
	isField := prefixIn(s[v.next:], ":", " =") != "" || !v.quoted && strings.Contains(strings.TrimRight(v.text, "="), "=")
	switch {
	case isField:
		return span{}
	case v.quoted:
		return continued(s, v).secretIf(l.looksSecret(v.text) || indented && l.rank == password && mayBeSecret(v.text))
	}
	return v.secretIf(v.endsSentence(s) && l.looksSecret(v.text))
}

// setters take a variable's name and its value as two words.
var setters = text.Words("setx setenv env set x gx")

// argument reads the word after a flag, or after a name that a command sets.
func (l label) argument(s string) (span, bool) {
	closed := skip(s, l.end, `"'`)
	start := skipBlanks(s, closed)
	before := strings.TrimRight(s[:l.start], `"' `)
	isFlag := strings.HasPrefix(l.name, "-") || strings.HasSuffix(s[:l.start], " /")
	isSet := !l.isAlone && setters[strings.ToLower(lastWord(before))] && l.isVariable()
	if start == closed || !isFlag && !isSet {
		return span{}, false
	}
	if flag := prefixIn(s[start:], "--body ", "-b ", "--value ", "-Value "); flag != "" {
		start += len(flag)
	}
	v := valueAt(s, start)
	if strings.HasPrefix(v.text, "pass:") { // which is a label of its own
		return span{}, true
	}
	const longestWord = 11 // as in "the --password flag", "--password takes a value"
	talkedOf := !v.quoted && plainWord(v.text) && len(v.text) <= longestWord && !v.endsLine(s) && prefixIn(s[v.next:], " -") == ""
	words := (l.rank == password || isSet && l.rank == credential) && mayBeSecret(v.text) && !talkedOf && !describes(v.text)
	return v.secretIf(l.looksSecret(v.text) || words), true
}
