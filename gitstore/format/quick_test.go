package format

import (
	"math/rand"
	"reflect"
	"slices"
	"testing"
	"time"
)

func sampleFiles(t *testing.T, x, y string) (finding, session []byte) {
	t.Helper()
	f := &Finding{Kind: Pitfall, Scope: Project, Content: "a" + x, Trigger: y, Tags: []string{x, y}, Confidence: 0.7, Miner: "rule/x", Date: "2026-03-01",
		Evidence: []Evidence{{"codex/1", x, y}, {Session: "codex/2"}}}
	f.ID = f.ClaimID()
	_, finding, err := f.Encode()
	if err != nil {
		t.Fatal(err)
	}
	start := time.Date(2026, 3, 1, 10, 0, 0, 5e6, time.UTC)
	s := &Session{Name: "codex/1", Agent: x, Started: start, Ended: start, Tools: []ToolUse{{y, 20, 1}}, Files: []string{x, y},
		Slices: []Slice{{"1234567890123456", Prompt, 1, y}}, Observed: []Observation{{f.ID, x, true, ByModel}}, ModelRead: []Span{{x, y, true}}}
	if _, session, err = s.Encode(nil); err != nil {
		t.Fatal(err)
	}
	return finding, session
}

func TestWhatWeWriteIsDecodedQuickly(t *testing.T) {
	finding, session := sampleFiles(t, "--no-verify", "Größe: \"a\\b\"\n\t😀 語")
	if !decodeQuickly(finding, maxFindingSize, new(Finding)) || !decodeQuickly(session, MaxSessionSize, new(Session)) {
		t.Errorf("one of these needs the parser:\n%s\n%s", finding, session)
	}
}

// agrees reports whether a file is left to the parser, or read as that does.
func agrees[T any](data []byte) bool {
	var quickly, parsed T
	if !decodeQuickly(data, MaxSessionSize, &quickly) {
		return reflect.ValueOf(quickly).IsZero()
	}
	fields, err := parse(data, MaxSessionSize)
	return err == nil && fields.Decode(&parsed) == nil && reflect.DeepEqual(quickly, parsed)
}

func TestQuickDecodingAgreesWithTheParser(t *testing.T) {
	plainFinding, plainSession := sampleFiles(t, "a", "b c")
	checkProperty(t, func(a, b, damage awkward, seed int64) bool {
		random := rand.New(rand.NewSource(seed))
		damaged := func(data []byte) []byte {
			at := random.Intn(len(data) - 2)
			return slices.Concat(data[:at], []byte(damage), data[at+random.Intn(3):])
		}
		finding, session := sampleFiles(t, string(a), string(b))
		return agrees[Finding](finding) && agrees[Session](session) && agrees[Finding](damaged(plainFinding)) && agrees[Session](damaged(plainSession))
	})
}
