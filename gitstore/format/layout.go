package format

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
)

// Paths on the ref.
const (
	VersionFile = ".knowledge/format"
	FindingsDir = ".knowledge/findings"
	SessionsDir = ".knowledge/sessions"
	SeenDir     = ".knowledge/seen"
)

// The largest files that are read or written, in bytes.
const (
	maxFindingSize = 32 << 10
	MaxSessionSize = 512 << 10
)

// MarkerPath returns the path of the file which says that id was once written.
func MarkerPath(id ID) string { return SeenDir + "/" + string(id[:2]) + "/" + string(id) }

const variantLength = 8

func variant(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:variantLength/2])
}

// splitName splits a file name of the form <stem>.<variant>.yaml.
func splitName(file string) (stem, variant string) {
	stem = strings.TrimSuffix(path.Base(file), path.Ext(file))
	if dot := len(stem) - variantLength - 1; dot > 0 && stem[dot] == '.' && isHex(stem[dot+1:]) {
		return stem[:dot], stem[dot+1:]
	}
	return stem, ""
}

// HasVariant reports whether a file is named as this program names them.
func HasVariant(file string) bool {
	_, named := splitName(file)
	return named != ""
}

// EditedPath returns a new path for a finding that a person changed before
// anyone else had it. Nothing of its old text is in the name, other bytes would
// get another name, and the file counts as [Edited].
func EditedPath(f *Finding, data []byte) string {
	return findingPath(f, append([]byte("edited\x00"), data...))
}

func findingPath(f *Finding, data []byte) string {
	return FindingsDir + "/" + string(f.Kind) + "/" + slug(f.Content) + "-" + string(f.ID) + "." + variant(data) + ".yaml"
}

// Edited reports whether a person wrote or changed the file: its bytes are not
// those that its name was made from.
func Edited(file string, data []byte) bool {
	_, named := splitName(file)
	return named != variant(data)
}

// EditedFinding is [Edited] for a file that holds f. Saving that in another form is no edit.
func EditedFinding(file string, data []byte, f *Finding) bool {
	if !Edited(file, data) {
		return false
	}
	_, asWritten, err := f.Encode()
	return err != nil || Edited(file, asWritten)
}

// PathID returns the id that the path of a finding, session record or marker
// stands for, or "" if it names none.
func PathID(file string) ID {
	stem, _ := splitName(file)
	if strings.HasPrefix(file, SessionsDir+"/") {
		return hash("session", stem)
	}
	if id := ID(stem[strings.LastIndexByte(stem, '-')+1:]); id.Valid() {
		return id
	}
	return ""
}

func pathKind(file string) Kind {
	if kind, err := ParseKind(path.Base(path.Dir(file))); err == nil {
		return kind
	}
	return Fact
}

func sessionStem(name string) string { return strings.Replace(name, "/", "-", 1) }

// slug returns the first words of content in a form that suits any file system.
func slug(content string) string {
	const limit = 40
	var name string
	for _, word := range strings.FieldsFunc(strings.ToLower(content), func(r rune) bool {
		letter := 'a' <= r && r <= 'z'
		digit := '0' <= r && r <= '9'
		return !letter && !digit
	}) {
		if len(name)+len(word) > limit {
			break
		}
		name += "-" + word
	}
	if name == "" {
		return "finding"
	}
	return name[1:]
}
