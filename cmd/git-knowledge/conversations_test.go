package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/internal/dev/testlog"
)

// recipes returns the blocks of shell in a section of the manual's page on sharing conversations.
func (s *sandbox) recipes(heading string) (blocks []string) {
	page, err := os.ReadFile("../../docs/conversations.md")
	s.must(err)
	_, section, _ := strings.Cut(string(page), "# "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for _, block := range strings.Split(section, "```sh\n")[1:] {
		block, _, _ = strings.Cut(block, "```")
		blocks = append(blocks, block)
	}
	if len(blocks) == 0 {
		s.Fatalf("the manual has no recipe under %q", heading)
	}
	return blocks
}

// sharingTeam gives shop a remote, and makes clones of that. All share conversations.
func (s *sandbox) sharingTeam(clones ...string) {
	s.run(".", "git", "config", "--global", "knowledge.conversations", "true")
	s.run(".", "git", "clone", "-q", "--bare", "shop", "origin.git")
	s.run("shop", "git", "remote", "add", "origin", "../origin.git")
	for _, name := range clones {
		s.run(".", "git", "clone", "-q", "--no-local", "-c", "user.email="+name+"@example.com", "origin.git", name)
	}
}

// talk writes the log of a session in a clone, with a turn for each request.
func (s *sandbox) talk(clone, id string, requests ...string) {
	story := ""
	for _, request := range requests {
		story += "> " + request + "\n< Done.\n"
	}
	dir := filepath.Join(s.dir, clone)
	data := testlog.Session{ID: id, Dir: dir, Start: time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)}.Claude(story)
	s.write(filepath.Join("home/.claude/projects", strings.ReplaceAll(dir, "/", "-"), id+".jsonl"), data)
}

// objectsHold reports whether any object of a repository, or of its copy of the shared conversations, has a word.
func (s *sandbox) objectsHold(dir, word string) bool {
	const script = `git cat-file --batch-all-objects --batch; copy=.git/knowledge-archive/cache/shared
		[ ! -d $copy ] || GIT_OBJECT_DIRECTORY=$copy git cat-file --batch-all-objects --batch`
	return strings.Contains(s.run(dir, "sh", "-ec", script), word)
}

func (s *sandbox) finds(clone, word string) bool {
	return strings.Contains(s.run(clone, "git-knowledge", "search", "--json", word), word)
}

func TestRecipePurgesAConversation(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.sharingTeam("mate")
	s.talk("shop", "SESSION", "Price the Osprey takeover")
	s.talk("shop", "other", "List the Kestrel invoices")
	s.run("shop", "sh", "-ec", "git knowledge mine; git knowledge push")
	s.run("mate", "git-knowledge", "pull")
	for _, dir := range []string{"origin.git", "shop", "mate"} {
		if !s.objectsHold(dir, "Osprey") {
			t.Fatalf("%s lacks the conversation to begin with", dir)
		}
	}
	s.run("shop", "sh", "-ec", s.recipes("Purging")[0])
	s.run("origin.git", "git", "gc", "-q", "--prune=now")
	s.run("mate", "git-knowledge", "pull")
	for _, clone := range []string{"shop", "mate"} {
		s.run(clone, "sh", "-ec", "git knowledge mine; git knowledge push; ! grep -ri osprey .git")
		if !s.finds(clone, "Kestrel") {
			t.Errorf("%s has lost the other conversation", clone)
		}
	}
	for _, dir := range []string{"origin.git", "shop", "mate"} {
		if s.objectsHold(dir, "Osprey") {
			t.Errorf("%s still holds the conversation", dir)
		}
	}
}

func TestRecipesShareAMemoryPrivately(t *testing.T) {
	s := newSandbox(t, t.TempDir())
	s.run(".", "sh", "-ec", "git clone -q --bare shop public.git; git init -q --bare memory.git; git clone -q public.git laptop; git clone -q public.git desktop")
	follow := func(clone, recipe string) {
		s.run(clone, "sh", "-ec", fmt.Sprintf("MEMORY_URL=%q\n%s", filepath.Join(s.dir, "memory.git"), recipe))
	}
	s.talk("laptop", "old", "Price the Osprey takeover")
	s.run("laptop", "git-knowledge", "mine")
	s.talk("desktop", "desk", "List the Kestrel invoices")
	for _, clone := range []string{"laptop", "desktop"} {
		follow(clone, s.recipes("Your own machines")[0])
	}

	// Each job has a new, shallow checkout. The second takes up the first's session.
	job := s.recipes("Agents in CI or the cloud")
	requests := []string{"Mend the Heron build", "Rerun the Plover tests"}
	for n := range requests {
		s.run(".", "sh", "-ec", `rm -rf job; git clone -q --depth 1 "file://$PWD/public.git" job`)
		follow("job", job[0])
		if !s.finds("job", "Osprey") || !s.finds("job", "Kestrel") || s.finds("job", "Heron") != (n > 0) {
			t.Errorf("job %d does not know what was said before it", n+1)
		}
		s.talk("job", "ci", requests[:n+1]...)
		follow("job", job[1])
	}
	s.run("laptop", "git-knowledge", "pull")
	for _, word := range []string{"Osprey", "Kestrel", "Heron", "Plover"} {
		if !s.finds("laptop", word) || s.objectsHold("public.git", word) {
			t.Errorf("the laptop lacks %s, or the public remote has it", word)
		}
	}
}
