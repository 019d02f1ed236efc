package extract

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Aider has no home. The file that its variable names takes the place of one.
var aider = agent{
	name: "aider", homeEnv: "AIDER_CHAT_HISTORY_FILE",
	files: aiderFiles, place: aiderPlace, list: aiderList, read: aiderRead,
	HiddenLogs: []string{".history.md"},
}

const (
	aiderHistory = ".aider.chat.history.md"
	aiderOpening = "# aider chat started at "
)

var aiderHeader = text.Pattern(`^` + aiderOpening + `\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\s*$`)

func aiderFiles(named string, roots []string) (files []string) {
	for _, root := range roots {
		files = append(files, filepath.Join(root, aiderHistory))
		if named != "" && !filepath.IsAbs(named) {
			files = append(files, filepath.Join(root, named))
		}
	}
	if filepath.IsAbs(named) {
		files = append(files, filepath.Clean(named))
	}
	return files
}

// aiderPlace goes by where the file is. One kept elsewhere may serve many
// repositories, so a session in it belongs where its commits were made.
func aiderPlace(log Log, roots []string) (place string) {
	for _, root := range roots {
		if len(root) > len(place) && within(slashed(root), slashed(log.Path)) {
			place = root
		}
	}
	if place == "" && len(roots) > 0 && aiderCommittedIn(log, roots[0]) {
		return roots[0]
	}
	// Even a file of the usual name is shared if it is not at a repository's root.
	if dir := filepath.Dir(log.Path); filepath.Base(log.Path) == aiderHistory {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return place
}

// aiderCommittedIn asks the reflogs, which costs no process for each session.
func aiderCommittedIn(log Log, root string) bool {
	_, common, found := git.Enclosing(root)
	lines, err := aiderLines(log)
	if !found || err != nil {
		return false
	}
	var ids []string
	for _, line := range lines {
		if match := aiderCommit().FindStringSubmatch(strings.TrimPrefix(line, "> ")); match != nil {
			ids = append(ids, match[1])
		}
	}
	return len(ids) > 0 && slices.ContainsFunc(append(glob(common, "worktrees/*/logs/HEAD"), filepath.Join(common, "logs", "HEAD")), func(path string) bool {
		reflog, _ := os.ReadFile(path) // a missing one names no commit
		return slices.ContainsFunc(ids, func(id string) bool { return bytes.Contains(reflog, []byte(" "+id)) })
	})
}

// aiderScan calls visit with each line from an offset in the text on, until it
// returns false. It is told where the line is and whether it opens a session.
func aiderScan(file File, offset int, visit func(line string, offset int, opens bool) bool) error {
	return file.text(func(in *bufio.Reader) error {
		if _, err := in.Discard(offset); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		scanner, size := bufio.NewScanner(in), 0
		scanner.Buffer(nil, maxRecord)
		scanner.Split(func(data []byte, atEOF bool) (_ int, line []byte, err error) {
			size, line, err = bufio.ScanLines(data, atEOF)
			return size, line, err
		})
		var last, beforeLast string
		for scanner.Scan() {
			line := strings.TrimPrefix(strings.TrimRight(scanner.Text(), "\r"), "\ufeff")
			// A real header follows a whole entry; one that a reply quotes follows prose or a fence.
			follows := last
			if last == "" {
				follows = beforeLast
			}
			opens := aiderHeader().MatchString(line) && (follows == "" || hasAnyPrefix(follows, ">", "####") || strings.HasSuffix(follows, "  "))
			if !visit(line, offset, opens) {
				return nil
			}
			offset, last, beforeLast = offset+size, line, last
		}
		if errors.Is(scanner.Err(), bufio.ErrTooLong) {
			return errLongRecord
		}
		return scanner.Err()
	})
}

// aiderList lists the sessions in which the user typed something. A Part is
// "id@offset", so that reading one need not parse those before it. The id is
// the start as written, and a hash of the lines up to the user's first.
func aiderList(file File, start []byte) ([]Log, error) {
	if first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n")); !aiderHeader().Match(first) {
		return nil, nil
	}
	logs, taken := []Log{}, map[string]int{}
	var started, hash string
	var at int
	var listed bool
	err := aiderScan(file, 0, func(line string, offset int, opens bool) bool {
		if opens {
			started = strings.NewReplacer("-", "", ":", "", " ", "-").Replace(strings.TrimSpace(line[len(aiderOpening):]))
			at, hash, listed = offset, "", false
		}
		if strings.TrimSpace(line) == "" {
			return true
		}
		hash = fingerprint(hash, strings.TrimSpace(line))
		if !listed && strings.HasPrefix(line, "#### ") {
			id := started + "-" + hash[max(0, len(hash)-6):]
			if taken[id]++; taken[id] > 1 {
				id += "-" + strconv.Itoa(taken[id])
			}
			logs, listed = append(logs, Log{Part: fmt.Sprint(id, "@", at), Links: []string{id}}), true
		}
		if listed {
			logs[len(logs)-1].Stamp = hash
		}
		return true
	})
	return logs, err
}

var (
	errAiderMoved = errors.New("the file was rewritten while it was read; try again")
	errAiderLong  = errors.New("a session is over the limit of 64 MB")
)

// aiderLines returns the lines of a listed session, its header first.
func aiderLines(log Log) (lines []string, err error) {
	_, after, _ := strings.Cut(log.Part, "@")
	start, err := strconv.Atoi(after)
	if err != nil {
		return nil, err
	}
	long := false
	err = aiderScan(log.File, start, func(line string, offset int, opens bool) bool {
		if opens && lines != nil {
			return false
		}
		lines, long = append(lines, line), offset-start > maxRecord
		return !long
	})
	switch {
	case err != nil:
		return nil, err
	case long:
		return nil, errAiderLong
	case lines == nil || !aiderHeader().MatchString(lines[0]):
		return nil, errAiderMoved
	}
	return lines, nil
}
