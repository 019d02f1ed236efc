package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	reference = text.Pattern(`^(?:-?\$[({]| ?[+.] |X{6,}$|[\w-]{0,12}(?:\.{3}|…)$|\$[A-Za-z_]+\b|\$[A-Z][A-Z\d]*_[A-Z\d_]+\b|\$\d$|\\\$|%\w+%|%[sv]\b|%\(|#\{|[<{\[(]|\*{3}|x{3,}|\.{3}|…)`)
	location  = text.Pattern(`^(?:[~.]*/[a-z./_-]*$|[~.]*/[\w.-]+/[\w./-]*$|[~.]+/|[A-Za-z]:[\\/]|[a-z][a-z\d+]*://|(?:env|file|fd|arn):|` +
		`[\w./@-]+\.[a-z]{1,4}(?::\d+)*$|\d+(?:\.\d+){3}|\d+:\d+)`)
	quantity   = text.Pattern(`^(?:[v^~<>=]*\d+(?:\.\d+)+\S*|\d{4}-\d\d-\d\d\S*|\d[\d,_.]*[+-]?(?i:[kmgbshdwx%]|[kmg]i?b|ms|mins?|secs?|px|r?em|th|(?:bit|byte|char|character|digit|day|hour|minute|second)s?))$`)
	expression = text.Pattern(`^[&*!@]?[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*(?:[(\[<](?:$|.*[)\]>(]$|[A-Za-z_.$]+$)|(?:\??\.|::|->)[A-Za-z_]+!?$)`)
	identifier = text.Pattern(`^[-*&!@:]*[A-Za-z_][\w./:-]*[?!]?$`)
	// technical is a word of the trade with a digit in it.
	technical = text.Pattern(`^(?:[a-z]\d\d?|(?:sha|md|aes|rsa|hs|rs|es|ps|ed|x|p|base|utf|int|uint|float|u|i|pkcs|pbkdf|oauth|auth|ipv|http|tls|ec|fido|wpa|log|neo|` +
		`argon|blake|chacha|poly|crc|secp|curve|uuid|uuidv|python|sqlite|route|win)(?:[0-8]|12|16|20|32|53|64|128|256|384|509|512|1305|2048|4096|25519)(?:id|[a-z]\d?)?|2fa|e2e|k8s|i18n|a11y|1password)$`)
)

// placeholder reports whether a value only stands for a secret, as $TOKEN, <key> and *** do, or is a ruled line.
func placeholder(s string) bool {
	blank := !strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	return blank || strings.Contains(s, "REDACTED") || reference().MatchString(s) && !generated(s)
}

// refersElsewhere reports whether a value is a placeholder, a place or an amount.
func refersElsewhere(s string) bool {
	return placeholder(s) || (location().MatchString(s) || quantity().MatchString(s)) && !generated(s)
}

// isName reports whether s is made of words, as S3_BUCKET_NAME, os.Getenv and argon2id are.
func isName(s string) bool {
	madeUp := func(word string) bool { return !plainWord(word) && !technical().MatchString(word) }
	return !scrambled(s) && !generated(s) && (identifier().MatchString(s) && !slices.ContainsFunc(wordsOf(s), madeUp) || isTechnical(s))
}

// isTechnical reports whether s ends in a term of the trade, however that is spelled: scram-sha-256.
func isTechnical(s string) bool {
	words := wordsOf(s)
	last := max(0, len(words)-2)
	term := strings.Join(words[last:], "")
	spelled := strings.Trim(s, lowerCase+capitals+digits+"-_") == ""
	return spelled && plainWord(strings.Join(words[:last], "")) && technical().MatchString(term)
}

// isConstant reports whether s is named as a variable of the environment is.
func isConstant(s string) bool {
	return strings.Contains(s, "_") && s == strings.ToUpper(s) && isName(strings.TrimRight(s, digits))
}

// madeUp reports whether s looks like nothing but a password or a key.
func madeUp(s string) bool {
	const shortest = 6
	if len(s) < shortest || strings.Contains(s, " ") || !strings.ContainsFunc(s, unicode.IsLetter) {
		return false
	}
	if generated(s) {
		return true
	}
	mixed := strings.ContainsAny(s, digits) || strings.ContainsAny(s[1:len(s)-1], "!@#$%^&*+?~") || scrambled(s)
	return mixed && !strings.HasPrefix(s, "--") && !refersElsewhere(s) && !isName(s) && !isConstant(s) && !expression().MatchString(s)
}

// strong reports whether s is made as the rules for passwords ask, and so is neither a user, a host, a commit nor a test.
func strong(s string) bool {
	const shortest = 8
	mixed := s != strings.ToLower(s) && s != strings.ToUpper(s) && !strings.HasPrefix(s, "Test") || strings.ContainsAny(s, "!@#$%&*")
	hex := strings.Trim(s, digits+"abcdef-") == ""
	return len(s) >= shortest && !hex && !strings.ContainsAny(s, `/\=:(|{}`) && (mixed || random(s)) && strings.ContainsAny(s, digits) && madeUp(s)
}

// random reports whether s is long, and goes back and forth between letters and digits as no name does.
func random(s string) bool {
	const shortest, fewestChanges = 8, 3
	changes := 0
	for i := 1; i < len(s); i++ {
		if isAlnum(s[i-1]) && isAlnum(s[i]) && isDigit(s[i-1]) != isDigit(s[i]) {
			changes++
		}
	}
	return len(s) >= shortest && (changes >= fewestChanges || scrambled(s)) && madeUp(s)
}

// generated reports whether s changes between capitals, small letters, digits and signs
// at every other step. Then it is no path, placeholder or code, however it starts.
func generated(s string) bool {
	const shortest = 12
	if len(s) < shortest || text.ContainsAny(s, " ", "a-z", "0-9", "REDACTED", "${", "://") {
		return false
	}
	class := func(c byte) [3]bool { return [3]bool{isLower(c), isUpper(c), isDigit(c)} }
	changes := 0
	for i := 1; i < len(s); i++ {
		if class(s[i-1]) != class(s[i]) {
			changes++
		}
	}
	return 2*changes >= len(s) && strings.ContainsAny(s, capitals) && strings.ContainsAny(s, lowerCase)
}

// scrambled reports whether s changes case more often than any identifier does.
func scrambled(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		if isLower(s[i-1]) && isUpper(s[i]) {
			changes++
		}
	}
	return len(s) >= 16 && changes*5 >= len(s)
}

// ordinaryWords are the types, states and small words that follow the name of a secret in code and in prose.
var ordinaryWords = text.Words(`true false null none nil yes no on off undefined empty unset default auto prompt stdin inherit include omit
	string str text bytes byte varchar char int integer number bool boolean any unknown object value input field option secure
	optional mandatory necessary always never needed wrong right correct incorrect valid invalid hidden blank weak strong short long simple
	random unique secret private public present absent known given shown written chosen taken stolen forgotten broken gone lost
	kept sent read reset set same different fine okay ok good bad safe unsafe insecure enough plaintext cleartext temporary
	stale old new ready there here below above elsewhere somewhere everywhere again anyway instead itself important redundant
	obsolete static dynamic constant complex visible sensitive irrelevant useless pointless numeric alphanumeric ready
	required missing expired error failure success pass fail todo tbd example placeholder your my the a an is are be not must
	should can cannot enter please to of for in with at and or flag argument parameter bcrypt scrypt bearer basic keychain vault
	same-origin erforderlich falsch requerida obligatoire`)

// ordinary reports whether a word or phrase says something of a secret, and is not one.
func ordinary(s string) bool {
	phrase := strings.Contains(s, " ")
	if !phrase && strings.ContainsAny(s, digits) {
		return isTechnical(s)
	}
	words := wordsOf(s)
	common := 0
	for _, word := range words {
		if ordinaryWords[word] {
			common++
		}
	}
	if phrase || len(words) == 0 {
		return 2*common > len(words) || namesSecret(s)
	}
	// Such as hashedPassword, your-api-key, and a caption in any language.
	last := words[len(words)-1]
	return common == len(words) || stems[last] != unmarked || words[0] == "your" || slices.Contains(foreignPasswords(), strings.ToLower(s))
}

// describes reports whether a word ends as English adjectives and participles do.
func describes(word string) bool {
	ends := func(ending string) bool { return strings.HasSuffix(word, ending) }
	return plainWord(word) && slices.ContainsFunc([]string{"ed", "ing", "ly", "ble", "ive", "ory", "ous", "al", "ic", "less"}, ends)
}

// looksSecret reports whether a value is a secret by its looks, wherever near the label it stands.
func (l label) looksSecret(s string) bool {
	const shortestKey = 10
	if l.rank == faint {
		return random(s) && len(s) >= shortestKey || l.stem != "key" && strong(s)
	}
	return madeUp(s)
}

// mayBeSecret reports whether a value that is plainly given as a secret can be one, though it is made of words.
func mayBeSecret(s string) bool {
	const shortest, shortestNumber = 3, 4
	if isNumber(s) {
		return len(s) >= shortestNumber
	}
	return len(s) >= shortest && !strings.HasPrefix(s, "-") && !refersElsewhere(s) && !isConstant(s) && !ordinary(s)
}
