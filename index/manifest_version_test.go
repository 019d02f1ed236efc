package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index/internal/engine"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/dev/golden"
)

// An index is not built again until manifestVersion changes. So whatever changes
// the terms, keywords or stored bytes of a document must raise it.
func TestManifestVersion(t *testing.T) {
	const prose = "The linters didn't run parseHTTPConfig in cmd/shop/main.go:12 with --no-stat, since 3 runners froze. " +
		"Die Gebühren für Datenbankmigrationen. Миграции запускаются. 数据库迁移。変更履歴を更新する。데이터베이스를 이전한다."
	day := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	from := memory{map[format.ID]*format.Finding{}, map[string]*format.Session{}}
	for _, f := range []format.Finding{
		{Kind: format.Fact, Content: prose, Tags: []string{"Docs"}, Paths: []string{"a/b.go"}, Miner: format.PersonMiner},
		{Kind: format.Fact, Content: "Lint with `make lint`.", Key: format.TopicCommand.Key(".", "make lint"), Miner: format.RuleMiner("x")},
		{Kind: format.Pitfall, Content: "Use python3.", Trigger: "sh: python: command not found", Fix: "python3 a.py", Miner: format.AgentMiner},
		{Kind: format.Convention, Content: "Check errors.", Key: format.TopicLint.Key("errcheck"), Trigger: "Error return value is not checked", Fix: "- a\n+ b"},
		{Kind: format.AntiPattern, Content: "Never exit.", Match: `os\.Exit`, Globs: []string{"*.go"}},
	} {
		f.ID, f.Scope, f.Confidence, f.Date = f.ClaimID(), format.Project, 0.9, format.DateOf(day)
		from.findings[f.ID] = &f
	}
	from.sessions["codex/a"] = &format.Session{Name: "codex/a", Started: day, Ended: day, Files: []string{"a/b.go"}, Commits: []string{"1a2b3c4"},
		Observed: []format.Observation{{ID: format.ContentID(prose)}},
		Slices:   []format.Slice{{Type: format.Prompt, Turn: 1, Content: prose}, {Type: format.ToolPattern, Turn: 1, Content: "rg edit"}, {Type: format.Result, Turn: 1, Content: "Mended."}}}
	results := map[string]string{}
	add := func(d engine.Document) error {
		results[fmt.Sprintf("%s terms=%d %.8x", d.ID, len(d.Text), sha256.Sum256(fmt.Append(nil, d.Text, d.Keywords, d.Stored)))] = string(d.Stored)
		return nil
	}
	long := talk("b", 1, edits("a/b.go", says("Why?", strings.Repeat(prose, 30))))
	if err := errors.Join(new(Index).fill(add, from), putConversation(add, archive.GrowthOf(long), new(splitter))); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, golden.Version{File: "testdata/documents.golden", Name: "manifestVersion", Package: "index", Number: manifestVersion}, results)
}
