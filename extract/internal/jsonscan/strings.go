package jsonscan

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted returns what stands between the quotes of a string.
func (s *Scanner) quoted() []byte {
	if !s.take('"') {
		s.fail("a string")
		return nil
	}
	rest := s.data[s.at:]
	for end := 0; ; end++ {
		i := bytes.IndexByte(rest[end:], '"')
		if i < 0 {
			s.fail("a closing quote")
			return nil
		}
		end += i
		escapes := end
		for escapes > 0 && rest[escapes-1] == '\\' {
			escapes--
		}
		if (end-escapes)%2 == 0 {
			s.at += end + 1
			return rest[:end]
		}
	}
}

// Text reads a string. The result is valid UTF-8, and shares no memory with the document.
func (s *Scanner) Text() string {
	if s.word("null") {
		return ""
	}
	rest := s.quoted()
	if bytes.IndexByte(rest, '\\') < 0 && utf8.Valid(rest) {
		return string(rest)
	}
	var text strings.Builder
	text.Grow(len(rest))
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			break
		}
		text.Write(rest[:i])
		r, size := unescape(rest[i:])
		if size == 0 {
			s.fail("a valid escape")
			return ""
		}
		text.WriteRune(r)
		rest = rest[i+size:]
	}
	text.Write(rest)
	if !utf8.ValidString(text.String()) {
		return strings.Map(func(r rune) rune { return r }, text.String())
	}
	return text.String()
}

var escaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescape decodes the escape that data starts with. size is 0 if it is not valid.
func unescape(data []byte) (r rune, size int) {
	if c := escaped[data[1]]; c != 0 { // no string ends in a lone backslash
		return rune(c), 2
	}
	r, size = codeUnit(data)
	if !utf16.IsSurrogate(r) {
		return r, size
	}
	low, _ := codeUnit(data[size:])
	r = utf16.DecodeRune(r, low)
	if r != utf8.RuneError {
		size *= 2
	}
	return r, size
}

func codeUnit(data []byte) (r rune, size int) {
	size = len(`\u0000`)
	if len(data) < size || data[0] != '\\' || data[1] != 'u' {
		return 0, 0
	}
	unit, err := strconv.ParseUint(string(data[2:size]), 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(unit), size
}
