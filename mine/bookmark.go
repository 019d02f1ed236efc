package mine

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/gob"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract"
	"github.com/git-knowledge/git-knowledge/extract/logfile"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// A bookmark says how far a long log has been mined for good.
type bookmark struct {
	Mark     extract.Bookmark
	Gleaning gleaning // of the stretches before that
	Slices   bool     // its record has excerpts
	Archived bool     // the archive has the turns of those stretches

	seal    cipher.AEAD // by which it was opened
	through int64       // as in [sealedBookmark]
}

// A sealedBookmark is one as it is stored. It has the log's secrets, which later
// stretches may repeat, so it is encrypted with a key made of the part of the log that it
// is about. It tells nothing once the log is gone, and does not open if that part has changed.
type sealedBookmark struct {
	Through int64 // the end of that part
	Sealed  []byte
}

const bookmarkPrefix = "bookmark-"

func bookmarkFile(log logfile.Log) string {
	return fmt.Sprintf("%s%x", bookmarkPrefix, hashPath(log.Path))
}

func cipherOf(log logfile.Log, through int64) (cipher.AEAD, error) {
	key, err := log.Key(through)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func loadBookmark(kept archive.Archive, log logfile.Log) (b bookmark, ok bool) {
	stored, ok := local.Load[sealedBookmark](kept.Cache(), bookmarkFile(log), cacheVersion)
	if !ok {
		return b, false
	}
	seal, err := cipherOf(log, stored.Through)
	if err != nil {
		return b, false
	}
	data, err := seal.Open(nil, nil, stored.Sealed, nil)
	ok = err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(&b) == nil
	b.seal, b.through = seal, stored.Through
	return b, ok
}

func (b *bookmark) save(kept archive.Archive, log logfile.Log) (err error) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(b); err != nil {
		return err
	}
	if b.through != b.Mark.Through {
		b.through = b.Mark.Through
		if b.seal, err = cipherOf(log, b.through); err != nil {
			return err
		}
	}
	if err := kept.MakeCache(); err != nil {
		return err
	}
	dropOldBookmarks(kept.Cache())
	return kept.Cache().Save(bookmarkFile(log), cacheVersion, sealedBookmark{b.through, b.seal.Seal(nil, nil, data.Bytes(), nil)})
}

// dropOldBookmarks removes the bookmarks of logs that have stopped growing.
func dropOldBookmarks(cache local.Dir) {
	const patience = 30 * 24 * time.Hour
	files, _ := os.ReadDir(string(cache)) // saving names the fault
	for _, file := range files {
		info, err := file.Info()
		if err == nil && strings.HasPrefix(file.Name(), bookmarkPrefix) && time.Since(info.ModTime()) > patience {
			_ = os.Remove(cache.Path(file.Name()))
		}
	}
}
