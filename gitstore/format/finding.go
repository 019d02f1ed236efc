package format

import (
	"errors"
	"fmt"
	"reflect"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind says what sort of claim a finding makes.
type Kind string

// The kinds of finding.
const (
	Fact        Kind = "fact"
	Convention  Kind = "convention"
	AntiPattern Kind = "anti-pattern"
	Pitfall     Kind = "pitfall"
	Pattern     Kind = "pattern"
	ToolQuirk   Kind = "tool-quirk"
	Question    Kind = "question"
)

// Kinds returns every kind, in the order a newcomer should read them.
func Kinds() []Kind {
	return []Kind{Fact, Convention, AntiPattern, Pitfall, Pattern, ToolQuirk, Question}
}

// ParseKind reads a kind as people write it, such as "Anti_Pattern".
func ParseKind(name string) (Kind, error) {
	if slices.Contains(Kinds(), Kind(name)) {
		return Kind(name), nil
	}
	squeeze := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	for _, kind := range Kinds() {
		if strings.EqualFold(squeeze(name), squeeze(string(kind))) {
			return kind, nil
		}
	}
	return "", fmt.Errorf("kind %q is not one of %v", name, Kinds())
}

// Scope says where a finding holds.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	Global  Scope = "global" // it holds outside this repository too
)

// ParseScope reads a scope in any case.
func ParseScope(name string) (Scope, error) {
	scope := Scope(strings.ToLower(strings.TrimSpace(name)))
	if scope != Project && scope != Global {
		return "", fmt.Errorf("scope %q is neither project nor global", name)
	}
	return scope, nil
}

// MaxContent is the most characters in a finding's content.
const MaxContent = 500

// Finding is one claim, readable alone.
type Finding struct {
	ID          ID         `yaml:"id" json:"id"`
	Key         Key        `yaml:"key,omitempty" json:"key,omitempty"` // a rule's name for the claim
	Kind        Kind       `yaml:"kind" json:"kind"`
	Scope       Scope      `yaml:"scope" json:"scope"`
	Content     string     `yaml:"content" json:"content"`
	Trigger     string     `yaml:"trigger,omitempty" json:"trigger,omitempty"` // the error it answers
	Fix         string     `yaml:"fix,omitempty" json:"fix,omitempty"`         // what worked
	Dir         string     `yaml:"dir,omitempty" json:"dir,omitempty"`         // where its commands run, if not at the root
	Tags        []string   `yaml:"tags,flow" json:"tags"`
	Paths       []string   `yaml:"paths,flow" json:"paths"`                     // the files it is about
	Match       string     `yaml:"match,omitempty" json:"match,omitempty"`      // an RE2 pattern for a line of code that goes against it
	Globs       []string   `yaml:"globs,omitempty,flow" json:"globs,omitempty"` // the files that Match applies to; all if there are none
	Confidence  float64    `yaml:"confidence" json:"confidence"`
	Miner       Miner      `yaml:"miner" json:"miner"`
	Date        Date       `yaml:"date,omitempty" json:"date,omitempty"` // of its evidence, or of its writing
	Supersedes  []ID       `yaml:"supersedes,omitempty,flow" json:"supersedes,omitempty"`
	Contradicts []ID       `yaml:"contradicts,omitempty,flow" json:"contradicts,omitempty"` // findings that cannot hold if this does
	Evidence    []Evidence `yaml:"evidence,omitempty" json:"evidence"`

	// Edited is set on reading, if a person has changed what another miner wrote.
	Edited bool `yaml:"-" json:"edited,omitempty"`
}

// Date is a day in UTC, as yyyy-mm-dd.
type Date string

// DateOf returns the day of t, or none if that could not be read back.
func DateOf(t time.Time) Date {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return ""
	}
	return Date(t.UTC().Format(time.DateOnly))
}

// Datable reports whether t is a time at which an agent may have worked. Others cannot all be written.
func Datable(t time.Time) bool { return 1970 <= t.UTC().Year() && t.UTC().Year() <= 9999 }

// Evidence points into a transcript.
type Evidence struct {
	Session string `yaml:"session" json:"session"` // agent/id
	At      string `yaml:"at,omitempty" json:"at"` // the id of a message or tool call
	Quote   string `yaml:"quote,omitempty" json:"quote"`
}

// ClaimID returns the id that the finding's key, or else its content, hashes to.
func (f *Finding) ClaimID() ID {
	if f.Key != "" {
		return f.Key.ID()
	}
	return ContentID(f.Content)
}

// Marker returns the content of the finding's marker: a sketch, unless it has a key.
func (f *Finding) Marker() Sketch {
	if f.Key != "" {
		return ""
	}
	return NewSketch(f.Content)
}

// Validate reports the first way in which f breaks the format.
func (f *Finding) Validate() error {
	length := utf8.RuneCountInString(f.Content)
	switch {
	case !hasWords(f.Content):
		return errors.New("content is empty")
	case length > MaxContent:
		return fmt.Errorf("content has %d characters; the limit is %d", length, MaxContent)
	case !f.ID.Valid():
		return fmt.Errorf("id %q is not %d hex digits", f.ID, idLength)
	case !slices.Contains(Kinds(), f.Kind):
		return fmt.Errorf("kind %q is not one of %v", f.Kind, Kinds())
	case f.Scope != Project && f.Scope != Global:
		return fmt.Errorf("scope %q is neither project nor global", f.Scope)
	case !(f.Confidence >= 0 && f.Confidence <= 1):
		return fmt.Errorf("confidence %v is not between 0 and 1", f.Confidence)
	case utf8.RuneCountInString(f.Match) > MaxContent:
		return fmt.Errorf("match is over %d characters", MaxContent)
	case f.Match == "":
		return nil
	}
	if _, err := syntax.Parse(f.Match, syntax.Perl); err != nil {
		return fmt.Errorf("match is not an RE2 pattern: %w", err)
	}
	return nil
}

// Encode returns the path and bytes of a new file for f.
func (f *Finding) Encode() (path string, data []byte, err error) {
	if err := f.Validate(); err != nil {
		return "", nil, err
	}
	if data, err = encode(f, nil, maxFindingSize); err != nil {
		return "", nil, err
	}
	return findingPath(f, data), data, nil
}

// Revise returns the path and bytes of a file for f that replaces another. Fields
// that this build does not know are carried over, and so is whether it is [Edited].
func (f *Finding) Revise(path string, previous []byte) (string, []byte, error) {
	old, err := parse(previous, maxFindingSize)
	if err := errors.Join(err, f.Validate()); err != nil {
		return "", nil, err
	}
	relax(old)
	data, err := write(toNode(reflect.ValueOf(f).Elem(), old), maxFindingSize)
	if before, unreadable := DecodeFinding(path, previous); unreadable == nil && !EditedFinding(path, previous, before) {
		path = findingPath(f, data)
	}
	return path, data, err
}
