package ledger

import (
	"hash/fnv"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// A Hash tells a word or a sign from the few others of one failure. It is too short to give it away.
type Hash uint16

func hashOf(s string) Hash {
	hash := fnv.New32a()
	hash.Write([]byte(s))
	return Hash(hash.Sum32() ^ hash.Sum32()>>16)
}

// Signs returns the hashes of a failure's first signs.
func Signs(signs []diagnose.Sign) (hashes []Hash) {
	const most = 12
	for _, sign := range signs[:min(len(signs), most)] {
		hashes = append(hashes, hashOf(sign.Shape))
	}
	return hashes
}

// Words returns the hashes of the words of some commands, sorted, and of the folder that they ran in, if one is given.
func Words(dir string, commands ...string) (hashes []Hash) {
	for word := range strings.FieldsSeq(strings.Join(commands, " ")) {
		// `--tags=e2e` and `--tags "e2e"` are the same words.
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune(`="'&;`, r) }) {
			hashes = append(hashes, hashOf(part))
		}
	}
	if dir != "" {
		hashes = append(hashes, hashOf(strings.TrimSuffix(dir, "/")))
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}
