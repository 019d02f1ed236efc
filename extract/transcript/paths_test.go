package transcript_test

import (
	"testing"

	"github.com/git-knowledge/git-knowledge/extract/internal/readtest"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
)

func TestPath(t *testing.T) {
	for _, test := range []struct{ root, dir, path, want string }{
		{"/src/shop", "/src/shop/web", "../a.go", "a.go"},
		{"/src/shop", "", "/src/shop", "."},
		{"/src/shop", "", "/src/shop/.claude/worktrees/fix/a.go", "a.go"},
		{"/src/shop", "", "/src/shop-old/a.go", ""},
		{"/src/shop", "", "../a.go", ""},
		{"/src/shop", "", "~/a.go", ""},
		{`C:\src\shop`, `C:\src\shop\web`, `lib\a.go`, "web/lib/a.go"},
		{`C:\src\shop`, "", `c:\Src\Shop\A.go`, "A.go"},
		{`C:\src\shop`, "", "/c/src/shop/a.go", "a.go"},
		{`\\?\C:\src\shop`, "", `C:\src\shop\a.go`, "a.go"},
		{`C:\src\shop`, "", `D:\src\shop\a.go`, ""},
	} {
		s := transcript.Session{Dir: test.root}
		s.SetRoot(test.root)
		if got, inside := s.Path(test.dir, test.path); inside != (test.want != "") || inside && got != test.want {
			t.Errorf("%+v: got %q, %v", test, got, inside)
		}
	}
}

func TestRelative(t *testing.T) {
	var s transcript.Session
	s.SetRoot("/src/shop")
	readtest.Equal(t, s.Relative("cd /src/shop && cat /src/shop/a.go /src/shop2/b /old/src/shop/c /src/shop.git"),
		"cd . && cat a.go /src/shop2/b /old/src/shop/c /src/shop.git")
	s.SetRoot("C:/src/shop")
	readtest.Equal(t, s.Relative(`C:\src\shop\a.go c:\src\shop\b.go C:/src/shop/c.go /c/src/shop/d.go`), "a.go b.go c.go d.go")
}
