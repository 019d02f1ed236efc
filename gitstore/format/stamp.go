package format

import (
	"slices"
	"strings"
)

// A stamp is a file that each commit of a proposal changes. Whatever kind of
// merge lands the proposal then shows where its changes came from, and which
// rejections their author knew of and meant to undo.
const stampsDir = SeenDir + "/.proposed/"

const restoresLabel = "restores "

// StampPath returns the path of a proposer's stamp.
func StampPath(proposer string) string { return stampsDir + string(hash("proposer", proposer)[:12]) }

// IsStamp reports whether a path is that of a stamp.
func IsStamp(path string) bool { return strings.HasPrefix(path, stampsDir) }

// EncodeStamp returns the stamp for a commit on a parent.
func EncodeStamp(parent string, restored []ID) []byte {
	stamp := "after " + parent[:12] + "\n"
	for _, id := range slices.Sorted(slices.Values(restored)) {
		stamp += restoresLabel + string(id) + "\n"
	}
	return []byte(stamp)
}

// DecodeStamp returns the ids that a stamp restores.
func DecodeStamp(data []byte) (restored []ID) {
	for line := range strings.Lines(string(data)) {
		if id, ok := strings.CutPrefix(strings.TrimSpace(line), restoresLabel); ok {
			restored = append(restored, ID(id))
		}
	}
	return restored
}
