package words

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

var unmarked = strings.NewReplacer("«", "", "»", "")

func marked(s string) string { return "«" + s + "»" }

func TestHighlight(t *testing.T) {
	for _, c := range []struct{ query, want string }{
		{"running tests", "We «ran» the\t«test», twice."},
		{"config", "See («cmd/parseConfig.go»)."},
		{"not job", "It «didn’t» end the «job»'s run"},
		{"Gebühr", "Die «Gebu\u0308hren» \xff bleiben"},
		{"api", "旧«ＡＰＩ»です"},
		{"очередь", "Две «очереди»."},
		{"连接池", "先关闭«连接池»再退出"},
		{"サーバー 設定", "この«ｻｰﾊﾞｰ設定»を消す"},
		{"캐시", "배포 후에 «캐시를» 삭제"},
		{"", "nothing at all"},
	} {
		text := unmarked.Replace(c.want)
		if got := Highlight(text, slices.Collect(maps.Keys(Set(c.query))), marked); got != c.want {
			t.Errorf("for %q got %q, want %q", c.query, got, c.want)
		}
	}
}
