package redact

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A rank says how surely a name marks its value as secret, and so how little
// that value need look like one.
type rank uint8

const (
	unmarked   rank = iota
	faint           // key: the value must be long and random
	loose           // token, DEPLOY_KEY: it must be no word or name
	credential      // api_key, secret: a word counts where it is plainly assigned
	password        // a word counts wherever it stands alone
)

// stems are the English words that name a secret, alone or in an identifier.
var stems = map[string]rank{
	"password": password, "passwd": password, "passphrase": password, "passcode": password, "pass": password, "pwd": password,
	"pswd": password, "pw": password, "psk": password, "pin": password,
	"secret": credential, "credential": credential, "creds": credential, "token": loose, "key": faint, "login": faint,
}

// foreignStems start the words for a password, or for a key, in other languages.
var foreignStems = map[rank]string{
	password: `passwort,passwört,kennwort,wachtwoord,contraseña,contrasena,contrasenya,senha,palavra-passe,mot de passe,motdepasse,` +
		`mot_de_passe,mdp,parola,parolă,lösenord,passord,adgangskode,kodeord,salasana,hasło,haslo,hasła,heslo,geslo,jelszó,jelszav,lozinka,` +
		`slaptažod,şifre,sifre,kata sandi,kata laluan,mật khẩu,mat khau,парол,гасло,лозинка,κωδικός,κωδικό,סיסמ,كلمة المرور,كلمة السر,رمز عبور,گذرواژه,` +
		`पासवर्ड,পাসওয়ার্ড,รหัสผ่าน,密码,密碼,口令,パスワード,暗証番号,비밀번호,비번,암호,패스워드`,
	loose: `schlüssel,geheimnis,zugangsdaten,clave,chave,chiave,clé,jeton,ключ,токен,секрет,密钥,秘钥,金鑰,令牌,トークン,シークレット,apiキー,토큰`,
}

// labelRules find secrets by the word that names them.
func labelRules() (rules []*rule) {
	for stem, most := range stems {
		rules = append(rules, &rule{keywords: []string{stem}, read: func(s string, at span) span {
			return englishLabel(s, at, stem, most).secret(s)
		}})
	}
	for most, list := range foreignStems {
		r := &rule{read: func(s string, at span) span { return foreignLabel(s, at, most).secret(s) }}
		for stem := range strings.SplitSeq(list, ",") {
			first, size := utf8.DecodeRuneInString(stem)
			// Only ASCII is searched in any case.
			for _, spelling := range []string{stem, string(unicode.ToUpper(first)) + stem[size:], strings.ToUpper(stem)} {
				r.keywords = append(r.keywords, string(lowerASCII(spelling)))
			}
		}
		slices.Sort(r.keywords)
		r.keywords = slices.Compact(r.keywords)
		rules = append(rules, r)
	}
	return rules
}

// A label is a name that may be followed, or preceded, by a secret.
type label struct {
	span
	name    string // with any dashes before it
	stem    string // empty if it is not English
	rank    rank
	isWord  bool // it ends in its stem, as it would in a sentence
	isAlone bool // it is only its stem
}

func (l label) secret(s string) span {
	cutShort := strings.HasPrefix(s[l.end:], ellipsis)
	if l.rank == unmarked || cutShort {
		return span{}
	}
	for _, find := range []func(label, string) (span, bool){label.paired, label.assigned, label.argument, label.toldBefore, label.told, label.nearby} {
		if at, decided := find(l, s); decided {
			return at
		}
	}
	return span{}
}

func (l label) isVariable() bool { return l.stem != "" && l.name == strings.ToUpper(l.name) }

var (
	// variants follow a stem and leave it the name of a secret: DB_PASSWORD_PROD.
	variants = text.Words(`prod production live staging stage dev development test qa local admin root user db old new current
		confirm confirmation again value plain plaintext text raw base base64 b64 hex string str key`)
	// aspects follow a stem in the name of a setting: TOKEN_TTL.
	aspects = text.Words(`ttl length len min max limit limits count size budget usage cost rounds iterations age expiry expires expiration
		timeout lifetime interval rotation hasher hashers algorithm alg algo encoder encoding scheme policy strength regex pattern rules
		file path dir url uri endpoint host port name names id ids arn ref type kind format mode method provider source backend store manager
		field fields column header param prefix suffix label placeholder hint prompt error message version env var required enabled
		reset stdin command cmd helper issuer audience scope scopes vault validator validators model region`)
	// switches open the name of a setting: MAX_TOKEN, showPassword.
	switches = text.Words(`max min num use has is no show hide enable disable skip allow ask forgot first second next render`)
	// grants say that the key or token after them lets one in.
	grants = text.Words(`api access auth private secret account signing encryption master license licence app client subscription
		shared bearer refresh bot admin service webhook jwt hmac consumer`)
	// lookups say that the key after them only finds something.
	lookups = text.Words(`sort cache primary foreign partition idempotency public pub publishable object s3 routing hash range row group
		lookup index unique map storage translation i18n project issue shard dedup order lock redis config hot`)
	// gluedToPass are the words that are written in one with a short stem: storepass, bindpw.
	gluedToPass = text.Words(`store key srcstore deststore srckey destkey ssh db new user admin root require bind my sql mysql pg smtp ftp`)
)

func inName(c byte) bool { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// englishLabel returns the identifier around a stem.
func englishLabel(s string, at span, stem string, most rank) label {
	const longest = 64 // on each side
	l := label{span: at, stem: stem}
	goesOn := at.end < len(s) && (isLower(s[at.end]) || isUpper(s[at.end]) && isUpper(s[at.end-1]))
	plural := goesOn && s[at.end]|0x20 == 's' && (at.end+1 == len(s) || !isAlnum(s[at.end+1]))
	if goesOn && !plural {
		return l
	}
	for l.start > max(0, at.start-longest) && inName(s[l.start-1]) {
		l.start--
	}
	for l.end < min(len(s), at.end+longest) && inName(s[l.end]) {
		l.end++
	}
	l.end = at.end + len(strings.TrimRight(s[at.end:l.end], ".-"))
	l.name = s[l.start:l.end]
	head, tail := wordsOf(s[l.start:at.start]), wordsOf(s[at.end:l.end])
	if plural {
		tail = nil
	}
	l.isWord = len(tail) == 0
	l.isAlone = l.isWord && len(head) == 0
	l.rank = l.rankAfter(s, at, head, most)
	switch {
	case slices.ContainsFunc(tail, func(word string) bool { return aspects[word] }):
		l.rank = unmarked
	case plural && (stem == "token" || len(stem) <= len("pass") && stem != "key"):
		l.rank = unmarked
	case plural && stem != "credential", len(head) > 0 && switches[head[0]]:
		l.rank = min(l.rank, loose)
	case slices.ContainsFunc(tail, func(word string) bool { return !variants[word] && !isNumber(word) }):
		l.rank = min(l.rank, faint)
		if most == password && len(stem) > len("pass") {
			l.rank = loose
		}
	}
	return l
}

// rankAfter ranks a stem by the words before it.
func (l label) rankAfter(s string, stem span, head []string, most rank) rank {
	last := ""
	if len(head) > 0 {
		last = head[len(head)-1]
	} else if before := strings.TrimSuffix(s[:l.start], " "); len(before) < l.start { // as in "API key"
		last = strings.ToLower(lastWord(before))
	}
	camel := stem.start > 0 && isUpper(s[stem.start]) && !isUpper(s[stem.start-1])
	glued := stem.start > 0 && isLetter(s[stem.start-1]) && !camel
	switch l.stem {
	case "key", "token":
		switch {
		case grants[last]:
			return credential
		case l.stem == "key" && (glued || lookups[last]):
			return unmarked
		case l.isVariable() && !l.isAlone:
			return most + 1
		}
	case "pass", "pw", "psk", "pin", "pwd":
		if glued && !gluedToPass[last] && l.stem != "pwd" {
			return unmarked
		}
		return l.rankOfShort(s, last)
	case "passwd":
		if strings.HasSuffix(s[:l.start], "etc/") {
			return unmarked
		}
	case "login":
		if !l.isAlone {
			return unmarked
		}
	}
	return most
}

// rankOfShort ranks the stems that have other meanings: tests pass, versions are pinned, a shell prints its pwd.
func (l label) rankOfShort(s, last string) rank {
	const near = 40
	before := strings.ToLower(s[max(0, l.start-near):l.start])
	switch {
	case l.stem == "pin" && (l.name == "PIN" || text.ContainsAny(strings.ToLower(l.name), "card", "sim", "key", "user", "hsm")):
		return password
	case l.stem == "pin" || l.name == "OLDPWD":
		return unmarked
	case l.stem != "pass" || strings.HasPrefix(l.name, "-") || !l.isAlone && (l.isVariable() || gluedToPass[last]):
		return password
	case switches[last]:
		return unmarked
	case text.ContainsAny(before, "user", "login", "-pass"):
		return password
	case l.name == "PASS" && !strings.HasPrefix(s[l.end:], "="):
		return unmarked
	}
	return loose
}

// foreignLabel returns the word that a stem starts, with its ending.
func foreignLabel(s string, at span, most rank) label {
	const longestEnding = 4
	l := label{span: at, rank: most, isWord: true, isAlone: true}
	ending := 0
	for _, r := range s[at.end:] {
		if !unicode.IsLetter(r) || unspaced(r) || !isAlnum(s[at.end-1]) && r < utf8.RuneSelf {
			break
		}
		l.end += utf8.RuneLen(r)
		ending++
		if ending > longestEnding {
			return label{}
		}
	}
	// A short stem is also a part of other words.
	previous, _ := utf8.DecodeLastRuneInString(s[:at.start])
	first, _ := utf8.DecodeRuneInString(s[at.start:])
	short := utf8.RuneCountInString(s[at.start:at.end]) <= len("senha") && !unspaced(first)
	if short && (unicode.IsLetter(previous) || ending > 0 && isAlnum(s[at.end-1])) {
		return label{}
	}
	if strings.HasPrefix(s[l.end:], "_") {
		l.end = skip(s, l.end, lowerCase+capitals+"_")
		l.rank, l.isWord = loose, false
	}
	l.name = s[l.start:l.end]
	return l
}

// namesSecret reports whether a text has a word for a secret in it, as a form's caption has.
func namesSecret(s string) bool {
	s = strings.ToLower(s)
	return text.ContainsAny(s, "passw", "passphrase", "token", "api key") || text.ContainsAny(s, foreignPasswords()...)
}

var foreignPasswords = sync.OnceValue(func() []string { return strings.Split(foreignStems[password], ",") })
