package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/shell"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// usualFlags learns the setting, --flag=value or NAME=value, that a good share
// of sessions give to one of the project's commands.
func usualFlags(o *observer) {
	for _, s := range o.Steps {
		key := commandKey(s)
		if key == "" || !s.Passed() {
			continue
		}
		for _, word := range slices.Concat(s.Run.Env, s.Run.Args[s.Run.Tool.At:]) {
			name, value, _ := strings.Cut(word, "=")
			const longest = 60
			if value == "" || toolchain.IsCosmeticFlag(name) || toolchain.IsSelectorFlag(name) || len(word) > longest || strings.ContainsAny(word, "$ ") || strings.HasPrefix(value, "/") ||
				strings.Contains(name, "timeout") || !shell.IsFlag(word) && !slices.Contains(s.Run.Env, word) {
				continue
			}
			word = strings.TrimSuffix(word, "/")
			o.report(Candidate{Need: 4, Share: 0.3, Among: o.id(key), Setting: word, Finding: format.Finding{
				Key: format.TopicSetting.Key(s.Identity(), word), Kind: format.Pattern, Confidence: repeated, Dir: s.Where,
				Content: fmt.Sprintf("%s is often run with %s here.", text.Code(brief(s.Run)), text.Code(word)),
				Tags:    []string{s.Run.Tool.Name},
			}}, s.Event, quoteOf(s))
		}
	}
}
