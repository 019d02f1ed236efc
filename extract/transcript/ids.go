package transcript

import (
	"hash/fnv"
	"strconv"
	"strings"
)

// Fingerprint returns a short hash of the parts, joined.
func Fingerprint(parts ...string) string {
	hash := fnv.New64a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part)) // a hash accepts every write
	}
	return strconv.FormatUint(hash.Sum64(), 36)
}

// SafeID makes an id fit to be part of a file name on any system.
func SafeID(id string) string {
	return strings.Map(func(r rune) rune {
		if inName(r) {
			return r
		}
		return '_'
	}, id[:min(len(id), 100)])
}
