package model

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// Config holds the knowledge.model.* settings, with their defaults.
type Config struct {
	Provider string // empty if no model is to be used
	Name     string
	URL      string
	Command  string
	Context  int // tokens in one call, its answer included
	Budget   int // tokens in one day
	// WholeBudget is how many of those may go to reading sessions whole, after their moments.
	WholeBudget int
	Answer      int // tokens in one answer, with its reasoning; 0 leaves that to the caller
	Timeout     time.Duration
}

// A provider is one way of reaching a model.
type provider struct {
	url     string // the default, if it is a server
	context int
	call    caller
}

const localContext, hostedContext = 32768, 128000

func providers() map[string]provider {
	return map[string]provider{
		"anthropic": {"https://api.anthropic.com", hostedContext, (*Client).anthropic},
		"openai":    {"https://api.openai.com/v1", localContext, (*Client).openAI},
		"ollama":    {"http://127.0.0.1:11434", localContext, (*Client).ollama},
		"claude":    {"", hostedContext, (*Client).claude},
		"codex":     {"", hostedContext, (*Client).codex},
		"command":   {"", localContext, (*Client).command},
	}
}

// ProviderKey is the setting that turns the model on.
const ProviderKey = "knowledge.model.provider"

// Off returns the error for something that needs a model when none is set.
func Off() error {
	return hint.With(errors.New("no model is set"), "run `git config %s NAME`, with one of %s", ProviderKey, providerNames())
}

func providerNames() string { return strings.Join(slices.Sorted(maps.Keys(providers())), ", ") }

// Configure reads the settings through get, which returns "" for one that is not set.
func Configure(get func(key string) string) (Config, error) {
	const defaultBudget, defaultTimeout, leastContext = 200000, 300, 4096
	const wholeShare = 10
	c := Config{Provider: strings.ToLower(get(ProviderKey)), Name: get("knowledge.model.name"), Command: get("knowledge.model.command")}
	p, known := providers()[c.Provider]
	if !known && c.Provider != "" {
		return c, hint.With(fmt.Errorf("%s is %q", ProviderKey, c.Provider), "set it to one of %s, or unset it", providerNames())
	}
	if c.Provider == "openai" && get("knowledge.model.url") == "" {
		p.context = hostedContext
	}
	var seconds int
	var errs [6]error
	c.Context, errs[0] = number(get, "knowledge.model.context", cmp.Or(p.context, localContext), leastContext, "tokens")
	c.Budget, errs[1] = number(get, "knowledge.model.budget", defaultBudget, 0, "tokens")
	seconds, errs[2] = number(get, "knowledge.model.timeout", defaultTimeout, 1, "seconds")
	c.WholeBudget, errs[4] = number(get, "knowledge.model.wholeBudget", c.Budget/wholeShare, 0, "tokens")
	c.Answer, errs[5] = number(get, "knowledge.model.answer", 0, 0, "tokens")
	c.Timeout = time.Duration(seconds) * time.Second
	switch {
	case p.url != "" && c.Name == "":
		errs[3] = missing("knowledge.model.name", "MODEL")
	case p.url != "":
		c.URL, errs[3] = address("knowledge.model.url", cmp.Or(get("knowledge.model.url"), p.url))
	case c.Provider == "command" && c.Command == "":
		errs[3] = missing("knowledge.model.command", "COMMAND")
	}
	return c, cmp.Or(errs[:]...)
}

// Label names the model, as a finding's miner does.
func (c Config) Label() string { return cmp.Or(c.Name, c.Provider) }

func missing(key, placeholder string) error {
	return hint.With(fmt.Errorf("%s is not set", key), "run `git config %s %s`", key, placeholder)
}

func number(get func(string) string, key string, fallback, least int, unit string) (int, error) {
	value := get(strings.ToLower(key))
	if value == "" {
		return fallback, nil
	}
	digits := strings.ToLower(value)
	if unit == "tokens" {
		digits = strings.NewReplacer("k", "000", "m", "000000").Replace(digits)
	}
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || int(n) < least {
		return 0, hint.With(fmt.Errorf("%s is %q, which is not a number of %s from %d up", key, value, unit, least),
			"run `git config %s %d`, or unset it", key, fallback)
	}
	return int(n), nil
}

func address(key, value string) (string, error) {
	u, err := url.Parse(value)
	web := err == nil && (u.Scheme == "http" || u.Scheme == "https")
	if !web || u.Host == "" {
		return "", hint.With(fmt.Errorf("%s is not an http or https URL", key), "run, for example, `git config %s http://127.0.0.1:8080/v1`", key)
	}
	return strings.TrimRight(value, "/"), nil
}
