package webpage

import (
	"html"
	"math/rand"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
)

// pageWith returns a page that has s in every field of text.
func pageWith(t *testing.T, s string) string {
	list := []string{s}
	f := &index.Finding{Sources: list, Stale: true, StaleReason: s, StatedIn: s, Renamed: map[string]string{s: s}, Finding: format.Finding{
		ID: "0123456789abcdef", Kind: format.Fact, Content: s, Trigger: s, Fix: s, Dir: s, Tags: list, Paths: list, Match: s, Globs: list,
		Miner: format.Miner(s), Date: format.Date(s), Evidence: []format.Evidence{{Session: s, At: s, Quote: s}},
	}}
	var page strings.Builder
	if err := Write(&page, s, []*index.Finding{f}, new(stats.Report)); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// No text adds a tag or an attribute, but for the code spans of a statement.
func TestTextStaysText(t *testing.T) {
	pieces := []string{"<", ">", `"`, "'", "&", "`", "``", " ", "\n", "</script>", "<!--", "</title>", "<img src=x onerror=y>", "&lt;", "{{.}}", "\u202e", "\x1b[2J", "\x00", "\xff", "a"}
	tags, values, code := regexp.MustCompile(`<[^<>]*>?`), regexp.MustCompile(`"[^"]*"`), regexp.MustCompile(`</?code( class="")?>`)
	markup := func(page string) string {
		return code.ReplaceAllString(values.ReplaceAllString(strings.Join(tags.FindAllString(page, -1), ""), `""`), "")
	}
	want, random := markup(pageWith(t, "a")), rand.New(rand.NewSource(1))
	for range 200 {
		s := "a"
		for range 8 {
			s += pieces[random.Intn(len(pieces))]
		}
		page := pageWith(t, s)
		if markup(page) != want || strings.ContainsAny(page, "\u202e\x1b\x00") {
			t.Fatalf("%q is not kept as text:\n%s", s, page[strings.Index(page, "<body>"):])
		}
	}
	if s := `<b title="x">&amp;`; !strings.Contains(html.UnescapeString(pageWith(t, s)), `dir="auto">`+s+"</p>") {
		t.Errorf("%q does not read as it was written", s)
	}
}

func TestPolicyAllowsOnlyOurScriptAndStyle(t *testing.T) {
	page := pageWith(t, "a")
	for _, name := range []string{"script", "style"} {
		source := regexp.MustCompile(`(?s)<` + name + `>(.*?)</` + name + `>`).FindStringSubmatch(page)[1]
		if !strings.Contains(html.UnescapeString(page), name+"-src "+hash(source)+";") {
			t.Errorf("the policy lacks the hash of the %s", name)
		}
	}
}

func TestPlot(t *testing.T) {
	for _, c := range []struct {
		days          map[format.Date]int
		unit          string
		ends          []int // the first and last bars
		bars, earlier int
	}{
		{map[format.Date]int{"2026-03-01": 1, "2026-03-21": 2}, "day", []int{1, 2}, 21, 0},
		{map[format.Date]int{"2026-03-01": 1, "2026-03-16": 3, "2026-03-22": 2}, "week", []int{1, 5}, 4, 0},
		{map[format.Date]int{"1970-01-01": 4, "9999-12-31": 2}, "week", []int{0, 2}, 52, 4},
	} {
		p := newPlot(&stats.Report{Failures: []*stats.Failure{{Days: c.days}}})
		ends := []int{p.Bars[0].All, p.Bars[len(p.Bars)-1].All}
		if p.Unit != c.unit || len(p.Bars) != c.bars || p.Earlier != c.earlier || !slices.Equal(ends, c.ends) {
			t.Errorf("%v: %d bars of a %s, with ends %v and %d earlier", c.days, len(p.Bars), p.Unit, ends, p.Earlier)
		}
	}
	if newPlot(new(stats.Report)) != nil {
		t.Error("there is a plot of nothing")
	}
}
