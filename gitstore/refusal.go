package gitstore

import (
	"errors"
	"fmt"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/git"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const (
	proposeHint = "if the branch is protected, use `git knowledge propose`; "
	forkHint    = "to propose from a fork, run `git remote add fork URL` and `git config knowledge.reviewRemote fork`"
	pruneHint   = "if git names a branch that the remote no longer has, run `git remote prune %s`"
)

// explainRefusal says who refused a push, in their words, and gives the way out. out is git's report.
func (s *Store) explainRefusal(remote, ref, out string, err error) error {
	const refused = 1 // git exits with 128 if it gets no connection, or no access
	said := hookOutput(out, ref)
	_, verdict, declined := strings.Cut(out, "\t[remote rejected]")
	switch {
	case declined:
		err = fmt.Errorf("%s %w %s %s: %w", remote, errRefused, ref, text.FirstLine(verdict), err)
		return hint.With(err, "%s", s.wayRoundRules(remote, ref, err))
	case strings.Contains(out, "\t[rejected]"): // unless someone pushed first, and then we start again
		return hint.With(fmt.Errorf("%s has changed at a push URL of %s, but not where that is fetched from: %w", ref, remote, err),
			"if that is a mirror, copy the branch over it from there; "+forkHint)
	case git.Exited(err, refused) && !strings.Contains(out, ":"+ref+"\t") && !strings.Contains(err.Error(), "fatal:"):
		return hint.With(fmt.Errorf("your pre-push hook %w %s: %w%s", errRefused, ref, err, said), "do as it asks, or skip it with --no-verify. Nothing is lost")
	}
	return hint.With(fmt.Errorf("send %s to %s: %w%s", ref, remote, err, said), "check that you may push to %s; "+forkHint+". Nothing is lost", remote)
}

// hookOutput returns what a pre-push hook printed among git's report, with a newline before each line.
func hookOutput(out, ref string) (said string) {
	lines := strings.Split(out, "\n")
	isVerdict := func(i int) bool { return 0 <= i && i < len(lines) && strings.Contains(lines[i], ":"+ref+"\t") }
	for i, line := range lines {
		if line != "" && !isVerdict(i-1) && !isVerdict(i) && !isVerdict(i+1) {
			said += "\n" + line
		}
	}
	return said
}

// wayRoundRules returns the hint for a push that the remote declined.
func (s *Store) wayRoundRules(remote, ref string, err error) string {
	reason := strings.ToLower(err.Error())
	inTheWay := text.ContainsAny(reason, "exists; cannot create", "refname conflict", "directory file conflict")
	const rules = "for a rule on commit messages or sign-offs, set knowledge.message; for one on branch names, "
	switch {
	case inTheWay && ref == s.ref:
		return "a branch there is in the way; " + s.renameHint()
	case inTheWay:
		return "a branch there is in the way; set knowledge.reviewPrefix or knowledge.user to name another"
	case text.ContainsAny(reason, "skip ci", "skip-ci", "ci skip", "skipping ci"):
		return "to leave " + skipCI + " out of the message, run `git config knowledge.skipCI false`"
	case text.ContainsAny(reason, "unverified commit", "verified signature", "gpg", "unsigned"):
		return "to sign what is sent, run `git config commit.gpgSign true`"
	case ref == s.ref:
		return proposeHint + rules + "knowledge.ref"
	}
	return "if you may not push to " + remote + ", set knowledge.reviewRemote to your fork; " + rules + "knowledge.reviewPrefix"
}

// renameHint moves what this clone has to a branch of another name.
func (s *Store) renameHint() string {
	rename := ""
	branch, isBranch := strings.CutPrefix(s.ref, "refs/heads/")
	if tip, err := s.Tip(); isBranch && tip != "" && err == nil {
		rename = "git branch -m " + branch + " agent-knowledge && "
	}
	return "have the team choose another name: " + rename + "git config knowledge.ref agent-knowledge"
}

// alsoTry puts another way out before that of a proposal's failed push.
func alsoTry(err error, way string) error {
	failed, ok := errors.AsType[sendError](err)
	if !ok {
		return err
	}
	failed.error = hint.With(failed.error, "%s. Otherwise: %s", way, strings.TrimPrefix(hint.Of(err), proposeHint))
	return failed
}
