// Package insight has a model read sessions, one at a time or as a campaign,
// and keeps only what the transcripts prove. [NewReader] sets up both passes.
// It stores nothing.
package insight

import (
	"bytes"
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
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

//go:embed prompts
var prompts embed.FS

// Ask makes one call and decodes the answer. subject says what the call is about.
type Ask func(ctx context.Context, subject string, req model.Request, answer model.Answer) error

// A Reader makes the two passes.
type Reader struct {
	Known Known
	// Dropped counts the claims that were not believed, by the reason.
	Dropped map[gate.Doubt]int

	ask               Ask
	miner             format.Miner
	context           int
	session, campaign model.Request // without the material
}

// NewReader returns a reader for a model. get gives the settings that name
// other prompts, whose paths are taken from dir.
func NewReader(config model.Config, get func(key string) string, dir string, ask Ask) (r *Reader, err error) {
	// No call is planned larger than the budget, which could then never be made.
	const smallest = 4096
	r = &Reader{ask: ask, miner: format.ModelMiner(config.Label()), context: min(config.Context, max(config.Budget, smallest)), Dropped: map[gate.Doubt]int{}}
	r.session, err = r.template("session", get, dir)
	if err != nil {
		return r, err
	}
	r.campaign, err = r.template("campaign", get, dir)
	return r, err
}

func (r *Reader) template(pass string, get func(string) string, dir string) (model.Request, error) {
	const shortestAnswer, longestAnswer = 1024, 8000 // a model's reasoning counts too
	var schema bytes.Buffer
	system, err := prompts.ReadFile("prompts/" + pass + ".md")
	indented, schemaErr := prompts.ReadFile("prompts/" + pass + ".json")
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
		system, err = os.ReadFile(path)
		if err != nil {
			return model.Request{}, hint.With(fmt.Errorf("read %s: %w", key, err), "set it to a file of instructions, or unset it")
		}
	}
	req := model.Request{System: string(system), Schema: schema.Bytes(), MaxOutput: min(max(r.context/8, shortestAnswer), longestAnswer)}
	if r.room(req) < leastRoom {
		return req, hint.With(fmt.Errorf("the %s prompt leaves no room for a transcript in %d tokens", pass, r.context),
			"shorten the file that %s names, or raise knowledge.model.context and knowledge.model.budget", key)
	}
	return req, nil
}

// leastRoom is the fewest tokens of transcript worth a call.
const leastRoom = 500

// room returns the tokens that a call has for transcripts.
func (r *Reader) room(template model.Request) int {
	const heading = 300
	return r.context - template.Tokens() - template.MaxOutput - r.knownRoom() - heading
}

func (r *Reader) knownRoom() int { return min(2000, r.context/12) }

// A sizer holds how much transcript to send in a call.
type sizer struct{ tokens, cutOff int }

// shrink reports whether to try again with less, after a call with so many
// tokens of transcript. A cut-off answer is paid for, and a model that rambles
// would give one for any request, so few are allowed in a row.
func (s *sizer) shrink(err error, sent int) bool {
	const mostCutOff = 2
	if err == nil {
		s.cutOff = 0
	} else if errors.Is(err, model.ErrTruncated) {
		s.cutOff++
	}
	if !model.TooLarge(err) || min(s.tokens, sent) <= leastRoom || s.cutOff > mostCutOff {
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

// send asks about some transcripts, and once more if the answer is not JSON.
// It returns the findings that the model was shown, by the id that it saw.
func send[T any, A interface {
	*T
	model.Answer
}](ctx context.Context, r *Reader, subject string, req model.Request, heading, material string, own func(*gate.Statement) bool) (*T, shown, error) {
	listing, known := r.Known.nearest(material, r.knownRoom(), own)
	req.User = callMark + "\n" + heading + "\n" + listing + "\n" + material
	answer := new(T)
	err := r.ask(ctx, subject, req, A(answer))
	if errors.Is(err, model.ErrInvalid) {
		req.User += "\n\nYour last answer could not be read. Answer with one valid JSON object, and nothing else."
		answer = new(T)
		err = r.ask(ctx, subject, req, A(answer))
	}
	return answer, known, err
}
