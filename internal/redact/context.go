package redact

import (
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// contextRules find what gitleaks leaves out: secrets known by their place in a
// URL, a header or a statement, and tokens of nearly the right shape.
func contextRules() []*rule {
	standsIn := func(secret, _ string) bool { return placeholder(secret) }
	return []*rule{
		{pattern: text.Pattern(`://[^\s/:@]*:([^\s/]+|[^\s@/\d][^\s@]*)@`), keywords: []string{"://"}, local: true, quick: holding("@"),
			harmless: func(secret, _ string) bool { return placeholder(secret[strings.LastIndexByte(secret, ':')+1:]) }},
		{pattern: text.Pattern(`://([\w.~-]{16,})@`), keywords: []string{"://"}, local: true, quick: holding("@")},
		// The data source names of Go's MySQL driver and of Oracle.
		{pattern: text.Pattern(`\w:([^\s:/]+)@(?:tcp|unix)\(`), keywords: []string{"@tcp(", "@unix("}, harmless: standsIn},
		{pattern: text.Pattern(`jdbc:oracle:\w+:\w+/([^\s/]+)@`), keywords: []string{"jdbc:oracle"}, local: true, harmless: standsIn},
		// A line of .pgpass.
		{pattern: text.Pattern(`[\w.*-]:5432:[\w*-]+:[\w*-]+:([^\s"']+)`), keywords: []string{":5432:"}, local: true, harmless: standsIn},
		{pattern: text.Pattern(`(?i)[?&](?:sig|signature|x-amz-signature|key|auth|code)=([\w%+/=.-]{12,})`),
			keywords: []string{"sig=", "signature=", "key=", "auth=", "code="}, local: true, harmless: code},
		{pattern: text.Pattern(`(?i)\b(?:authorization["']?\s*[:=]\s*["']?(?:(?:bearer|basic|token|digest) +)?|bearer +)([\w.~+/=-]{8,})`),
			keywords: []string{"authorization", "bearer"}, local: true, harmless: func(secret, _ string) bool { return refersElsewhere(secret) || isName(secret) }},
		{pattern: text.Pattern(`(?i)\bcookie: *([\w-]+=[^\n"']+)`), keywords: []string{"cookie:"}, harmless: standsIn},
		{pattern: text.Pattern(`(?i)\bidentified (?:with \w+ )?by\s+(?:'([^'\n]{3,})'|"([^"\n]{3,})"|(\w*\d\w*);)`), keywords: []string{"identified "}, local: true, harmless: standsIn},
		{pattern: text.Pattern(`\b(?:_auth|auth")\s*[=:]\s*"?([A-Za-z0-9+/]{16,}={0,2})`), keywords: []string{"_auth", `auth"`}, local: true, operators: "=:"},
		// A user and a password as two arguments.
		{pattern: text.Pattern(`(?:[aA]uth ?= ?|Auth|Credentials?|\.login|\.auth|\.authenticate|getConnection)\((?:[^()\n,]+, ?){1,2}["']([^\s"']+)["']\)`),
			keywords: []string{"auth=(", "auth = (", "auth(", "credential(", "credentials(", ".login(", ".authenticate(", "getconnection("}, local: true,
			harmless: func(secret, _ string) bool { return !madeUp(secret) }},
		{pattern: text.Pattern(`(?:^|\s)(?:-u|--user|--proxy-user|--auth|--creds)[ =]["']?[^\s:"']+:([^\s"']{3,})`),
			keywords: []string{"-u ", "-user", "--auth", "--creds"}, local: true, operators: ":", harmless: notLogin},
		{pattern: text.Pattern(`(?:https?|xh) -a [\w.-]+:([^\s"']+)|ftp [\w.-]+:([^\s"'/]+)@`), keywords: []string{"http -a", "https -a", "xh -a", "ftp "}, local: true,
			operators: ":", harmless: func(secret, _ string) bool { return !madeUp(secret) }},
		{pattern: text.Pattern(`\b((?:sk-(?:ant-|proj-|or-)?|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|npm_|hf_|gsk_|xai-|pypi-|AIza)[\w-]{16,})`),
			keywords: []string{"sk-", "k_live_", "k_test_", "whsec_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "npm_", "hf_", "gsk_", "xai-", "pypi-", "aiza"},
			local:    true, harmless: func(secret, _ string) bool { return !strings.ContainsAny(secret, digits+capitals) }},
		{pattern: text.Pattern(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`), keywords: []string{"akia", "asia"}, local: true},
		{pattern: text.Pattern(`\b(eyJ[\w-]{8,}\.(?:[\w-]{8,}\.[\w-]*|[\w-]{200,}))`), keywords: []string{"eyj"}, local: true},
	}
}

// notLogin clears the other uses of -u: docker -u app:app, date -u +%H:%M, git push -u origin a:b.
func notLogin(secret, match string) bool {
	const longestID = 5
	dateOrURL := strings.Contains(match, "+%") || strings.HasPrefix(secret, "//")
	userAndGroup := strings.Contains(match, secret+":"+secret) || isNumber(secret) && len(secret) <= longestID
	return dateOrURL || userAndGroup || refersElsewhere(secret)
}

// code clears names, files and commit ids, which the catch-all rule takes for
// keys when they follow a word such as "auth" and a comma or colon.
func code(secret, _ string) bool {
	commit := len(secret) <= 12 && strings.Trim(secret, digits+"abcdef") == ""
	return commit || refersElsewhere(secret) || isName(strings.TrimRight(secret, "."))
}
