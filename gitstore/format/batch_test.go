package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func namesIn(t *testing.T, batch []byte) (names []string) {
	t.Helper()
	for _, part := range SplitBatch(batch) {
		s, err := DecodeSession(part.Of(batch))
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, s.Name)
	}
	return names
}

func TestBatchAsSaved(t *testing.T) {
	const clean = "---\nsession: a/one\n---\nsession: a/two\n"
	for _, saved := range []string{clean, "\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean), clean[4:], clean + "--- \n\n"} {
		if got := namesIn(t, []byte(saved)); !slices.Equal(got, []string{"a/one", "a/two"}) {
			t.Errorf("%q holds %q", saved, got)
		}
	}
}

func TestBatchesKeepEveryRecordWithinTheLimit(t *testing.T) {
	const count = 300
	var records [][]byte
	for n := range count {
		s := Session{Name: fmt.Sprint("a/", n), Files: []string{"x\n---\nsession: a/forged\n" + strings.Repeat("y", 4000)}}
		_, data, err := s.Encode(nil)
		if err != nil || !FitsBatch(data) {
			t.Fatalf("record %d does not fit: %v", n, err)
		}
		records = append(records, data)
	}
	batches, found := NewBatches(records), 0
	for path, batch := range batches {
		if !IsBatch(path) || len(batch) > MaxSessionSize {
			t.Errorf("%s has %d bytes", path, len(batch))
		}
		for _, part := range SplitBatch(batch) {
			if slices.ContainsFunc(records, func(record []byte) bool { return bytes.Equal(record, part.Of(batch)) }) {
				found++
			}
		}
	}
	if len(batches) != 3 || found != count {
		t.Errorf("%d batches hold %d of %d records", len(batches), found, count)
	}
}
