package main

import "github.com/rogpeppe/go-internal/testscript"

// cmdTeam is `team NAME...`. It makes a clone of $WORK/origin.git for each name,
// whose user has that name, and the bare repository first if there is none.
func cmdTeam(ts *testscript.TestScript, _ bool, args []string) {
	const script = `cd "$WORK"
if [ ! -d origin.git ]; then
	git init -q --bare origin.git
	git -C origin.git update-ref refs/heads/main "$(git -C origin.git commit-tree -m first "$(git -C origin.git mktree </dev/null)")"
fi
for name; do git clone -q -c user.name="$name" -c user.email="$name@example.com" "file://$WORK/origin.git" "$name"; done`
	ts.Check(ts.Exec("sh", append([]string{"-ec", script, "team"}, args...)...))
}

// cmdForge does to $WORK/origin.git what people do on a forge's web pages.
//
//	forge edit BRANCH SHELL           commits what the shell command does in .knowledge
//	forge merge|squash|rebase BRANCH  merges a pull request into knowledge, and keeps its branch
//	forge dump                        prints every object, reachable or not
func cmdForge(ts *testscript.TestScript, neg bool, args []string) {
	const script = `cd "$WORK"
[ "$1" != dump ] || { git -C origin.git cat-file --batch-all-objects --batch | tr -d '\000'; exit; }
rm -rf forge; git clone -q -b knowledge origin.git forge; cd forge
case $1 in
edit) git checkout -q "$2"; (cd .knowledge; eval "$3"); git add -A; git commit -qm 'Edit on the forge' ;;
merge) git merge -q --no-ff -m Merge "origin/$2" ;;
squash) git merge -q --squash "origin/$2"; git commit -qm Squash ;;
rebase) git checkout -q "$2"; git rebase -q --force-rebase knowledge; git checkout -q knowledge; git merge -q --ff-only "$2" ;;
esac
git push -q origin HEAD`
	if err := ts.Exec("sh", append([]string{"-ec", script, "forge"}, args...)...); neg != (err != nil) {
		ts.Fatalf("forge %v: %v", args, err)
	}
}
