package gitstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// AnnexTip asks the remote for the commit of its annex. It is "" if there is none.
func (s *Store) AnnexTip(ctx context.Context) (string, error) {
	if err := s.checkRemote(); err != nil {
		return "", err
	}
	out, err := s.repo.Attended(ctx, nil, "ls-remote", s.Remote(), s.AnnexRef())
	if err != nil {
		return "", s.annexUnreachable(err)
	}
	for line := range strings.Lines(out) {
		if commit, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); ref == s.AnnexRef() {
			return commit, nil
		}
	}
	return "", nil
}

func (s *Store) annexUnreachable(err error) error {
	return hint.With(fmt.Errorf("fetch %s from %s: %w", s.AnnexRef(), s.Remote(), err), "check that `git ls-remote %s` works, and try again", s.Remote())
}

// bareRemote returns the options that define a remote which is reached as the knowledge's
// is, and has no refspec. With one, git might make a ref to objects that the repository lacks.
// Of several URLs it has one, as the others may be mirrors with other readers.
func (a *Annex) bareRemote() (options []string, name string) {
	name = a.main.Remote() + "-conversations"
	values := func(key string) []string { return a.main.repo.ConfigAll("remote." + a.main.Remote() + "." + key) }
	set := func(key, value string) { options = append(options, "-c", "remote."+name+"."+key+"="+value) }
	url := values("url")[0]
	set("url", url)
	if pushURLs := values("pushurl"); len(pushURLs) > 0 && !slices.Contains(pushURLs, url) {
		set("pushurl", pushURLs[0])
	}
	for _, key := range strings.Fields("proxy proxyauthmethod uploadpack receivepack vcs serveroption") {
		for _, value := range values(key) {
			set(key, value)
		}
	}
	return options, name
}

// Fetch brings what is new in the annex, and returns its commit, or "" if there is none.
func (a *Annex) Fetch(ctx context.Context) (string, error) {
	tip, err := a.main.AnnexTip(ctx)
	if err != nil || tip == "" || tip == a.state.Tip {
		return tip, err
	}
	return tip, a.fetch(ctx, tip)
}

func (a *Annex) fetch(ctx context.Context, tip string) error {
	options, remote := a.bareRemote()
	args := []string{"-c", "fetch.writeCommitGraph=false", "fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"}
	if known := a.state.Tip; known != "" {
		// No ref tells git what is here, so it would fetch all, and then check all.
		options = append(options, "-c", "core.alternateRefsCommand=echo "+known+"; :")
		args = append(args, "--negotiation-tip="+known)
	}
	if _, err := a.store.repo.Attended(ctx, nil, slices.Concat(options, args, []string{remote, a.store.ref})...); err != nil {
		return a.main.annexUnreachable(err)
	}
	switch obj, err := a.store.objects.read(tip, 0); {
	case err != nil:
		return ErrAnnexMoved
	case obj.kind != "commit":
		return a.refuse(errors.New("is no commit"))
	}
	return a.reach(ctx, tip)
}

// ErrAnnexMoved means that someone else changed the annex meanwhile.
var ErrAnnexMoved = hint.With(errors.New("others keep pushing conversations first"), "try again; nothing is lost")

// Send adds a commit to the annex, in which each path has a blob or, for "", is deleted.
// It never forces: if the annex is no longer at parent, the error is [ErrAnnexMoved].
func (a *Annex) Send(ctx context.Context, parent, message string, files map[string]string, opts ShareOptions) (string, error) {
	commit, err := a.commit(ctx, parent, message, files)
	if err != nil {
		return "", err
	}
	options, remote := a.bareRemote()
	args := append(options, "push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no")
	if opts.NoVerify {
		args = append(args, "--no-verify")
	}
	out, err := a.store.repo.Attended(ctx, nil, append(args, remote, commit+":"+a.store.ref)...)
	if err == nil {
		return commit, a.reach(ctx, commit)
	}
	switch tip, tipErr := a.main.AnnexTip(ctx); {
	case tipErr == nil && tip == commit:
		return commit, a.reach(ctx, commit)
	case tipErr == nil && tip != parent, text.ContainsAny(err.Error(), "cannot lock ref", "failed to lock"):
		return "", fmt.Errorf("%w: %w", ErrAnnexMoved, err)
	}
	return "", hint.With(fmt.Errorf("send the conversations to %s: %w\n%s", a.name(), err, strings.TrimSuffix(out, "\nDone")),
		"check that you may push that ref, which is no branch; --no-verify skips a pre-push hook. To do without, set knowledge.conversations to false")
}
