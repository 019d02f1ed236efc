package jsonval

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"
)

// Scalar is a JSON string, number or boolean as text. Anything else is empty.
type Scalar string

// UnmarshalJSON fails only on a malformed string.
func (v *Scalar) UnmarshalJSON(data []byte) error {
	*v = ""
	switch {
	case bytes.HasPrefix(data, []byte(`"`)):
		return Decode(data, (*string)(v))
	case len(data) > 0 && !strings.ContainsRune("{[n", rune(data[0])):
		*v = Scalar(data)
	}
	return nil
}

// Yes reports whether the value is true or 1.
func (v Scalar) Yes() bool { return v == "true" || v == "1" }

// No reports whether the value is false or 0. An absent one is neither.
func (v Scalar) No() bool { return v == "false" || v == "0" }

// Time reads seconds or milliseconds since 1970, or ISO 8601. A time without a
// zone is taken as UTC, so that every machine files the session under one day.
func (v Scalar) Time() time.Time {
	if v == "" {
		return time.Time{}
	}
	if n, err := strconv.ParseFloat(string(v), 64); err == nil {
		const latest = 1e11 // seconds: the year 5138
		if n > latest {
			n /= 1e3
		}
		if n > 0 && n <= latest {
			return time.UnixMicro(int64(math.Round(n * 1e6))).UTC()
		}
		return time.Time{}
	}
	stamp := strings.Replace(string(v), " ", "T", 1)
	t, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		t, _ = time.Parse(time.RFC3339, stamp+"Z") // the zero time stands for none
	}
	return t.UTC()
}
