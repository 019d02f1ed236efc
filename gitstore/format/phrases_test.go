package format

import "testing"

func TestWithhold(t *testing.T) {
	for name, c := range map[string]struct{ claim, text, want string }{
		"one sentence of three": {"Always drain the billing queue before deploying",
			"The build is green. Please drain the billing queue before you deploy. Then tell me.", "The build is green. [FORGOTTEN] Then tell me."},
		"line breaks stay": {"Staging runs on the old cluster",
			"Notes:\n- staging runs on the old cluster\n\n- done", "Notes:\n[FORGOTTEN]\n\n- done"},
		"across sentences": {"The importer needs the VPN. Without it nothing resolves.",
			"I looked into it. The importer needs the VPN. Without it nothing resolves. Bye.", "I looked into it. [FORGOTTEN] [FORGOTTEN] Bye."},
		"across sentences, the second with an opener": {"Never use sqlite. In CI it hangs.",
			"Never use sqlite. In CI it hangs. Use Postgres.", "[FORGOTTEN] [FORGOTTEN] Use Postgres."},
		"with markup": {"Staging runs on the old cluster",
			"Note: **staging** runs on the [old cluster](docs/a.md). Bye.", "[FORGOTTEN] Bye."},
		"some of its words":         {"Always drain the billing queue before deploying", "The billing queue is long.", "The billing queue is long."},
		"short, as a sentence":      {"Use pnpm", "That was wrong. Use pnpm.", "That was wrong. [FORGOTTEN]"},
		"short, within a sentence":  {"Use pnpm", "We use pnpm workspaces for the site.", "We use pnpm workspaces for the site."},
		"Chinese":                   {"部署前必须先运行数据库迁移", "构建通过了。部署前必须先运行数据库迁移。然后告诉我。", "构建通过了。[FORGOTTEN]然后告诉我。"},
		"Chinese, as a clause":      {"部署前必须先运行数据库迁移", "请记住：部署前必须先运行数据库迁移，谢谢。好的。", "[FORGOTTEN]好的。"},
		"Chinese, across sentences": {"不要用缓存。它会丢数据。", "我看过了。不要用缓存。它会丢数据。再见。", "我看过了。[FORGOTTEN][FORGOTTEN]再见。"},
		"Chinese, with a command":   {"部署前运行 make migrate 命令", "好的。注意，部署前运行 make migrate 命令", "好的。[FORGOTTEN]"},
		"other Chinese":             {"部署前必须先运行数据库迁移", "数据库迁移很慢。", "数据库迁移很慢。"},
	} {
		var p Phrases
		p.AddStrictly(NewSketch(c.claim))
		if got := p.Withhold(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
