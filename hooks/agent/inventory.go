package agent

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/local"
)

// An inventory holds what it takes to remove a [kit] at the right time, and without
// a trace. Its file has a line for each user, then one of JSON.
type inventory struct {
	path  string
	users []string // the git directories of repositories, or everyone

	Folders []string          `json:"folders,omitempty"` // that we made
	Repairs map[string]repair `json:"repairs,omitempty"` // by file
}

// everyone stands for a global installation.
const everyone = "*"

// A repair restores what taking a part out of a file loses: an empty list or an
// empty file that was there before looks just like one that we added.
type repair struct {
	Sum     string `json:"sum"` // of what taking the part out gives, unless the file has changed since
	From    int    `json:"from"`
	To      int    `json:"to"`
	Instead []byte `json:"instead"`
}

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func repairOf(got, want []byte) repair {
	r := repair{Sum: sumOf(got), To: len(got)}
	end := len(want)
	for r.From < min(r.To, end) && got[r.From] == want[r.From] {
		r.From++
	}
	for r.From < min(r.To, end) && got[r.To-1] == want[end-1] {
		r.To--
		end--
	}
	r.Instead = want[r.From:end]
	return r
}

func (r repair) apply(data []byte) []byte {
	if r.Sum != sumOf(data) || r.From < 0 || r.From > r.To || r.To > len(data) {
		return data
	}
	return append([]byte{}, slices.Concat(data[:r.From], r.Instead, data[r.To:])...) // never nil, as the file stays
}

// readInventory drops the repositories that are gone.
func readInventory(path string) *inventory {
	inv := &inventory{path: path}
	data, _ := os.ReadFile(path) // there may be none yet
	for line := range strings.SplitSeq(string(data), "\n") {
		line = strings.TrimSuffix(line, "\r")
		if strings.HasPrefix(line, "{") {
			_ = json.Unmarshal([]byte(line), inv) // without it, an empty folder or list may be left
		} else if line == everyone || local.Exists(line) {
			inv.users = append(inv.users, line)
		}
	}
	return inv
}

func (inv *inventory) enlist(repo *git.Repo, add bool) {
	user := cmp.Or(repo.CommonDir, everyone)
	inv.users = slices.DeleteFunc(inv.users, func(other string) bool { return other == user })
	if add {
		inv.users = append(inv.users, user)
	}
	slices.Sort(inv.users)
}

// save removes an inventory without users.
func (inv *inventory) save() error {
	return editPrivate(inv.path, func([]byte) ([]byte, error) {
		if len(inv.users) == 0 {
			return nil, nil
		}
		rest, err := json.Marshal(inv)
		return []byte(strings.Join(inv.users, "\n") + "\n" + string(rest) + "\n"), err
	})
}

// noteFolders comes before a file is written.
func (inv *inventory) noteFolders(file string) {
	for dir := filepath.Dir(file); !local.Exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if !slices.Contains(inv.Folders, dir) {
			inv.Folders = append(inv.Folders, dir)
		}
	}
}

// putting is the part's edit. It also tries taking the part out again, and notes any repair.
func (inv *inventory) putting(p part) edit {
	return func(before []byte) ([]byte, error) {
		after, err := p.put(before)
		if err != nil {
			return nil, err
		}
		if without, err := p.take(before); err != nil || !same(without, before) {
			return after, nil // the part was there
		}
		delete(inv.Repairs, p.path)
		if back, err := p.take(after); err == nil && before != nil && !same(back, before) {
			if inv.Repairs == nil {
				inv.Repairs = map[string]repair{}
			}
			inv.Repairs[p.path] = repairOf(back, before)
		}
		return after, nil
	}
}

func (inv *inventory) taking(p part) edit {
	return func(old []byte) ([]byte, error) {
		data, err := p.take(old)
		if err != nil || same(data, old) {
			return data, err
		}
		return inv.Repairs[p.path].apply(data), nil
	}
}

// same tells an empty file from none.
func same(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }
