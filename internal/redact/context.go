package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// contextRules find what gitleaks leaves out: secrets known by where they
// stand rather than by their shape, and tokens of nearly the right shape.
func contextRules() []*rule {
	const (
		// A value is quoted, cut off before its closing quote, or bare.
		value = `(?:\\?"([^"\n]{2,}[^"\n\\])\\?"|'([^'\n]{3,})'|["']([^\s"'][^"'\n]{2,})$|([^\s"'` + "`" + `]{3,}))`
		name  = `(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|credentials?|(?:api|access|auth|private|secret|account|signing|encryption|master|license)[_-]?key)`
	)
	names := secretWords
	return []*rule{
		{pattern: text.Pattern(`://[^\s/:@]*:([^\s/]+|[^\s@/\d][^\s@]*)@`), keywords: []string{"://"}, local: true, harmless: placeholder},
		{pattern: text.Pattern(`://([\w.~-]{16,})@`), keywords: []string{"://"}, local: true},
		{pattern: text.Pattern(`(?i)[?&](?:sig|signature|x-amz-signature|key|auth|code)=([\w%+/=.-]{12,})`),
			keywords: []string{"sig=", "signature=", "key=", "auth=", "code="}},
		{pattern: text.Pattern(`(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token|digest) +)?|bearer +)([\w.~+/=-]{8,})`),
			keywords: []string{"authorization", "bearer"}, harmless: prose},
		{pattern: text.Pattern(`(?i)\bcookie: *([\w-]+=[^\n"']+)`), keywords: []string{"cookie:"}, harmless: placeholder},
		// KEY=value, --password=value
		{pattern: text.Pattern(`(?i)(?:` + name + `|(?-i:_KEY|\bPwd))(?:_[a-z]+)?=` + value), keywords: names, local: true, operators: "=",
			quick: quickly(assignsToName), harmless: assigned},
		// key: value, "key": "value", key = value
		{pattern: text.Pattern(`(?i)` + name + `\\?["']?[ \t]*(?::=|=>|:| =)[ \t]*` + value), keywords: names, local: true, operators: "=:",
			quick: quickly(assignsToName), harmless: prose},
		{pattern: text.Pattern(`(?i)passw(?:or)?d["']?[ \t]*[:=][ \t]*["']([^\s"']{4,})["']`), keywords: []string{"passw"}, local: true, operators: "=:", harmless: placeholder},
		{pattern: text.Pattern(`(?i)<[\w-]*` + name + `>([^<\s]{4,})</`), keywords: names, local: true, operators: ">", harmless: setting},
		{pattern: text.Pattern(`(?i)\b(?:identified by|(?:with|encrypted) password) +'([^'\n]{3,})'`), keywords: []string{"identified by", " password '"}, harmless: placeholder},
		{pattern: text.Pattern(`\b(?:_auth|auth")\s*[=:]\s*"?([A-Za-z0-9+/]{16,}={0,2})`), keywords: []string{"_auth", `auth"`}, local: true, operators: "=:"},
		{pattern: text.Pattern(`(?i)(?:^|\s)--?(?:[a-z]+-)*` + name + ` +` + value), keywords: names, local: true, quick: quickly(hasSecretFlag), harmless: argument},
		{pattern: text.Pattern(`(?i)\b(?:password|passphrase|secret|token|key)(?: for [\w.-]+| to [\w.-]+)?(?: is| was)?:? +` + "[`\"']?([^\\s\"'`]{6,})"),
			keywords: names, local: true, quick: quickly(tellsSecret), harmless: notRandom},
		{pattern: text.Pattern(`\b(?:mysql\w*|mariadb\w*)\b[^\n|;&]* -p` + value), keywords: []string{"mysql", "mariadb"}, harmless: placeholder},
		{pattern: text.Pattern(`\b(?:(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump)?)\b[^\n|;&]*? -p|redis-cli\b[^\n|;&]*? -a) *` + value),
			keywords: []string{"sshpass", "login", "mongo", "redis-cli"}, harmless: setting},
		{pattern: text.Pattern(`(?:^|\s)(?:-u|--user)[ =]["']?[^\s:"']+:([^\s"']{3,})`), keywords: []string{"-u ", "--user"}, local: true, harmless: notLogin},
		{pattern: text.Pattern(`\b((?:sk-(?:ant-|proj-|or-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|gsk_|xai-|pypi-|AIza)[\w-]{16,})`),
			keywords: []string{"sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "npm_", "hf_", "gsk_", "xai-", "pypi-", "aiza"},
			harmless: func(secret, _ string) bool { return !strings.ContainsAny(secret, digits+capitals) }},
		{pattern: text.Pattern(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`), keywords: []string{"akia", "asia"}},
		{pattern: text.Pattern(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), keywords: []string{"eyj"}},
	}
}

const digits, capitals, lowerCase = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz"

var (
	reference  = text.Pattern(`^(?:-?\$[({]| ?\+ |X{6,}$|[\w-]{0,12}(?:\.{3}|…)$|\$[A-Za-z_]+\b|\$[A-Z][A-Z\d]*_[A-Z\d_]+\b|\\\$|%\w+%|%[sv]\b|[<{\[(]|\*{3}|x{3,}|\.{3}|…)`)
	simple     = text.Pattern(`(?i)^(?:true|false|null|none|nil|yes|off|\d{1,5}(?::\d+)?|[~.]*/[a-z./_-]*|[~.]*/[\w./-]+\.[a-z]{2,4})[,;.)]*$`)
	identifier = text.Pattern(`^[-*&!]*[A-Za-z_][A-Za-z_./:-]*(?:[(\[<].*)?[,;.:!?)\]}|*]*$`)
	expression = text.Pattern(`^[A-Za-z_]+(?:(?:\.[A-Za-z_]+)+[,)]*$|(?:\.[A-Za-z_]+)*[(\[]|(?:_[a-z]+)*[,)]+$)`)
	fileName   = text.Pattern(`^[\w./-]+\.[a-z]{1,4}(?::\d+)*[,;.:)]*$`)
)

// placeholder reports whether a value only stands for a secret: $TOKEN, <key>, ***.
func placeholder(secret, _ string) bool { return reference().MatchString(secret) }

// setting also clears flags, small numbers and paths: USE_TOKEN=true, MAX_TOKEN=4096.
func setting(secret, match string) bool {
	return placeholder(secret, match) || simple().MatchString(secret)
}

// assigned also clears the code that follows an equals sign: f(token=self.token).
func assigned(secret, match string) bool {
	name, _, _ := strings.Cut(match, "=")
	bare := !strings.ContainsAny(match, `"'`)
	if setting(secret, match) {
		return true
	}
	inCode := bare && name != strings.ToUpper(name)
	echoesName := strings.EqualFold(strings.TrimRight(secret, ",)"), name)
	return inCode && (echoesName || expression().MatchString(secret))
}

// argument judges the word after a flag. After --password it is a password
// unless it is a plain word, as in "the --password flag".
func argument(secret, match string) bool {
	if strings.Contains(match, "-pass") && !strings.HasPrefix(secret, "-") {
		return setting(secret, match) || plainWord(strings.TrimRight(secret, ".,;:)")) && len(secret) < 12
	}
	return prose(secret, match)
}

// notLogin clears the other uses of -u: docker -u app:app, date -u +%H:%M, git push -u origin a:b.
func notLogin(secret, match string) bool {
	dateOrURL := strings.Contains(match, "+%") || strings.HasPrefix(secret, "//")
	userAndGroup := strings.Contains(match, secret+":"+secret)
	return dateOrURL || userAndGroup || setting(secret, match)
}

// code clears names, files and commit ids, which the catch-all rule takes for
// keys when they follow a word such as "auth" and a comma or colon.
func code(secret, _ string) bool {
	commit := len(secret) <= 12 && strings.Trim(secret, digits+"abcdef") == ""
	return commit || fileName().MatchString(secret) || isName(secret)
}

func isName(s string) bool { return identifier().MatchString(s) && !scrambled(s) }

// prose also clears words and code: "token: string", "secret = os.Getenv(name)".
func prose(secret, match string) bool {
	if setting(secret, match) || fileName().MatchString(secret) {
		return true
	}
	return strings.Contains(secret, " ") || isName(secret)
}

// notRandom clears all but a mix of letters and digits, for the loosest contexts.
func notRandom(secret, match string) bool {
	word := !strings.ContainsAny(secret, digits) && !scrambled(secret)
	number := strings.Trim(secret, digits+".,:-") == ""
	return word || number || prose(secret, match)
}

// scrambled reports whether s changes case more often than any identifier does.
func scrambled(s string) bool { return len(s) >= 16 && caseChanges(s)*5 >= len(s) }

func caseChanges(s string) (changes int) {
	for i := 1; i < len(s); i++ {
		afterLower := 'a' <= s[i-1] && s[i-1] <= 'z'
		upper := 'A' <= s[i] && s[i] <= 'Z'
		if afterLower && upper {
			changes++
		}
	}
	return changes
}

func plainWord(s string) bool { return strings.Trim(s, lowerCase) == "" }
