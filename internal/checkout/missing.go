package checkout

import (
	"bufio"
	"context"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A presence is what the repository knows of a name.
type presence struct {
	Standing standing
	Path     string // the whole path of a file that is gone; of a fate, its present name
}

type standing uint8

const (
	unknown standing = iota // it could not be found out
	present
	gone  // it was there once
	never // it is in no commit, and git does not ignore it
)

// Missing says which path or function that a statement names is not in the
// checkout, or returns "". That is one which the history has had and has lost, or
// a source file that it never had. A name that may be a library's, a made file's
// or another project's is not missing, nor is one that the statement rules out.
func (c *Checker) Missing(statement string) (reason string) {
	if c.repo.Top == "" {
		return ""
	}
	defer c.saveMemo()
	names := namesIn(statement)
	c.lookUp(names)
	var state State
	c.judgeNames(names, &state)
	return state.Reason
}

// Foresee looks up at once what [Checker.Missing] will be asked of several statements, as each look reads the history.
func (c *Checker) Foresee(statements []string) {
	if c.repo.Top == "" || len(statements) == 0 {
		return
	}
	defer c.saveMemo()
	var names []name
	for _, statement := range statements {
		names = append(names, namesIn(statement)...)
	}
	c.lookUp(names)
}

// judgeNames follows a file that was renamed.
func (c *Checker) judgeNames(names []name, state *State) {
	for _, n := range names {
		p := c.presences[n.key()]
		now, traced := c.fates[p.Path]
		switch {
		case state.Reason != "" || state.Renamed[n.text] != "":
		case p.Standing == gone && traced && now != "" && now != p.Path:
			state.rename(n.text, now)
		case p.Standing == gone && now == "":
			state.Reason = n.text + " is gone"
		case p.Standing == never && n.firm:
			state.Reason = n.text + " is not in the repository"
		}
	}
}

// lookUp finds the presence of the names that have none yet.
func (c *Checker) lookUp(names []name) {
	sought := map[string]name{}
	for _, n := range names {
		_, known := c.presences[n.key()]
		switch {
		case known:
		case n.isPath && c.onDisk(n.text), n.in != "" && hasWord(c.page(n.in), n.text):
			c.presences[n.key()] = presence{Standing: present}
		default:
			sought[n.key()] = n
		}
	}
	if len(sought) == 0 {
		return
	}
	memo := c.memo()
	maps.DeleteFunc(sought, func(key string, _ name) (known bool) {
		c.presences[key], known = memo.now(key)
		return known && (c.pace != thorough || c.presences[key].Standing != unknown)
	})
	if len(sought) > 0 {
		c.search(slices.Collect(maps.Values(sought)))
	}
	var lost []string
	for _, n := range names {
		was := c.presences[n.key()].Path
		if _, traced := c.fates[was]; was != "" && !traced {
			lost = append(lost, was)
		}
	}
	c.trace(lost)
}

// search asks git, which takes long in a large repository, and so its answers are kept.
func (c *Checker) search(names []name) {
	ctx, cancel := c.patiently(&c.spent, 100*time.Millisecond)
	defer cancel()
	var paths, identifiers []name
	for _, n := range names {
		switch {
		case !n.isPath:
			identifiers = append(identifiers, n)
		case c.endsAPath(n.text):
			c.presences[n.key()] = presence{Standing: present}
		default:
			paths = append(paths, n)
		}
	}
	c.searchIdentifiers(ctx, identifiers)
	c.searchPaths(ctx, paths)
	memo := c.memo()
	for _, n := range names {
		if c.presences[n.key()].Standing == unknown && ctx.Err() != nil {
			c.presences[n.key()], _ = memo.latest(n.key())
		}
		memo.put(n.key(), c.presences[n.key()])
	}
}

func (c *Checker) onDisk(p string) bool {
	_, err := os.Lstat(filepath.Join(c.repo.Top, p))
	return !os.IsNotExist(err)
}

// endsAPath reports whether a tracked file or folder is named by p, from a folder
// above it. It is true too if nothing is tracked, as then nothing can be told.
func (c *Checker) endsAPath(p string) bool {
	return len(c.tracked()) == 0 || slices.ContainsFunc(c.tracked(), func(file string) bool { return isNamedBy(file, p) })
}

func isNamedBy(file, p string) bool {
	if strings.HasSuffix(p, "/") {
		return strings.HasPrefix(file, p) || strings.Contains(file, "/"+p)
	}
	rest, ok := strings.CutSuffix(file, p)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// PathsIn returns the tracked files and folders that a statement names, by the end of one path only.
func (c *Checker) PathsIn(statement string) (paths []string) {
	if c.repo.Top == "" {
		return nil
	}
	for _, named := range NamedPaths(statement) {
		var found []string
		for _, file := range c.tracked() {
			switch isFolder := strings.HasSuffix(named, "/"); {
			case file == named || isFolder && strings.HasPrefix(file, named):
				found = []string{path.Clean(named)}
			case !isFolder && isNamedBy(file, named) && !slices.Contains(found, named):
				found = append(found, file)
			}
		}
		if len(found) == 1 && !slices.Contains(paths, found[0]) {
			paths = append(paths, found[0])
		}
	}
	return paths
}

// searchPaths asks the history about paths that the work tree lacks.
func (c *Checker) searchPaths(ctx context.Context, names []name) {
	if len(names) == 0 {
		return
	}
	paths := textsOf(names)
	out, err := c.repo.Feed(ctx, strings.NewReader(strings.Join(paths, "\x00")), "check-ignore", "-z", "--stdin")
	if err != nil && !git.Exited(err, 1) {
		return
	}
	ignored := git.SplitNUL(out)
	paths = slices.DeleteFunc(paths, func(p string) bool { return slices.Contains(ignored, p) })
	for since, group := range bySince(c.memo(), paths, func(p string) string { return p }) {
		sought := text.Set{}
		for _, p := range group {
			sought[p] = true
		}
		all := c.eachChange(ctx, since, "AD", nil, func(_, file string) bool {
			for p := range namesOf(file) {
				switch {
				case !sought[p]:
				case strings.HasSuffix(p, "/"):
					c.presences[p] = presence{Standing: gone}
				default:
					c.presences[p] = presence{gone, file}
				}
				delete(sought, p)
			}
			return len(sought) > 0
		})
		for p := range sought {
			if before, _ := c.memo().latest(p); since != "" {
				c.presences[p] = before
			} else if all {
				c.presences[p] = presence{Standing: never}
			}
		}
	}
}

// namesOf yields each p by which a file [isNamedBy].
func namesOf(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
			for i := range len(rest) {
				if (rest[i] == '/' || i == len(rest)-1) && !yield(rest[:i+1]) {
					return
				}
			}
		}
	}
}

// inCode leaves out the files that go on naming what was removed.
var inCode = []string{":(top)", ":(top,exclude,icase)*.md", ":(top,exclude,icase)*.rst", ":(top,exclude,icase)*changelog*"}

// searchIdentifiers looks for each in the file that is said to have it, or else in all the code.
func (c *Checker) searchIdentifiers(ctx context.Context, names []name) {
	var anywhere []name
	for _, n := range names {
		file, code := "", ""
		if files := c.PathsIn("`" + n.in + "`"); len(files) == 1 {
			file, code = files[0], c.page(files[0])
		}
		switch {
		case hasWord(code, n.text):
			c.presences[n.key()] = presence{Standing: present}
		case code != "" && len(code) < longestPage && c.removedFrom(ctx, n, file):
			c.presences[n.key()] = presence{Standing: gone}
		default:
			anywhere = append(anywhere, n)
		}
	}
	removed, others := c.removed(ctx, c.absent(ctx, anywhere, "--no-recurse-submodules"), inCode)
	for _, n := range others {
		c.presences[n.key()] = presence{Standing: never}
	}
	// What is still in the commit may only be outside a sparse checkout.
	for _, n := range c.absent(ctx, removed, "--no-recurse-submodules", "HEAD") {
		c.presences[n.key()] = presence{Standing: gone}
	}
}

// absent returns the identifiers that git grep does not find, and marks the others as present.
func (c *Checker) absent(ctx context.Context, names []name, where ...string) []name {
	if len(names) == 0 {
		return nil
	}
	args := slices.Concat([]string{"grep", "-I", "-h", "-o", "-w", "-F", "--no-color", "--no-line-number", "--no-column", "-f", "-"}, where, []string{"--"}, inCode)
	out, err := c.repo.Feed(ctx, strings.NewReader(strings.Join(textsOf(names), "\n")), args...)
	if err != nil && !git.Exited(err, 1) {
		return nil
	}
	found := text.Words(out)
	return slices.DeleteFunc(slices.Clone(names), func(n name) bool {
		if found[n.text] {
			c.presences[n.key()] = presence{Standing: present}
		}
		return found[n.text]
	})
}

// removed returns the identifiers that some commit took out of the files, and those that surely none did.
func (c *Checker) removed(ctx context.Context, names []name, pathspecs []string) (removed, others []name) {
	var sought []name
	for _, n := range names {
		if before, _ := c.memo().latest(n.key()); before.Standing == gone {
			removed = append(removed, n)
		} else {
			sought = append(sought, n)
		}
	}
	for since, group := range bySince(c.memo(), sought, name.key) {
		args := []string{"--format=", "--patch", "--unified=0", "--diff-filter=DM", "-G" + strings.Join(textsOf(group), "|")}
		all := c.log(ctx, since, pathspecs, args, func(patch *bufio.Reader) bool {
			for len(group) > 0 {
				line, err := patch.ReadString('\n')
				if err != nil {
					return true
				}
				if !strings.HasPrefix(line, "-") || strings.HasPrefix(line, "--- ") {
					continue
				}
				group = slices.DeleteFunc(group, func(n name) bool {
					found := hasWord(line, n.text)
					if found {
						removed = append(removed, n)
					}
					return found
				})
			}
			return false
		})
		if all {
			others = append(others, group...)
		}
	}
	return removed, others
}

func (c *Checker) removedFrom(ctx context.Context, n name, file string) bool {
	removed, _ := c.removed(ctx, []name{n}, []string{":(top,literal)" + file})
	return len(removed) > 0
}

func textsOf(names []name) (texts []string) {
	for _, n := range names {
		texts = append(texts, n.text)
	}
	return texts
}

func hasWord(code, identifier string) bool {
	return strings.Contains(code, identifier) && regexp.MustCompile(`\b`+regexp.QuoteMeta(identifier)+`\b`).MatchString(code)
}
