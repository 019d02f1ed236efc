package main

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/exchange"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

type endless byte

func (b endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(b)
	}
	return len(p), nil
}

func TestImportRefusesWhatIsOverALimit(t *testing.T) {
	for want, in := range map[string]io.Reader{
		"64 MB":             endless('y'),
		"2 MB for Markdown": io.LimitReader(endless('-'), 3<<20),
		"100000 rows":       strings.NewReader(`{"findings": [` + strings.Repeat("1,", 200_000) + "1]}"),
	} {
		if _, err := exchange.Read("-", in); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("over %s: %v", want, err)
		}
	}
	long, deep := `{"content": "`+strings.Repeat("word ", 1<<20)+`"}`, strings.Repeat("[", 50)+strings.Repeat("]", 50)
	rows, err := exchange.Read("-", strings.NewReader(long+"\n"+deep+"\n"+`{"content": "The rest is read"}`))
	if err != nil || len(rows) != 3 || !errors.Is(rows[0].Err, text.TooLong(1)) || rows[1].Err == nil || rows[2].Err != nil || rows[2].Line != 3 {
		t.Errorf("a long and a deep row gave %d rows, %v", len(rows), err)
	}
}

func TestAFailureIsReadByItsEnds(t *testing.T) {
	got, err := readFailure(io.MultiReader(strings.NewReader("first"), io.LimitReader(endless('\n'), 10<<20), strings.NewReader("last")))
	if err != nil || len(got) > 1<<20 || text.OneLine(got) != "first last" {
		t.Errorf("kept %d bytes, %v", len(got), err)
	}
	if _, err := readFailure(endless('y')); err == nil || !strings.Contains(err.Error(), "256 MB") {
		t.Errorf("endless output: %v", err)
	}
}
