package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	// copulas stand between the name of a secret and the secret.
	copulas = text.Words(`is was are be 's becomes remains reads = - – — ist lautet war es era est é è är er je jest to on adalah là это є`)
	// fillers may follow a copula.
	fillers = text.Words(`now still just simply always currently actually probably literally also set changed reset been jetzt nun ahora maintenant теперь`)
	// qualifiers open the words between a name and its copula: "for the test database".
	qualifiers = text.Words(`for of on in at to from i we you they that which has had should will must here there used`)
	// roles stand between a secret and its name: "as the password".
	roles    = text.Words(`as is for als ist como es comme est come как`)
	articles = text.Words(`the a my your our its their new das dein mein la le el tu mi`)
)

// told reads a secret that a sentence gives after its name.
func (l label) told(s string) (span, bool) {
	const mostWords, near = 9, 60
	verb := l.stem == "pass" && l.rank != password
	if !l.isWord || verb {
		return span{}, false
	}
	english := l.stem != ""
	changing := text.ContainsAny(strings.ToLower(lineBefore(s[max(0, l.start-near):], min(l.start, near))), "change", "set ", "update", "rotate")
	at := skip(s, l.end, "*`\"")
	link := "" // the word that said that the secret comes next
	for n := range mostWords {
		start := skipBlanks(s, at)
		if (link != "" || n == 0) && lineAfter(s, start) == "" {
			heads := l.rank == password && strings.Trim(lineBefore(s, l.start), "#* ") == ""
			return l.below(s, start, ""), link != "" || heads
		}
		v := valueAt(s, start)
		if strings.HasPrefix(s[start:], "'s ") {
			v = value{text: "'s", next: start + len("'s")}
		}
		word := strings.ToLower(v.text)
		first, _ := utf8.DecodeRuneInString(word)
		parted := start > at || !english && !isAlnum(s[l.end-1])
		if (link != "" || n == 0 && parted) && l.tells(s, v, link) {
			return v.span, true
		}
		at = v.next
		changing = changing || word == "changed" || word == "set" || word == "reset"
		switch {
		case strings.Contains(v.text, "REDACTED") || strings.ContainsAny(v.text, "。，"):
			return span{}, true
		case word == "/" && n > 0 && (l.stem == "login" || strings.HasPrefix(l.stem, "cred")):
			link = word
		case strings.HasPrefix(s[at:], ":") && l.rank >= credential || strings.HasPrefix(s[at:], ":") && (n == 0 || link != ""):
			at++
			link = ":"
		case prefixIn(s[at:], ".", ",", ";") != "" && link == "" || word == "":
			return span{}, false
		case english && word == "to" && changing, copulas[word] && (!english || word != "to" && word != "on"), unspaced(first):
			link = word
		case link != "" && fillers[word]:
		case strings.HasPrefix(s[at:], " / "):
			link = ""
		case link != "" || english && n == 0 && !qualifiers[word] && !fillers[word] && word[0] != '(':
			return span{}, false
		default:
			at = skip(s, at, ")")
		}
	}
	return span{}, false
}

// tells reports whether the value after a link, or right after the label, is a secret.
func (l label) tells(s string, v value, link string) bool {
	const shortestWord = 6
	switch {
	case l.stem == "login" || link == "/":
		return link == "/" && madeUp(v.text)
	case link == "" && l.rank < password: // "token 3f9a" is as often an id
		return random(v.text) || l.rank == credential && !l.isAlone && madeUp(v.text)
	case l.looksSecret(v.text):
		return true
	case l.rank < password || !mayBeSecret(v.text):
		return false
	case isNumber(v.text):
		return link != "" && len(v.text) >= shortestWord || l.stem == "pin"
	case l.stem == "pin":
		return false
	case v.quoted:
		inSQL := link == "" && s[v.start-1] == '\''
		return inSQL || link != "" && !strings.ContainsAny(v.text, "_(") && !describes(v.text)
	}
	// Only of English do we know which words describe a password.
	plainly := strings.HasPrefix(l.stem, "passw") && (link == "is" || link == "to")
	return plainly && len(v.text) >= shortestWord && v.endsSentence(s) && !describes(v.text) && !strings.ContainsAny(v.text, "-_(")
}

// toldBefore reads a secret that a sentence gives before its name.
func (l label) toldBefore(s string) (span, bool) {
	const near, mostWords = 100, 4
	if !l.isWord || l.rank < credential {
		return span{}, false
	}
	from := l.start - len(lineBefore(s[max(0, l.start-near):], min(l.start, near)))
	words := strings.Fields(s[from:l.start])
	for n, word := range slices.Backward(words) {
		between := len(words) - 1 - n
		if between == mostWords || n == 0 {
			break
		}
		if !roles[strings.ToLower(word)] || between > 0 && !articles[words[n+1]] && word != "as" {
			continue
		}
		role := from + strings.LastIndex(s[from:l.start], " "+word+" ")
		start := strings.LastIndex(s[:max(role, 0)], words[n-1])
		if start < from {
			break
		}
		// In "as the password hasher" the label only qualifies another word.
		following, _, _ := strings.Cut(strings.TrimPrefix(lineAfter(s, l.end), " "), " ")
		v := valueAt(s, start)
		secret := madeUp(v.text) && !aspects[strings.ToLower(strings.TrimRight(following, ".,"))] && !strings.HasSuffix(following, ellipsis)
		return v.secretIf(secret), secret
	}
	return span{}, false
}

// entering holds the verbs that a password follows.
var entering = text.Words("enter type use try paste")

// nearby reads a word that can hardly be anything but a password, anywhere in the sentence that speaks of one.
func (l label) nearby(s string) (span, bool) {
	const mostWords, near = 12, 80
	if l.rank != password || !l.isWord || l.stem == "pin" {
		return span{}, false
	}
	at := l.end
	for range mostWords {
		start := skip(s, at, " \t,:()")
		v := valueAt(s, start)
		ended := v.next == start || strings.Contains(v.text, "REDACTED")
		if ended {
			break
		}
		if start > l.end && strong(v.text) {
			return v.span, true
		}
		at = v.next
	}
	from := l.start - len(lineBefore(s[max(0, l.start-near):], min(l.start, near)))
	words := wordsOfCommand(s[:l.start], from)
	for i := 1; i < len(words); i++ {
		if entering[strings.ToLower(words[i-1].text)] && strong(words[i].text) {
			return words[i].span, true
		}
	}
	return span{}, false
}
