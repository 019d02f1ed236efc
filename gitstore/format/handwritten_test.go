package format

import (
	"reflect"
	"strings"
	"testing"
)

const (
	notePath = FindingsDir + "/convention/tabs.yaml"
	noteID   = "3b079491dce089c9"
)

func TestHandWrittenForms(t *testing.T) {
	want := &Finding{ID: noteID, Kind: Convention, Scope: Project, Content: "Indent with tabs",
		Tags: []string{"go", "style"}, Confidence: 0.9, Miner: "person", Date: "2026-03-01"}
	for name, file := range map[string]string{
		"plain":       "content: Indent with tabs\ntags: [go, style]\ndate: 2026-03-01\n",
		"Windows":     "\ufeffcontent: Indent with tabs\r\ntags: [go, style]\r\ndate: 2026-03-01",
		"capitals":    "Content: Indent with tabs\nTags: [go, style]\nDate: 2026-03-01\nID: 3B079491DCE089C9\nKind: Convention\n",
		"bare list":   "content: Indent with tabs\ntags: go, style\ndate: 1 Mar 2026\nconfidence: '0.9'\n",
		"empty":       "id:\nkind:\npaths:\ncontent: >\n  Indent with\n  tabs\ntags:\n- go\n- style\ndate: 2026-03-01T10:00:00Z\n",
		"fenced":      "# Why.\n\n---\ncontent: Indent with tabs # Go does\ntags: [go, style]\ndate: '2026-03-01'\n---\n",
		"JSON, extra": `{"content": "Indent with tabs", "tags": ["go", "style"], "date": "2026-03-01", "owner": 1}`,
	} {
		t.Run(name, func(t *testing.T) {
			got, err := DecodeFinding(notePath, []byte(file))
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, %v; want %+v", got, err, want)
			}
			_, data, ok := WithID(notePath, []byte(file), got.ID)
			if ok == strings.Contains(file, "ID:") {
				t.Fatalf("WithID reports %v", ok)
			}
			if !ok {
				return
			}
			edited := strings.Replace(string(data), "tabs", "spaces", 1)
			if got, err = DecodeFinding(notePath, []byte(edited)); err != nil || got.ID != noteID || strings.Count(edited, "#") != strings.Count(file, "#") {
				t.Errorf("lost its id or a comment (%v):\n%s", err, edited)
			}
		})
	}
}

func TestHandWrittenMistakes(t *testing.T) {
	for file, want := range map[string]string{
		"":                                   "not a YAML mapping",
		"Indent with tabs":                   "not a YAML mapping",
		"content: `make` is slow":            "quote text that starts with",
		"content: Note: it is slow":          "quote text that holds a colon",
		"text: Indent":                       "content is empty",
		"content: a\ncontent: b":             "line 2",
		"content: a\nkind: rumour":           `kind "rumour"`,
		"content: a\nconfidence: 90":         "between 0 and 1",
		"content: a\nconfidence: .nan":       "between 0 and 1",
		"content: a\nid: ../../x":            "hex digits",
		"content: a\ndate: 01/02/2026":       "2026-01-31",
		"content: a\nsupersedes: [d9422a63]": "whole id",
		"content: a\n---\ncontent: b":        "second YAML document",
		"content: a\n---\ncontent: [":        "line 3",
		"content: &x a\nfix: *x":             "aliases",
		"<<<<<<< ours\ncontent: a\n=======":  "line 2",
	} {
		if _, err := DecodeFinding(notePath, []byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error with %q", file, err, want)
		}
	}
}
