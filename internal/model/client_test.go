package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/modeltest"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

type word struct{ Word string }

func (w *word) Complete() bool { return w.Word != "" }

var question = Request{System: "Answer in JSON.", User: "Say a word.", MaxOutput: 100,
	Schema: json.RawMessage(`{"type":"object","additionalProperties":false,"required":["word","more"],` +
		`"properties":{"word":{"type":"string"},"more":{"type":"array","items":{"type":"string"}}}}`)}

func serve(t *testing.T, provider string, b modeltest.Behaviour) (*Client, func() []modeltest.Call) {
	server := modeltest.New()
	t.Cleanup(server.Close)
	b.Answer = func(modeltest.Call) string { return `{"word": "yes"}` }
	server.Do(func(set *modeltest.Behaviour) { *set = b })
	config, err := Configure(func(key string) string {
		return map[string]string{ProviderKey: provider, "knowledge.model.name": "m", "knowledge.model.url": server.URL + "/v1/"}[key]
	})
	if err != nil {
		t.Fatal(err)
	}
	return &Client{Config: config}, func() (calls []modeltest.Call) {
		server.Do(func(b *modeltest.Behaviour) { calls = b.Calls })
		return calls
	}
}

func TestServers(t *testing.T) {
	t.Setenv(modelKey, modeltest.Key)
	faults := func(list ...string) modeltest.Behaviour { return modeltest.Behaviour{Faults: list} }
	const soon = " Retry-After-Ms:1"
	for _, c := range []struct {
		name, only string
		behaviour  modeltest.Behaviour
		long       bool
		calls      int
		want       string // in the error
	}{
		{name: "plain", calls: 1},
		{name: "more than Ollama's usual context", long: true, calls: 1},
		{name: "fenced", behaviour: faults("Here {it} is:\n```json\n{\"word\":\"yes\"}\n```"), calls: 1},
		{name: "thought", behaviour: faults(`<think>{"word":"no"}</think>{"word":"yes"}`), calls: 1},
		{name: "invalid", behaviour: faults(`{"word":`), calls: 1, want: ErrInvalid.Error()},
		{name: "other shape", behaviour: faults(`{"word":["yes"]}`), calls: 1, want: ErrInvalid.Error()},
		{name: "empty object", behaviour: faults(`{}`), calls: 1, want: ErrInvalid.Error()},
		{name: "truncated", behaviour: faults("length"), calls: 1, want: ErrTruncated.Error()},
		{name: "refused", only: "anthropic openai", behaviour: faults("refuse"), calls: 1, want: errRefused.Error()},
		{name: "overflow", behaviour: modeltest.Behaviour{Context: 2000}, long: true, calls: 1, want: ErrOverflow.Error()},
		{name: "too many bytes", behaviour: faults("413"), calls: 1, want: ErrOverflow.Error()},
		{name: "silent truncation", behaviour: modeltest.Behaviour{Context: 2000, Silent: true}, long: true, calls: 1, want: "read only 2000"},
		{name: "busy", behaviour: faults("429"+soon, "529"+soon), calls: 3},
		{name: "down", behaviour: modeltest.Behaviour{Fault: "503" + soon}, calls: 3, want: "503"},
		{name: "long wait", behaviour: faults("429 Retry-After:3600"), calls: 1, want: "429"},
		{name: "told not to retry", behaviour: faults("500 X-Should-Retry:false"), calls: 1, want: "500"},
		{name: "no credit", only: "openai", behaviour: faults("quota"), calls: 1, want: "insufficient_quota"},
		{name: "error with 200", only: "openai", behaviour: faults("error-in-200"), calls: 2},
		{name: "dropped connection", only: "openai", behaviour: faults("drop"), calls: 2},
		{name: "not the API", behaviour: faults("html"), calls: 1, want: "not the JSON of this API"},
		{name: "redirect", behaviour: faults("307 Location:/v1/messages"), calls: 1, want: "307"},
		{name: "reasoning model", only: "openai", behaviour: modeltest.Behaviour{Reasoning: true}, calls: 2},
		{name: "no bounds", only: "openai", behaviour: modeltest.Behaviour{Unbounded: true}, calls: 1},
		{name: "no schemas", only: "anthropic openai", behaviour: modeltest.Behaviour{Formats: 1}, calls: 2},
		{name: "no formats", only: "openai", behaviour: modeltest.Behaviour{Formats: 2}, calls: 3},
	} {
		for _, provider := range []string{"anthropic", "openai", "ollama"} {
			if c.only != "" && !strings.Contains(c.only, provider) {
				continue
			}
			t.Run(provider+"/"+c.name, func(t *testing.T) {
				client, calls := serve(t, provider, c.behaviour)
				req := question
				if c.long {
					req.User = strings.Repeat("word ", 8000)
				}
				var got word
				tokens, err := client.Ask(t.Context(), req, &got)
				if c.want == "" && (err != nil || got.Word != "yes" || tokens == 0) || !strings.Contains(fmt.Sprint(err), c.want) {
					t.Errorf("got %q for %d tokens, and error %v; want error %q", got.Word, tokens, err, c.want)
				}
				if err != nil && hint.Of(err) == "" {
					t.Errorf("%v has no next step", err)
				}
				made := calls()
				if last := made[len(made)-1]; len(made) != c.calls || !made[0].Schema || !last.Schema && !strings.Contains(last.System, `"required"`) {
					t.Errorf("got %d calls, want %d, each with the schema: %.200v", len(made), c.calls, made)
				}
			})
		}
	}
}

func TestRussianThatWasReadWholeIsNotShortened(t *testing.T) {
	req := Request{User: strings.Repeat("слово", 2000)}
	if shortened(req, reply{input: 2800}) || !shortened(req, reply{input: 1024}) {
		t.Error("want 10,000 letters to fit 2,800 tokens, and not 1,024")
	}
}

func TestKeyComesFromTheEnvironmentAndIsNotRepeated(t *testing.T) {
	t.Setenv(modelKey, "")
	for provider, variable := range map[string]string{"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"} {
		client, _ := serve(t, provider, modeltest.Behaviour{})
		t.Setenv(variable, "mistyped")
		if _, err := client.Ask(t.Context(), question, new(word)); !strings.Contains(hint.Of(err), variable) || strings.Contains(err.Error(), "mistyped") {
			t.Errorf("%s: got %v, with the hint %q", provider, err, hint.Of(err))
		}
		t.Setenv(variable, modeltest.Key)
		if _, err := client.Ask(t.Context(), question, new(word)); err != nil {
			t.Error(err)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for value, want := range map[string]time.Duration{"120": 2 * time.Minute, inAnHour: time.Hour, "1e99": 24 * time.Hour, "-1": 0, "NaN": 0, "soon": 0} {
		if got := retryAfter(http.Header{"Retry-After": {value}}).Round(time.Minute); got != want {
			t.Errorf("Retry-After: %s gives %s, want %s", value, got, want)
		}
	}
}

func TestHangingServer(t *testing.T) {
	client, _ := serve(t, "ollama", modeltest.Behaviour{Fault: "hang"})
	client.Timeout = 50 * time.Millisecond
	if tokens, err := client.Ask(t.Context(), question, new(word)); !strings.Contains(fmt.Sprint(err), "no answer within") || tokens == 0 {
		t.Errorf("got %v for %d tokens", err, tokens)
	}
}

func TestMeterBacksOffAndRecovers(t *testing.T) {
	client, _ := serve(t, "ollama", modeltest.Behaviour{Faults: append(slices.Repeat([]string{"404"}, 7), "429 Retry-After:86400")})
	dir, now := local.Dir(t.TempDir()), time.Now().Truncate(time.Second)
	open := func() *Meter {
		m := NewMeter(client, dir)
		m.now = func() time.Time { return now }
		return m
	}
	for _, minutes := range []time.Duration{5, 15, 45, 135, 405, 720, 720, 1440, 0} {
		if open().Resting() {
			t.Fatalf("still resting before the pause of %d minutes", minutes)
		}
		_, err := open().Ask(t.Context(), question, new(word))
		if m := open(); m.Resting() != (err != nil) || err != nil && m.Resume.Sub(now) != minutes*time.Minute {
			t.Fatalf("after %v it rests until %s, want %d minutes from %s", err, m.Resume, minutes, now)
		}
		now = now.Add(minutes * time.Minute)
	}
	if m := open(); m.Failures != 0 || m.Error != "" {
		t.Errorf("a success left %+v", m.Use)
	}
}

func TestMeterKeepsToTheDaysBudget(t *testing.T) {
	client, calls := serve(t, "ollama", modeltest.Behaviour{})
	client.Budget = 250
	dir := local.Dir(t.TempDir())
	var err error
	for i := 0; err == nil && i < 100; i++ {
		_, err = NewMeter(client, dir).Ask(t.Context(), question, new(word))
	}
	m := NewMeter(client, dir)
	if !errors.Is(err, ErrBudget) || m.Tokens > 250 || m.Calls == 0 || m.Calls != len(calls()) || m.Resting() {
		t.Fatalf("got %v after %d calls, with %+v", err, len(calls()), m.Use)
	}
	m.now = func() time.Time { return time.Now().AddDate(0, 0, 1) }
	if _, err := m.Ask(context.Background(), question, new(word)); err != nil || m.Calls != 1 {
		t.Errorf("the next day: %v, %+v", err, m.Use)
	}
}

func TestBadSettings(t *testing.T) {
	for key, value := range map[string]string{"provider": "gpt", "name": "", "url": "localhost:8080", "budget": "lots", "context": "100", "timeout": "5m"} {
		settings := map[string]string{ProviderKey: "openai", "knowledge.model.name": "m"}
		settings["knowledge.model."+key] = value
		if _, err := Configure(func(key string) string { return settings[key] }); !strings.Contains(fmt.Sprint(err), "knowledge.model."+key) || hint.Of(err) == "" {
			t.Errorf("%s=%q gives %v", key, value, err)
		}
	}
}
