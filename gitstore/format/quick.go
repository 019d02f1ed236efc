package format

import (
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

// decodeQuickly fills a struct from a file that is laid out as [encode] does
// it, which nearly all are, many times faster than a YAML parser. At anything
// else it reports false, and has changed nothing.
func decodeQuickly[T any](data []byte, limit int, into *T) bool {
	if len(data) == 0 || len(data) > limit {
		return false
	}
	value := *into
	r := quickReader{string(data)}
	fields := fieldsOf(reflect.ValueOf(&value).Elem())
	for r.rest != "" {
		if field, ok := r.name(&fields); !ok || !r.block(field) {
			return false
		}
	}
	*into = value
	return true
}

type quickReader struct{ rest string }

// unread are the fields of a struct that may still come. They come in order, and so none twice.
type unread struct {
	of    reflect.Value
	names []string
}

var yamlNames = sync.OnceValue(func() map[reflect.Type][]string {
	all := map[reflect.Type][]string{}
	for _, value := range []any{Finding{}, Evidence{}, Session{}, Span{}, ToolUse{}, Slice{}, Observation{}} {
		t := reflect.TypeOf(value)
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			all[t] = append(all[t], name)
		}
	}
	return all
})

func fieldsOf(v reflect.Value) unread { return unread{v, yamlNames()[v.Type()]} }

func (r *quickReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *quickReader) name(fields *unread) (reflect.Value, bool) {
	name, rest, _ := strings.Cut(r.rest, ":")
	for i, known := range fields.names {
		if known == name && name != "-" {
			field := fields.of.Field(fields.of.NumField() - len(fields.names) + i)
			r.rest, fields.names = rest, fields.names[i+1:]
			return field, true
		}
	}
	return reflect.Value{}, false
}

// block reads the rest of a field's line, or a list with an item on each of the next.
func (r *quickReader) block(v reflect.Value) bool {
	if v.Kind() != reflect.Slice || !strings.HasPrefix(r.rest, "\n  - ") {
		return r.skip(" ") && r.value(v) && r.skip("\n")
	}
	v.Grow(r.listed())
	for r.skip("\n  - ") {
		if !r.value(appended(v)) {
			return false
		}
	}
	return r.skip("\n")
}

// listed counts the items on the next lines.
func (r *quickReader) listed() (items int) {
	for line := range strings.Lines(r.rest[1:]) {
		if !strings.HasPrefix(line, "  - ") {
			break
		}
		items++
	}
	return items
}

func appended(list reflect.Value) reflect.Value {
	list.Grow(1)
	list.SetLen(list.Len() + 1)
	return list.Index(list.Len() - 1)
}

func (r *quickReader) value(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		text, ok := r.text()
		v.SetString(strings.Clone(text)) // a record's summary outlives its file
		return ok
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return r.skip("[]") || r.items("[", "]", func() bool { return r.value(appended(v)) })
	case reflect.Struct:
		if stamp, ok := v.Addr().Interface().(*time.Time); ok {
			line, _, _ := strings.Cut(r.rest, "\n")
			return r.skip(line) && stamp.UnmarshalText([]byte(line)) == nil
		}
		fields := fieldsOf(v)
		return r.items("{", "}", func() bool {
			field, ok := r.name(&fields)
			return ok && r.skip(" ") && r.value(field)
		})
	case reflect.Bool:
		v.SetBool(true)
		return r.skip("true")
	case reflect.Int:
		digits := r.word()
		n, err := strconv.Atoi(digits)
		v.SetInt(int64(n))
		return err == nil && n >= 0 && strconv.Itoa(n) == digits // YAML reads 010 as 8
	case reflect.Float64:
		digits := r.word()
		n, err := strconv.ParseFloat(digits, 64)
		v.SetFloat(n)
		return err == nil && n >= 0 && n <= 1 && strconv.FormatFloat(n, 'f', -1, 64) == digits
	default:
		return false
	}
}

func (r *quickReader) items(opening, closing string, item func() bool) bool {
	ok := r.skip(opening) && item()
	for ok && r.skip(", ") {
		ok = item()
	}
	return ok && r.skip(closing)
}

// word reads what is written without quotes.
func (r *quickReader) word() string {
	end := 0
	for end < len(r.rest) && isBare(r.rest[end]) {
		end++
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

// text reads a string as [stringNode] has it written.
func (r *quickReader) text() (string, bool) {
	if !r.skip(`"`) {
		word := r.word()
		return word, word != "" && word != "-" && !strings.EqualFold(word, "null")
	}
	escaped := false
	for i := 0; i < len(r.rest); i++ {
		switch c := r.rest[i]; {
		case c == '"':
			text := r.rest[:i]
			r.rest = r.rest[i+1:]
			if !escaped {
				return text, true
			}
			text, err := strconv.Unquote(`"` + text + `"`)
			return text, err == nil
		case c == '\\':
			// These mean the same in Go.
			if i++; i == len(r.rest) || !strings.Contains(`"\ntruU`, r.rest[i:i+1]) {
				return "", false
			}
			escaped = true
		case c < ' ' || c > '~':
			char, size := utf8.DecodeRuneInString(r.rest[i:])
			if char < 0xa0 || char == '\u2028' || char == '\u2029' || char == '\ufeff' || char >= utf8.RuneError {
				return "", false
			}
			i += size - 1
		}
	}
	return "", false
}
