package transcript

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// reportIn returns what a subagent said in the result of the call that started
// it, or "" if it runs on in the background.
func reportIn(result string) string {
	result = strings.TrimSpace(result)
	started := func(prefix string) bool { return strings.HasPrefix(result, prefix) }
	if slices.ContainsFunc([]string{"Async agent launched", "Spawned successfully", "Agent started in background", "Background task"}, started) {
		return ""
	}
	if started("{") && json.Valid([]byte(result)) {
		return AwaitedReport(result)
	}
	return cmp.Or(inside(result, "task_result"), withoutFooter(result))
}

// AwaitedReport returns the reports in a message that says how subagents, or other tasks, ended.
func AwaitedReport(message string) string {
	if inside(message, "task_type") == "local_agent" && inside(message, "status") == "completed" {
		output := inside(message, "output")
		if strings.HasPrefix(output, "{") || strings.HasPrefix(output, "[Truncated") { // its log, not its words
			return ""
		}
		return output
	}
	var value any
	_ = jsonval.Decode([]byte(message), &value) // if it is no JSON, it holds none
	return strings.Join(reportsUnder(value), "\n\n")
}

func reportsUnder(value any) (reports []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			reports = append(reports, reportsUnder(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			said, isText := value[key].(string)
			if isText && (key == "completed" || key == "summary") {
				reports = append(reports, said)
			}
			reports = append(reports, reportsUnder(value[key])...)
		}
	}
	return reports
}

// inside returns the text from the first <tag> to the last </tag>.
func inside(s, tag string) string {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	return strings.TrimSpace(rest[:max(0, strings.LastIndex(rest, "</"+tag+">"))])
}

// footer is what a harness puts after another's words.
var footer = text.Pattern(`(?s)(?:\A|\n)(?:agentId: \w+|<usage>|<task_metadata>|\[result-id: \w+\]\s*\z).*`)

func withoutFooter(s string) string {
	const longest = 800
	from := max(0, len(s)-longest)
	return strings.TrimSpace(s[:from] + footer().ReplaceAllString(s[from:], ""))
}
