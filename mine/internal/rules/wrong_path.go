package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
	"github.com/git-knowledge/git-knowledge/mine/internal/episode"
)

// wrongPaths learns the paths that agents keep guessing wrongly, with the right
// one, once a session has gone on to find it.
func wrongPaths(o *observer) {
	for _, s := range o.Steps {
		if s.Kind == transcript.View && s.Status == transcript.Failed && strings.Contains(s.Output, "does not exist") {
			quote, _, _ := strings.Cut(strings.TrimPrefix(s.Output, "<tool_use_error>"), "</tool_use_error>")
			quote, _, _ = strings.Cut(quote, " Note:")
			o.wrongPath(s, s.Path, quote, "")
		}
	}
	for _, f := range o.Steps {
		if !f.Probes() || f.Where != "." {
			continue
		}
		for _, e := range f.Run.Errors {
			if e.Class == diagnose.MissingPath {
				o.wrongPath(f, e.Subject, e.Line, diagnose.Signature(o.Clean(e.Line), o.Relative(e.Subject)))
			}
		}
	}
}

func (o *observer) wrongPath(s *episode.Step, guess, quote, trigger string) {
	guess, inside := o.Path(s.Dir, guess)
	// A path that the session made, moved or read is not a wrong guess.
	if !inside || strings.ContainsAny(guess, "*$") || slices.ContainsFunc(o.Around(s), func(other *episode.Step) bool {
		return other.Run == nil && other.Status == transcript.OK && (other.Where == guess || strings.HasPrefix(other.Where, guess+"/"))
	}) {
		return
	}
	key := format.TopicPath.Key(guess)
	c := Candidate{Need: 2, Busy: 3, Finding: format.Finding{Key: key, Kind: format.Fact, Confidence: verified, Trigger: trigger, Tags: []string{"layout"}}}
	if right := o.rightPath(s, guess); right != "" {
		c.Content = fmt.Sprintf("There is no %s; the file is %s.", text.Code(guess), text.Code(right))
		c.Paths, c.Supersedes = []string{right}, []format.ID{o.id(key.Open())}
	}
	o.report(c, s.Event, quote)
}

// rightPath returns a file read soon after a wrong guess whose name is the
// guess's but for its extension or folder.
func (o *observer) rightPath(s *episode.Step, guess string) string {
	const within = 6
	stem := func(p string) string { return strings.TrimSuffix(p, path.Ext(p)) }
	for _, next := range o.After(s, within) {
		var read []string
		switch {
		case next.Kind == transcript.View && next.Status == transcript.OK:
			read = []string{next.Path}
		case next.Passed() && next.Run.Tool.Inspects() && next.Where == ".":
			read = next.Run.Args[1:]
		}
		for _, p := range read {
			p, inside := o.Path(next.Dir, p)
			if !inside || p == guess || path.Ext(p) == "" || strings.ContainsAny(p, "* |") || strings.Contains(next.Output, p+": No such") {
				continue
			}
			nested := path.Dir(p) == stem(guess) && toolchain.IsIndexStem(stem(path.Base(p)))
			// Another file of a name that recurs is not the one that was meant. A manifest
			// that was looked for at the root is: it shows where the project is.
			recurs := toolchain.IsCommonStem(firstName(p)) || toolchain.IsManifestStem(firstName(p)) && path.Dir(guess) != "."
			generic := recurs && path.Dir(p) != path.Dir(guess)
			if nested || stem(p) == stem(guess) && path.Ext(guess) != "" || !generic && strings.TrimPrefix(path.Base(guess), ".") == strings.TrimPrefix(path.Base(p), ".") {
				return p
			}
		}
	}
	return ""
}

// firstName returns a file's name up to its first dot.
func firstName(file string) string { return strings.SplitN(path.Base(file), ".", 2)[0] }
