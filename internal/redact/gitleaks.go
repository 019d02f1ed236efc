package redact

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// gitleaksRules returns the default rules of gitleaks. They are read from its
// TOML and run by our scanner, because its own detector compiles every pattern
// up front, links archive readers, and lets a comment exempt a secret.
func gitleaksRules() []*rule {
	var file struct {
		Rules []struct {
			ID, Regex, Path string
			Keywords        []string
			SecretGroup     int
			Entropy         float64
			Allowlists      []allowlist
		}
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic(fmt.Sprintf("read the rules built into gitleaks: %v", err))
	}
	var rules []*rule
	for _, def := range file.Rules {
		if def.Regex == "" || def.Path != "" {
			continue
		}
		r := &rule{pattern: text.Pattern(def.Regex), group: def.SecretGroup, entropy: def.Entropy}
		r.quick = sync.OnceValue(func() func(string) bool {
			tree, _ := syntax.Parse(def.Regex, syntax.Perl) // gitleaks compiles it with the same parser
			return mayMatch(tree)
		})
		for _, word := range def.Keywords {
			r.keywords = append(r.keywords, strings.ToLower(word))
		}
		// Only the catch-all rule keeps its exemptions. A token with a
		// vendor's prefix goes even if it looks like an example.
		if def.ID == "generic-api-key" {
			cleared := exempt(def.Allowlists)
			r.harmless = func(secret, match string) bool { return code(secret, match) || cleared(secret, match) }
			r.local = true
			r.quick = quickly(assignsRandom)
			r.operators = "=:>|,"
		}
		if strings.HasPrefix(def.ID, "curl-") {
			r.harmless = func(secret, _ string) bool { return placeholder(secret[strings.IndexByte(secret, ':')+1:]) }
		}
		switch def.ID {
		case "curl-auth-user":
			r.quick = holding("-u")
		case "curl-auth-header":
			r.quick = holding("-H", "--header")
		}
		rules = append(rules, r)
	}
	return rules
}

type allowlist struct {
	RegexTarget        string
	Regexes, Stopwords []string
}

func exempt(lists []allowlist) func(secret, match string) bool {
	var checks []func(secret, match string) bool
	for _, list := range lists {
		if list.RegexTarget == "line" {
			continue
		}
		for _, expr := range list.Regexes {
			re := text.Pattern(expr)
			checks = append(checks, func(secret, match string) bool {
				if list.RegexTarget == "match" {
					return re().MatchString(match)
				}
				return re().MatchString(secret)
			})
		}
		checks = append(checks, func(secret, _ string) bool {
			secret = strings.ToLower(secret)
			return slices.ContainsFunc(list.Stopwords, func(word string) bool { return strings.Contains(secret, word) })
		})
	}
	return func(secret, match string) bool {
		return slices.ContainsFunc(checks, func(check func(string, string) bool) bool { return check(secret, match) })
	}
}
