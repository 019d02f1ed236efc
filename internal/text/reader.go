package text

import (
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Reader returns the text of r as UTF-8. A byte order mark selects UTF-8 or
// UTF-16 and is dropped; without one the bytes pass unchanged.
func Reader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// HasByteOrderMark reports whether [Reader] would change a text that starts so.
func HasByteOrderMark(start string) bool {
	return slices.ContainsFunc([]string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}, func(mark string) bool { return strings.HasPrefix(start, mark) })
}
