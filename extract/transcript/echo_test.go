package transcript

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

const told = block.Open + "\n- [1a2b3c4d] Echo.\n- [5e6f7a8b] Echo.\n" + block.Close

func TestDropEchoes(t *testing.T) {
	const quoted = "fatal: Echo"
	shell := func(command, output string, status Status) Event {
		return Event{Kind: Shell, Command: command, Output: output, Status: status}
	}
	for _, c := range []struct{ in, want []Event }{
		{[]Event{{Kind: Prompt, Text: told + "\n\nFix it."}}, []Event{{Kind: Prompt, Text: "Fix it."}}},
		{[]Event{{Kind: Prompt, Text: "Fix it. " + told}}, []Event{{Kind: Prompt, Text: "Fix it."}}},
		{[]Event{{Kind: Prompt, Text: told}, {Kind: Interrupt}}, []Event{{Kind: Interrupt}}},
		{[]Event{{Kind: Prompt, Text: "Why is <git-knowledge> there?\nSay."}}, nil},
		{[]Event{shell("make", "no rule\n\n"+told+"\nmore\n"+told, Failed)}, []Event{shell("make", "no rule\n\nmore", Failed)}},
		{[]Event{{Kind: Tool, Tool: "mcp__git-knowledge__show", Output: quoted}}, []Event{{Kind: Tool, Tool: "mcp__git-knowledge__show"}}},
		{[]Event{{Kind: Tool, Tool: "mcp_git_knowledge_show", Output: quoted}}, []Event{{Kind: Tool, Tool: "mcp_git_knowledge_show"}}},
		{[]Event{shell("make; git -C . knowledge check | head", quoted, Failed)}, []Event{shell("make; git -C . knowledge check | head", "", Unknown)}},
		{[]Event{shell("bin/git-knowledge list", quoted, OK)}, []Event{shell("bin/git-knowledge list", "", OK)}},
		{[]Event{shell("git show knowledge:.knowledge/findings/a.yaml", quoted, OK)}, []Event{shell("git show knowledge:.knowledge/findings/a.yaml", "", OK)}},
		{[]Event{shell("git commit -m x && git knowledge list", "[main 1a2b3c4] x\n"+quoted, OK)}, []Event{shell("git commit -m x && git knowledge list", "[main 1a2b3c4] ", OK)}},
		{[]Event{shell("go test ./cmd/git-knowledge", quoted, Failed)}, nil},
		{[]Event{shell("git commit -m 'git knowledge'", quoted, Failed)}, nil},
	} {
		if c.want == nil {
			c.want = c.in
		}
		s := Session{Events: slices.Clone(c.in)}
		if s.dropEchoes(); !slices.Equal(s.Events, c.want) {
			t.Errorf("got %+v\nwant %+v", s.Events, c.want)
		}
	}
}

func TestNoCutLeavesPartOfABlock(t *testing.T) {
	for _, whole := range []string{strings.Repeat("own\n", 20) + told, told + strings.Repeat("\nown", 20)} {
		for limit := 16; limit <= len(whole); limit++ {
			if got := withoutBlocks(text.Ends(whole, limit)); strings.Contains(got, "Echo") || !strings.Contains(got, "own") {
				t.Errorf("cut to %d: %q", limit, got)
			}
		}
	}
}
