// Package insight has a model read sessions, and keeps only what the transcripts
// prove. A [Reader] reads the moments of several sessions, the rest of one, or a
// campaign. It stores nothing.
package insight

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

//go:embed prompts
var prompts embed.FS

// Ask makes one call and decodes the answer. subject says what the call is about.
type Ask func(ctx context.Context, subject string, req model.Request, answer model.Answer) error

// Checkout is what the repository holds and says today.
type Checkout interface {
	// Instructions returns the statements of its instructions and its README.
	Instructions() []string
	// Lacks returns the files that a session edited, and that are gone.
	Lacks(*transcript.Session) []string
	// Check says what speaks against a new finding, or "" if nothing does.
	Check(*format.Finding) gate.Doubt
}

// A Reader makes the passes.
type Reader struct {
	Known    Known
	Checkout Checkout // if nil, claims are held against their sessions alone
	Dropped  []Drop

	ask                        Ask
	miner                      format.Miner
	context                    int
	answer, longestAnswer      int           // tokens: what a call allows, and what that may be raised to
	lessons, session, campaign model.Request // without the material
}

// NewReader returns a reader for a model. get gives the settings that name
// other prompts, whose paths are taken from dir.
func NewReader(config model.Config, get func(key string) string, dir string, ask Ask) (r *Reader, err error) {
	// No call is planned larger than the budget, which could then never be made.
	const smallest = 4096
	r = &Reader{ask: ask, miner: format.ModelMiner(config.Label()), context: min(config.Context, max(config.Budget, smallest))}
	const shortestAnswer, usualAnswer, raised = 1024, 8000, 2 // a model's reasoning counts too
	r.answer = cmp.Or(config.Answer, min(max(r.context/8, shortestAnswer), usualAnswer))
	r.longestAnswer = cmp.Or(config.Answer, raised*r.answer)
	var errs [3]error
	r.lessons, errs[0] = r.template("lessons", "session", get, dir)
	r.session, errs[1] = r.template("session", "session", get, dir)
	r.campaign, errs[2] = r.template("campaign", "campaign", get, dir)
	return r, cmp.Or(errs[:]...)
}

// template returns the request of a prompt, whose instructions the setting for a pass may replace.
func (r *Reader) template(prompt, pass string, get func(string) string, dir string) (model.Request, error) {
	var schema bytes.Buffer
	system, err := prompts.ReadFile("prompts/" + prompt + ".md")
	indented, schemaErr := prompts.ReadFile("prompts/" + prompt + ".json")
	if err := errors.Join(err, schemaErr, json.Compact(&schema, indented)); err != nil {
		return model.Request{}, err
	}
	key := "knowledge.model." + pass + "Prompt"
	if path := get(strings.ToLower(key)); path != "" {
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
			path = filepath.Join(home, path[2:])
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		const megabytes = 1
		system, err = text.ReadFile(path, megabytes)
		if err != nil {
			return model.Request{}, hint.With(fmt.Errorf("read %s: %w", key, err), "set it to a file of instructions, or unset it")
		}
	}
	req := model.Request{System: string(system), Schema: schema.Bytes()}
	if r.room(req) < leastRoom {
		return req, hint.With(fmt.Errorf("the %s prompt leaves no room for a transcript in %d tokens", pass, r.context),
			"shorten the file that %s names, lower knowledge.model.answer, or raise knowledge.model.context and knowledge.model.budget", key)
	}
	return req, nil
}

// leastRoom is the fewest tokens of transcript worth a call.
const leastRoom = 500

// room returns the tokens that a call has for transcripts.
func (r *Reader) room(template model.Request) int {
	const heading = 300
	return r.context - template.Tokens() - r.answer - 2*r.listRoom() - heading
}

// listRoom is the most tokens for the known findings, and for the instructions.
func (r *Reader) listRoom() int { return min(2000, r.context/16) }

// A sizer holds how much transcript to send in a call.
type sizer struct{ tokens, cutOff int }

// mayRetry reports whether a smaller request is worth making after a call. A
// cut-off answer is paid for, and a model that rambles would give one for any
// request, so few are allowed in a row.
func (s *sizer) mayRetry(err error) bool {
	const mostCutOff = 2
	if err == nil {
		s.cutOff = 0
	} else if errors.Is(err, model.ErrTruncated) {
		s.cutOff++
	}
	return model.TooLarge(err) && s.cutOff <= mostCutOff
}

// shrink reports whether to try again with less, after a call with so many tokens of transcript.
func (s *sizer) shrink(err error, sent int) bool {
	if !s.mayRetry(err) || min(s.tokens, sent) <= leastRoom {
		return false
	}
	s.tokens = min(s.tokens, sent) * 3 / 5
	return true
}

// callMark opens what we send, so that a log of the call can be told from a session.
const callMark = "[A request from git-knowledge to its model]"

// OwnCall reports whether a session is the log of one of our own calls.
func OwnCall(s *transcript.Session) bool {
	i := slices.IndexFunc(s.Events, func(e transcript.Event) bool { return e.Kind == transcript.Prompt })
	return i >= 0 && strings.Contains("\n"+s.Events[i].Text, "\n"+callMark+"\n")
}

// A question is what one call is about.
type question struct {
	subject, heading, material string
	instructed                 bool                       // the model is shown the repository's instructions
	own                        func(*gate.Statement) bool // whether the material's sessions gave a finding
}

// send asks a question. It asks once more if the answer is not JSON, or was cut
// off and may be longer. It returns the findings that the model was shown.
func send[T any, A interface {
	*T
	model.Answer
}](ctx context.Context, r *Reader, req model.Request, q question) (*T, shown, error) {
	// Little material has few lessons, and is not worth long lists.
	const shortestList = 250
	tokens, terms := model.Tokens(q.material), gate.TermsOf(q.material)
	listing, known := r.Known.nearest(terms, min(r.listRoom(), shortestList+tokens/4), q.own)
	if q.instructed && r.Checkout != nil {
		listing = instructionsNear(r.Checkout.Instructions(), terms, min(r.listRoom(), shortestList+tokens/8)) + listing
	}
	req.User = strings.TrimSpace(callMark+"\n"+q.heading) + "\n" + listing + "\n" + q.material
	ask := func() (*T, error) {
		answer := new(T)
		req.MaxOutput = r.answer
		return answer, r.ask(ctx, q.subject, req, A(answer))
	}
	answer, err := ask()
	switch longer := min(r.longestAnswer, r.context-req.Tokens()); {
	case errors.Is(err, model.ErrInvalid):
		req.User += "\n\nYour last answer could not be read. Answer with one valid JSON object, and nothing else."
		answer, err = ask()
	case errors.Is(err, model.ErrTruncated) && longer > r.answer:
		r.answer = longer
		answer, err = ask()
	}
	return answer, known, err
}
