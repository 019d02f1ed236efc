package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// An endpoint takes JSON and returns JSON.
type endpoint struct {
	url      string
	key      string
	header   map[string]string
	attempts int
	setting  string // the start of the names of the settings that lead here
	variable string // the one that holds its key
}

// keyFrom returns the first of the variables that is set.
func keyFrom(variables ...string) (key string) {
	for _, name := range variables {
		key = cmp.Or(key, strings.TrimSpace(os.Getenv(name)))
	}
	return key
}

// modelKey takes the place of a provider's own variable.
const modelKey = "GIT_KNOWLEDGE_MODEL_KEY"

func (c *Client) endpoint(url, variable string) endpoint {
	const attempts = 3
	return endpoint{url: url, key: keyFrom(modelKey, variable), attempts: attempts, setting: "knowledge.model", variable: cmp.Or(variable, modelKey)}
}

// A serverError is a server's account of why it did not answer.
type serverError struct {
	status  int
	message string
	retry   bool
	wait    time.Duration // that the server asked for
}

func (e *serverError) Error() string {
	return fmt.Sprintf("the server answered %d: %s", e.status, e.message)
}

// longestWait is the most that a call waits to try again. A longer wait is left to the [Meter].
const longestWait = 20 * time.Second

func (e endpoint) post(ctx context.Context, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		failure, err := e.try(ctx, body, response)
		if failure == nil && err == nil {
			return nil
		}
		wait := time.Duration(attempt)*400*time.Millisecond + rand.N(200*time.Millisecond)
		if failure != nil {
			wait = cmp.Or(failure.wait, wait)
			err = e.explain(failure)
		}
		final := failure != nil && !failure.retry
		if final || attempt >= e.attempts || wait > longestWait {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(wait):
		}
	}
}

// try makes one attempt. It returns an error if the server could not be heard.
func (e endpoint) try(ctx context.Context, body []byte, response any) (*serverError, error) {
	const largest = 64 << 20
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	for name, value := range e.header {
		req.Header.Set(name, value)
	}
	if e.key != "" && e.header == nil {
		req.Header.Set("Authorization", "Bearer "+e.key)
	}
	// A redirect would take the transcript to a host that the user did not name.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, hint.With(err, "check that the server is running, and %s.url", e.setting)
	}
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(resp.Body, largest))
	if err != nil {
		return nil, fmt.Errorf("read the server's answer: %w", err)
	}
	status, message := complaint(resp.StatusCode, data)
	if status == http.StatusOK {
		if json.Unmarshal(data, response) == nil {
			return nil, nil
		}
		message = "not the JSON of this API: " + message
	}
	if e.key != "" {
		message = strings.ReplaceAll(message, e.key, redact.Mark)
	}
	busy := status == http.StatusRequestTimeout || status == http.StatusConflict || status == http.StatusTooManyRequests
	retry := busy || status >= http.StatusInternalServerError
	if said, err := strconv.ParseBool(resp.Header.Get("X-Should-Retry")); err == nil {
		retry = said
	}
	lasting := overflows(message) || strings.Contains(message, "insufficient_quota")
	return &serverError{status: status, message: brief(message), retry: retry && !lasting, wait: retryAfter(resp.Header)}, nil
}

// complaint returns the status and the words of a response. Some servers send
// an error with status 200.
func complaint(status int, body []byte) (int, string) {
	var envelope struct {
		Error json.RawMessage `json:"error"`
	}
	if json.Unmarshal(body, &envelope) != nil || len(envelope.Error) == 0 || string(envelope.Error) == "null" {
		return status, string(body)
	}
	var detail struct {
		Message string          `json:"message"`
		Code    json.RawMessage `json:"code"` // a status or a name
	}
	if json.Unmarshal(envelope.Error, &detail.Message) != nil {
		_ = json.Unmarshal(envelope.Error, &detail) // else the raw text is shown
	}
	code, _ := strconv.Atoi(string(detail.Code))
	if bytes.HasPrefix(detail.Code, []byte(`"`)) {
		detail.Message = string(bytes.Trim(detail.Code, `"`)) + ": " + detail.Message
	}
	if status == http.StatusOK {
		status = max(cmp.Or(code, http.StatusBadGateway), http.StatusBadRequest)
	}
	return status, cmp.Or(detail.Message, string(envelope.Error))
}

// brief makes a provider's words fit for an error.
func brief(message string) string {
	const limit = 300
	return text.Clip(text.OneLine(redact.String(redact.Start(message, limit))), limit)
}

func overflows(message string) bool {
	return text.ContainsAny(strings.ToLower(message), "prompt is too long", "context_length_exceeded", "exceeds the context window",
		"exceeds the available context size", "maximum context length", "longer than the context length", "exceeds the context length",
		"exceed context limit", "too large to process", "larger than the max context size")
}

func retryAfter(header http.Header) time.Duration {
	const most = 24 * time.Hour
	for _, field := range []struct {
		name string
		unit time.Duration
	}{{"Retry-After-Ms", time.Millisecond}, {"Retry-After", time.Second}} {
		if n, err := strconv.ParseFloat(header.Get(field.name), 64); err == nil && n >= 0 {
			return max(time.Duration(min(n*float64(field.unit), float64(most))), time.Millisecond)
		}
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return min(max(time.Until(at), time.Millisecond), most)
	}
	return 0
}

func (e endpoint) explain(failure *serverError) error {
	switch status := failure.status; {
	case status == http.StatusRequestEntityTooLarge || overflows(failure.message):
		return fmt.Errorf("%w: %s", ErrOverflow, failure.message)
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return hint.With(failure, "put a valid key in %s, in the environment where you run git", e.variable)
	case status == http.StatusPaymentRequired || strings.Contains(failure.message, "insufficient_quota"):
		return hint.With(failure, "the account has no credit left")
	case failure.retry:
		return hint.With(failure, "try again later")
	}
	return hint.With(failure, "check %[1]s.url and %[1]s.name", e.setting)
}
