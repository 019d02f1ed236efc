package gitstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A sendError is a failed push. It may have been a lost race, or have arrived all the same.
type sendError struct {
	error
	commit string
}

func (e sendError) Unwrap() error { return e.error }

var (
	errDeclined = errors.New("declined") // the remote itself said no
	errNoForce  = errors.New("declined to force")
)

// send points a remote's ref at a commit, and its tracking ref too. That must
// be a fast-forward, unless options say otherwise.
func (s *Store) send(ctx context.Context, remote, commit, ref string, opts ShareOptions, options ...string) error {
	args := append([]string{"-c", "remote." + remote + ".mirror=false", "push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"}, options...)
	if opts.NoVerify {
		args = append(args, "--no-verify")
	}
	out, err := s.repo.Attended(ctx, nil, append(args, remote, commit+":"+ref)...)
	if err != nil {
		return sendError{s.explainRefusal(remote, ref, out, err), commit}
	}
	return s.note(ctx, s.trackingOn(remote, ref), commit)
}

// explainRefusal gives a failed push the words of the remote or of the pre-push hook, and the way out.
func (s *Store) explainRefusal(remote, ref, out string, err error) error {
	_, verdict, rejected := strings.Cut(out, "\t[remote rejected]")
	if !rejected {
		var said string
		for line := range strings.Lines(out) { // a hook prints among git's own report
			if !strings.HasPrefix(line, "To ") && !strings.Contains(line, ":"+ref+"\t") && strings.TrimSpace(line) != "Done" {
				said += "\n" + strings.TrimRight(line, "\n")
			}
		}
		return hint.With(fmt.Errorf("send %s to %s: %w%s", ref, remote, err, said),
			"check that you may push to %s; --no-verify skips a pre-push hook. Nothing is lost", remote)
	}
	verdict = text.FirstLine(verdict)
	reason := strings.ToLower(verdict + " " + err.Error())
	declined := func(how error) error { return fmt.Errorf("%s %w %s %s: %w", remote, how, ref, verdict, err) }
	const rules = "for a rule on commit messages or sign-offs, set knowledge.message; for one on branch names, "
	switch inTheWay := text.ContainsAny(reason, "exists; cannot create", "refname conflict", "directory file conflict"); {
	case ref == s.ref && inTheWay:
		return hint.With(declined(errDeclined), "a branch there is in the way; have the team choose another name: git branch -m %s agent-knowledge && git config knowledge.ref agent-knowledge", strings.TrimPrefix(ref, "refs/heads/"))
	case ref == s.ref:
		return hint.With(declined(errDeclined), "if the branch is protected, use `git knowledge propose`, once someone who may has created it; "+rules+"knowledge.ref")
	case inTheWay:
		return hint.With(declined(errDeclined), "a branch there is in the way; set knowledge.reviewPrefix or knowledge.user to name another")
	case text.ContainsAny(reason, "non-fast-forward", "force push", "force-push", "forcepush"):
		return hint.With(declined(errNoForce), "the proposal must be rebuilt: delete its branch there, or name a new one with knowledge.user")
	}
	return hint.With(declined(errDeclined), "if you may not push to %s, set knowledge.reviewRemote to your fork; "+rules+"knowledge.reviewPrefix", remote)
}

// checkNotFirst keeps the knowledge from being a remote's first branch, which a
// forge makes the default. One named by knowledge.remote may be meant for nothing else.
func (s *Store) checkNotFirst(ctx context.Context) error {
	if s.repo.Config("knowledge.remote") != "" || !strings.HasPrefix(s.ref, "refs/heads/") {
		return nil
	}
	branches, err := s.repo.Attended(ctx, nil, "ls-remote", "--heads", s.Remote())
	if err != nil || branches != "" {
		return err
	}
	return hint.With(fmt.Errorf("%s has no branch yet, and a forge would make the knowledge its default", s.Remote()),
		"push your code first; or, if it is for knowledge alone, run `git config knowledge.remote %s`", s.Remote())
}

// seal returns a commit with the tree of another on some parents, worded and
// signed as the user has set. Only commands that a person runs may call it, as signing can prompt.
func (s *Store) seal(ctx context.Context, commit, message string, parents ...string) (string, error) {
	sign, err := s.repo.ConfigBool("commit.gpgsign", false)
	if err != nil {
		return "", err
	}
	name, email := s.user()
	args := append(durable, "-c", "user.name="+name, "-c", "user.email="+email)
	for _, setting := range [][2]string{{"author.name", "GIT_AUTHOR_NAME"}, {"author.email", "GIT_AUTHOR_EMAIL"}} {
		if value := os.Getenv(setting[1]); value != "" { // git does not get these variables from us
			args = append(args, "-c", setting[0]+"="+value)
		}
	}
	args = append(args, "commit-tree", commit+"^{tree}")
	for _, parent := range parents {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	if sign {
		args = append(args, "-S")
	}
	sealed, err := s.repo.Attended(ctx, strings.NewReader(s.worded(message)), args...)
	if err != nil && sign {
		return "", hint.With(fmt.Errorf("sign the commit: %w", err), "check that `git commit -S` works; nothing was sent")
	}
	return sealed, err
}

// worded fits a message to knowledge.message, whose first line is the subject,
// with %s for ours. The rest comes last, where trailers belong.
func (s *Store) worded(message string) string {
	template := strings.TrimSpace(s.repo.Config("knowledge.message"))
	if template == "" {
		return withSkipCI(message)
	}
	ours, body, _ := strings.Cut(message, "\n")
	subject, ending, _ := strings.Cut(strings.ReplaceAll(template, "%s", ours), "\n")
	return strings.TrimSpace(withSkipCI(subject+"\n"+body)+"\n"+strings.TrimSpace(ending)) + "\n"
}
