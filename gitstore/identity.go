package gitstore

import (
	"cmp"
	"os"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// anonymous is the address of a user for whom git has none.
const anonymous = "git-knowledge@localhost"

type identity struct{ name, email string }

func (i identity) String() string { return i.name + " <" + i.email + ">" }

// committer is the user, as on their other commits, or else the program.
func (s *Store) committer() identity {
	return s.identify("committer", identity{os.Getenv("GIT_COMMITTER_NAME"), os.Getenv("GIT_COMMITTER_EMAIL")}, s.guessed)
}

// author is like committer. It ignores git's variables, which in a hook describe the commit just made.
func (s *Store) author() identity { return s.identify("author", identity{}, s.committer) }

func (s *Store) identify(role string, given identity, fallback func() identity) identity {
	name := cmp.Or(given.name, s.repo.Config(role+".name"), s.repo.Config("user.name"))
	email := cmp.Or(given.email, s.repo.Config(role+".email"), s.repo.Config("user.email"), os.Getenv("EMAIL"))
	if name == "" || email == "" {
		other := fallback()
		name, email = cmp.Or(name, other.name), cmp.Or(email, other.email)
	}
	clean := strings.NewReplacer("<", "", ">", "", "\n", "").Replace
	return identity{clean(name), clean(email)}
}

var identLine = text.Pattern(`^(.+) <(.+)> `)

// guessed is what git makes of the system's account, where its settings fall short.
func (s *Store) guessed() identity {
	if s.guess == (identity{}) {
		s.guess = identity{"git-knowledge", anonymous}
		out, _ := s.repo.Run(s.objects.ctx, "var", "GIT_COMMITTER_IDENT") // it fails where git would refuse to commit
		if found := identLine().FindStringSubmatch(out); found != nil {
			s.guess = identity{found[1], found[2]}
		}
	}
	return s.guess
}

// isUser reports whether an address on a commit is the user's.
func (s *Store) isUser(email string) bool {
	return strings.EqualFold(email, s.author().email) || strings.EqualFold(email, s.committer().email)
}
