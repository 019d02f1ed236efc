package redact

import "strings"

// contextRules find what gitleaks leaves out: secrets known by where they
// stand rather than by their shape, and tokens of nearly the right shape.
func contextRules() []*rule {
	const (
		value = `(?:"([^"\n]{3,})"|'([^'\n]{3,})'|([^\s"'` + "`" + `]{3,}))`
		name  = `(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|credentials?|(?:api|access|auth|private|secret|account|signing|encryption|master|license)[_-]?key)`
	)
	names := []string{"pass", "pwd", "secret", "token", "credential", "key"}
	return []*rule{
		{pattern: lazy(`://[^\s/:@]*:([^\s/]+|[^\s@/\d][^\s@]*)@`), keywords: []string{"://"}, harmless: placeholder},
		{pattern: lazy(`://([\w.~-]{16,})@`), keywords: []string{"://"}},
		{pattern: lazy(`(?i)[?&](?:sig|signature|x-amz-signature|key|auth|code)=([\w%+/=.-]{12,})`),
			keywords: []string{"sig=", "signature=", "key=", "auth=", "code="}},
		{pattern: lazy(`(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token|digest) +)?|bearer +)([\w.~+/=-]{8,})`),
			keywords: []string{"authorization", "bearer"}, harmless: prose},
		{pattern: lazy(`(?i)\bcookie: *([\w-]+=[^\n"']+)`), keywords: []string{"cookie:"}, harmless: placeholder},
		// KEY=value, --password=value
		{pattern: lazy(`(?i)(?:` + name + `|(?-i:_KEY|\bPwd))(?:_[a-z]+)?=` + value), keywords: names, harmless: setting},
		// key: value, "key": "value", key = value
		{pattern: lazy(`(?i)` + name + `\\?["']?[ \t]*(?::=|=>|:| =)[ \t]*\\?` + value), keywords: names, harmless: prose},
		{pattern: lazy(`(?i)passw(?:or)?d["']?[ \t]*[:=][ \t]*["']([^\s"']{4,})["']`), keywords: []string{"passw"}, harmless: placeholder},
		{pattern: lazy(`(?i)(?:^|\s)--?(?:[a-z]+-)*` + name + ` +` + value), keywords: names, harmless: prose},
		{pattern: lazy(`(?i)\b(?:password|passphrase|secret|token|key)(?: for [\w.-]+| to [\w.-]+)?(?: is| was)?:? +` + "[`\"']?([^\\s\"'`]{6,})"),
			keywords: names, harmless: notRandom},
		{pattern: lazy(`\b(?:mysql\w*|mariadb\w*)\b[^\n|;&]* -p` + value), keywords: []string{"mysql", "mariadb"}, harmless: placeholder},
		{pattern: lazy(`\b(?:(?:sshpass|login|mongo(?:sh|dump)?)\b[^\n|;&]*? -p|redis-cli\b[^\n|;&]*? -a) *` + value),
			keywords: []string{"sshpass", "login", "mongo", "redis-cli"}, harmless: placeholder},
		{pattern: lazy(`(?:^|\s)(?:-u|--user)[ =]["']?[^\s:"']+:([^\s"']{3,})`), keywords: []string{"-u ", "--user"}, harmless: setting},
		{pattern: lazy(`\b((?:sk-(?:ant-|proj-|or-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|gsk_|xai-|pypi-|AIza)[\w-]{16,})`),
			keywords: []string{"sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "npm_", "hf_", "gsk_", "xai-", "pypi-", "aiza"},
			harmless: func(secret, _ string) bool { return !strings.ContainsAny(secret, digits+capitals) }},
		{pattern: lazy(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`), keywords: []string{"akia", "asia"}},
		{pattern: lazy(`\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`), keywords: []string{"eyj"}},
	}
}

const digits, capitals = "0123456789", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

var (
	reference  = lazy(`^(?:\$[({]|\$[A-Za-z_]+\b|%\w+%|%[sv]\b|[<{\[(]|\*{3}|x{3,}|\.{3}|…)`)
	simple     = lazy(`(?i)^(?:true|false|null|none|nil|yes|off|\d{1,5}(?::\d+)?|[~.]*/[a-z./_-]*)[,;.)]*$`)
	identifier = lazy(`^[-*&!]*[A-Za-z_][A-Za-z_./:-]*(?:[(\[<].*)?[,;.:!?)\]}|*]*$`)
	fileName   = lazy(`^[\w./-]+\.[a-z]{1,4}(?::\d+)*[,;.:)]*$`)
)

// placeholder reports whether a value only stands for a secret: $TOKEN, <key>, ***.
func placeholder(secret, _ string) bool { return reference().MatchString(secret) }

// setting also clears flags, small numbers and paths: USE_TOKEN=true, MAX_TOKEN=4096.
func setting(secret, match string) bool {
	return placeholder(secret, match) || simple().MatchString(secret)
}

// prose also clears words and code: "token: string", "secret = os.Getenv(name)".
func prose(secret, match string) bool {
	if setting(secret, match) || fileName().MatchString(secret) {
		return true
	}
	return strings.Contains(secret, " ") || identifier().MatchString(secret) && !scrambled(secret)
}

// notRandom clears all but a mix of letters and digits, for the loosest contexts.
func notRandom(secret, match string) bool {
	return prose(secret, match) || !strings.ContainsAny(secret, digits) && !scrambled(secret) ||
		strings.Trim(secret, digits+".,:-") == ""
}

// scrambled reports whether s changes case more often than any identifier does.
func scrambled(s string) bool {
	changes := 0
	for i := 1; i < len(s); i++ {
		if 'a' <= s[i-1] && s[i-1] <= 'z' && 'A' <= s[i] && s[i] <= 'Z' {
			changes++
		}
	}
	return len(s) >= 16 && changes*5 >= len(s)
}

func plainWord(s string) bool { return strings.Trim(s, "abcdefghijklmnopqrstuvwxyz") == "" }
