package hooks

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/hooks/internal/fence"
	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/local"
	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// A relay is a hooks folder of ours that leads to the user's. Each hook in it
// is a stub or a link.
//
// A stub runs the user's hook at its own path, by which that may find other
// files. A link stands where a stub would be noticed. While it leads nowhere,
// git and installers see no hook; a hook that is added at its end runs at once;
// and what an installer writes to it lands in the user's folder.
type relay struct{ dir, theirs string }

var (
	stubbed = strings.Fields(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg
		commit-msg pre-rebase post-rewrite post-index-change pre-auto-gc sendemail-validate pre-receive update post-receive post-update`)
	// Beside those of Git LFS, these run very often or change what git does just by existing.
	linked = slices.Concat(lfsHooks, strings.Fields(`reference-transaction push-to-checkout proc-receive
		p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit`))
)

// plainStub names a stub that does not start us, for copying.
const plainStub = "stub"

const stubMark = "# Written by git-knowledge, to run the hook that git would have run.\n"

// The variables have long names, as the user's hook would see a change to an exported one.
const findTheirs = `knowledge_dir=%s
while IFS= read -r knowledge_path; do
	case $knowledge_path in '' | */` + forwardFolder + `) ;; *) knowledge_dir=$knowledge_path ;; esac
done <<EOF
$(git config --type=path --get-all core.hooksPath)
EOF
`

const callTheirs = `[ ! -x "$knowledge_dir/${0##*/}" ] || "$knowledge_dir/${0##*/}" "$@" || exit
`

// replaceLinks puts a stub in place of a link whose hook has appeared, here or
// in another folder, unless that is Git LFS's and the link leads to it. It cannot
// wait for the background: a pull runs the post-merge that it brings.
var replaceLinks = `knowledge_stub=${0%/*}/` + plainStub + `
for knowledge_name in ` + strings.Join(linked, " ") + `; do
	knowledge_path=${0%/*}/$knowledge_name
	[ -x "$knowledge_dir/$knowledge_name" ] && [ -L "$knowledge_path" ] || continue
	if [ "$knowledge_path" -ef "$knowledge_dir/$knowledge_name" ]; then
		{ read -r knowledge_line; read -r knowledge_line; } <"$knowledge_path"
		case $knowledge_line in 'command -v git-lfs '*) continue ;; esac
	fi
	cp "$knowledge_stub" "$knowledge_stub.$$" && mv -f "$knowledge_stub.$$" "$knowledge_path"
done 2>/dev/null
`

// update writes the stubs and links that are missing or outdated. It leaves
// alone a hook that another tool has written. Fallback is git's usual folder.
func (r relay) update(binary, fallback string) error {
	if err := os.Mkdir(r.dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	// An installer would make it, but cannot through a link. It may be /dev/null, or not ours to make.
	_ = os.MkdirAll(r.theirs, 0o777)
	find := fmt.Sprintf(findTheirs, shell.Quote(filepath.ToSlash(fallback)))
	call := find + callTheirs
	var errs []error
	for _, name := range linked {
		script, _ := os.ReadFile(filepath.Join(r.theirs, name)) // there may be none
		absent := !local.Exists(filepath.Join(r.theirs, name))
		done := false
		if absent || ofLFS(script) {
			// Windows may not allow a link. There a new hook gets its stub at the next update.
			done = r.putLink(name) == nil || absent
		}
		if !done {
			errs = append(errs, r.putStub(name, call))
		}
	}
	for _, name := range stubbed {
		lines := call
		if slices.Contains(preferredScripts, name) {
			lines = find + replaceLinks + launch(binary, name) + "\n" + callTheirs
		}
		errs = append(errs, r.putStub(name, lines))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return r.putStub(plainStub, call) // last, as [Outdated] goes by it
}

// foreign returns what another tool has put under a name: a hook of its own, or
// the script that is left of a stub that it added to.
func (r relay) foreign(name string) (script []byte, found bool) {
	path := filepath.Join(r.dir, name)
	target, _ := os.Readlink(path) // it may be no link
	if ourLink := filepath.IsAbs(target) && slices.Contains(linked, filepath.Base(target)); ourLink {
		return nil, false
	}
	script, _ = os.ReadFile(path) // what cannot be read is not ours
	if !bytes.Contains(script, []byte(stubMark)) {
		return script, local.Exists(path)
	}
	rest, block := fence.Cut(string(script))
	if !strings.Contains(block, stubMark) { // the last release's stub, which is ours to its end
		return nil, false
	}
	return []byte(rest), rest != shebang
}

func (r relay) putStub(name, lines string) error {
	if _, taken := r.foreign(name); taken {
		return nil
	}
	path := filepath.Join(r.dir, name)
	script := shebang + fence.Wrap(stubMark+lines)
	if _, err := os.Readlink(path); err == nil {
		return replace(path, func(temp string) error { return writeScript(temp, script) })
	}
	return writeScript(path, script)
}

func (r relay) putLink(name string) error {
	path, target := filepath.Join(r.dir, name), filepath.Join(r.theirs, name)
	old, _ := os.Readlink(path) // it may be no link
	if _, taken := r.foreign(name); taken || old == target {
		return nil
	}
	err := replace(path, func(temp string) error { return os.Symlink(target, temp) })
	if err != nil && !local.Exists(target) {
		_ = os.Remove(path) // a stub would be in an installer's way
	}
	return err
}

// replace puts what create makes at path in one step, so that git never misses a hook.
func replace(path string, create func(temp string) error) error {
	temp := filepath.Join(filepath.Dir(path), plainStub+".new")
	_ = os.Remove(temp) // a killed run may have left it
	if err := create(temp); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// blocksLFS reports whether Git LFS cannot install its pre-push hook, though it could without us.
func (r relay) blocksLFS() bool {
	if !local.Exists(r.dir) || local.Exists(filepath.Join(r.theirs, "pre-push")) {
		return false
	}
	info, err := os.Lstat(filepath.Join(r.dir, "pre-push"))
	stub := err == nil && info.Mode().IsRegular()
	return stub || !local.Exists(r.theirs)
}

// handBack moves what other tools installed here to the user's folder, where
// they would have put it without us. What would replace another file stays.
func (r relay) handBack() error {
	entries, err := os.ReadDir(r.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var errs []error
	for _, entry := range entries {
		name := entry.Name()
		temporary := strings.HasPrefix(name, plainStub+".") || strings.HasPrefix(name, ".tmp-")
		if script, found := r.foreign(name); found && !temporary && name != "config" {
			errs = append(errs, r.move(name, script))
		}
	}
	return errors.Join(errs...)
}

func (r relay) move(name string, script []byte) error {
	path, target := filepath.Join(r.dir, name), filepath.Join(r.theirs, name)
	if old, err := os.ReadFile(target); local.Exists(target) && (err != nil || !bytes.Equal(old, script)) {
		return hint.With(fmt.Errorf("another tool wrote %s", path), "merge it into %s, delete it and try again", target)
	}
	if err := os.MkdirAll(r.theirs, 0o777); err != nil {
		return err
	}
	if whole, _ := os.ReadFile(path); bytes.Equal(whole, script) {
		return os.Rename(path, target)
	}
	if err := writeScript(target, string(script)); err != nil {
		return err
	}
	return os.Remove(path)
}
