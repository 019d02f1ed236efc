package format

import (
	"strings"
	"testing"
)

func TestParseDate(t *testing.T) {
	for _, typed := range []string{
		"2026-03-01", "2026-3-1", "2026/3/1", "1 Mar 2026", "Mar 1, 2026", "March 1, 2026", "20260301",
		"2026-03-01 10:00:00", "2026-03-01T10:00:00", "2026-02-28T23:00:00-05:00", "Sun, 01 Mar 2026 10:00:00 GMT",
	} {
		if got, err := parseDate(typed); got != "2026-03-01" || err != nil {
			t.Errorf("parseDate(%q) = %q, %v", typed, got, err)
		}
	}
	for typed, want := range map[string]string{
		"01/02/2026": "which number is the day",
		"1.2.26":     "which number is the day",
		"Mar 1":      "not of the form",
		"2026-02-30": "not of the form",
	} {
		if _, err := parseDate(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("parseDate(%q) gives %v, want an error with %q", typed, err, want)
		}
	}
}
