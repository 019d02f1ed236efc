package shell

import "testing"

func TestCommitMessage(t *testing.T) {
	for line, want := range map[string]string{
		`git commit -m "Fix the cart"`:                                        "Fix the cart",
		`git add -A && git -C shop commit -qam 'Fix it' -m "It was \"off\""`:  "Fix it\n\nIt was \"off\"",
		`git commit --message=Fix --no-verify`:                                "Fix",
		`git commit -m $'Fix\n\nWhy'`:                                         "Fix\n\nWhy",
		"git commit -m \"$(cat <<'EOF'\nFix `it`\n\nIt's $5 (off).\nEOF\n)\"": "Fix `it`\n\nIt's $5 (off).",
		"cat >a <<EOF\nno\nEOF\ngit commit -F - <<EOF\nFix $NAME\nEOF":        "Fix $NAME",
		"cat >/tmp/m <<'EOF'\nFix\nEOF\ngit commit -F /tmp/m":                 "Fix",
		`git commit -F notes.txt`:                                             "",
		`git commit -m "$MESSAGE"`:                                            "",
		`git commit --amend --no-edit`:                                        "",
		`git commit -m`:                                                       "",
	} {
		commands := Parse(line)
		if got := commands[len(commands)-1].CommitMessage(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
