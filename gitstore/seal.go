package gitstore

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
)

// seal returns a commit with the tree of another on some parents, worded and
// signed as the user has set. Only commands that a person runs may call it, as signing can prompt.
func (s *Store) seal(ctx context.Context, commit, message string, parents ...string) (string, error) {
	sign, err := s.repo.ConfigBool("commit.gpgsign", false)
	if err != nil {
		return "", err
	}
	if message, err = s.worded(message); err != nil {
		return "", err
	}
	args := append(durable, "-c", "user.name="+s.author().name, "-c", "user.email="+s.author().email,
		"-c", "committer.name="+s.committer().name, "-c", "committer.email="+s.committer().email)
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
	sealed, err := s.repo.Attended(ctx, strings.NewReader(message), args...)
	if err != nil && sign {
		return "", hint.With(fmt.Errorf("sign the commit: %w", err), "check that `git commit -S` works; nothing was sent")
	}
	return sealed, err
}

// worded fits a message to knowledge.message, whose first line is the subject,
// with %s for ours. The rest comes last, where trailers belong.
func (s *Store) worded(message string) (string, error) {
	ours, body, _ := strings.Cut(message, "\n")
	subject, ending := s.fillTemplate(ours)
	mark, err := s.markForCI()
	paragraphs := []string{subject, strings.TrimSpace(body), mark, ending}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n", err
}

// Title words the title of a pull request as a commit's subject, which a squash merge makes it.
func (s *Store) Title(ours string) (string, error) {
	subject, _ := s.fillTemplate(ours)
	mark, err := s.markForCI()
	return strings.TrimSpace(subject + " " + mark), err
}

func (s *Store) fillTemplate(ours string) (subject, ending string) {
	template := cmp.Or(strings.TrimSpace(s.repo.Config("knowledge.message")), "%s")
	subject, ending, _ = strings.Cut(strings.ReplaceAll(template, "%s", ours), "\n")
	return subject, strings.TrimSpace(ending)
}

func (s *Store) markForCI() (string, error) {
	if skip, err := s.repo.ConfigBool("knowledge.skipci", true); !skip {
		return "", err
	}
	return skipCI, nil
}
