package checkout

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
)

// A presence is what the repository knows of a name.
type presence uint8

const (
	unknown presence = iota // it could not be found out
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
	names := namesIn(statement)
	c.lookUp(names)
	return c.missing(names)
}

func (c *Checker) missing(names []name) (reason string) {
	for _, n := range names {
		switch p := c.presences[n.text]; {
		case p == gone:
			return n.text + " is gone"
		case p == never && n.firm:
			return n.text + " is not in the repository"
		}
	}
	return ""
}

// PathsIn returns the tracked files and folders that a statement names, by the end of one path only.
func (c *Checker) PathsIn(statement string) (paths []string) {
	for _, token := range nameToken().FindAllString(statement, -1) {
		n, ok := nameOf(token)
		if !ok || !n.isPath || c.repo.Top == "" {
			continue
		}
		var found []string
		for _, file := range c.tracked() {
			switch isFolder := strings.HasSuffix(n.text, "/"); {
			case file == n.text || isFolder && strings.HasPrefix(file, n.text):
				found = []string{path.Clean(n.text)}
			case !isFolder && isNamedBy(file, n.text) && !slices.Contains(found, n.text):
				found = append(found, file)
			}
		}
		if len(found) == 1 && !slices.Contains(paths, found[0]) {
			paths = append(paths, found[0])
		}
	}
	return paths
}

// lookUp finds the presence of the names that have none yet.
func (c *Checker) lookUp(names []name) {
	var paths, identifiers []string
	for _, n := range names {
		if _, known := c.presences[n.text]; known {
			continue
		}
		c.presences[n.text] = unknown
		switch {
		case !n.isPath:
			identifiers = append(identifiers, n.text)
		case c.exists(n.text) || c.endsAPath(n.text):
			c.presences[n.text] = present
		default:
			paths = append(paths, n.text)
		}
	}
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	c.lookUpPaths(ctx, paths)
	c.lookUpIdentifiers(ctx, identifiers)
}

// endsAPath reports whether a tracked file or folder is named by p, from a folder above it.
func (c *Checker) endsAPath(p string) bool {
	return slices.ContainsFunc(c.tracked(), func(file string) bool { return isNamedBy(file, p) })
}

func isNamedBy(file, p string) bool {
	if strings.HasSuffix(p, "/") {
		return strings.HasPrefix(file, p) || strings.Contains(file, "/"+p)
	}
	rest, ok := strings.CutSuffix(file, p)
	return ok && (rest == "" || strings.HasSuffix(rest, "/"))
}

// lookUpPaths asks the history about paths that the work tree lacks.
func (c *Checker) lookUpPaths(ctx context.Context, paths []string) {
	if len(paths) == 0 {
		return
	}
	specs := "HEAD\n--\n"
	for _, p := range paths {
		specs += ":(top,glob)**/" + p + strings.Repeat("**", len(p)-len(strings.TrimSuffix(p, "/"))) + "\n"
	}
	had, err := c.repo.Feed(ctx, strings.NewReader(specs), "log", "--stdin", "-z", "--format=", "--name-only", "--root", "--diff-filter=A",
		"--no-renames", "--no-follow", "--no-relative", "--no-show-signature")
	if err != nil {
		return
	}
	ignored, err := c.repo.Feed(ctx, strings.NewReader(strings.Join(paths, "\x00")), "check-ignore", "-z", "--stdin")
	if err != nil && !git.Exited(err, 1) {
		return
	}
	for _, p := range paths {
		switch {
		case slices.Contains(git.SplitNUL(ignored), p):
		case slices.ContainsFunc(git.SplitNUL(had), func(file string) bool { return isNamedBy(strings.TrimSpace(file), p) }):
			c.presences[p] = gone
		case path.Ext(p) != "":
			c.presences[p] = never
		}
	}
}

// inCode leaves out the files that go on naming what was removed.
var inCode = []string{"--", ":(top)", ":(top,exclude,icase)*.md", ":(top,exclude,icase)*.rst", ":(top,exclude,icase)*changelog*"}

func (c *Checker) lookUpIdentifiers(ctx context.Context, identifiers []string) {
	if len(identifiers) == 0 {
		return
	}
	out, err := c.repo.Feed(ctx, strings.NewReader(strings.Join(identifiers, "\n")), append([]string{"grep", "-I", "-h", "-o", "-w", "-F",
		"--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-f", "-"}, inCode...)...)
	if err != nil && !git.Exited(err, 1) {
		return
	}
	for found := range strings.FieldsSeq(out) {
		c.presences[found] = present
	}
	for _, identifier := range identifiers {
		if c.presences[identifier] == present {
			continue
		}
		// The last commit that changed how often it occurs took it out, unless it is only out of a sparse checkout.
		remover, err := c.repo.Run(ctx, append([]string{"log", "-1", "--format=%H", "--no-patch", "--no-show-signature", "--no-textconv", "--no-renames",
			"--pickaxe-regex", "-S(^|[^A-Za-z0-9_])" + identifier + "($|[^A-Za-z0-9_])", "HEAD"}, inCode...)...)
		if err != nil {
			continue
		}
		c.presences[identifier] = never
		if remover != "" {
			c.presences[identifier] = c.presenceInHead(ctx, identifier)
		}
	}
}

// presenceInHead is asked of an identifier that the history has had, and the work tree has not.
func (c *Checker) presenceInHead(ctx context.Context, identifier string) presence {
	_, err := c.repo.Run(ctx, append([]string{"grep", "-q", "-I", "-w", "-F", "--no-recurse-submodules", "-e", identifier, "HEAD"}, inCode...)...)
	switch {
	case err == nil:
		return present
	case git.Exited(err, 1):
		return gone
	}
	return unknown
}
