package cursor

import (
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// typed returns the person's words, which follow any attached files and rules.
func typed(text string) string {
	if i := strings.LastIndex("\n"+text, "\n<user_query>"); i >= 0 {
		text = text[i:]
	}
	if strings.Contains(text, "<user_query>") {
		return agent.Between(text, "user_query")
	}
	text = strings.TrimSpace(agent.WithoutTags(text, "timestamp"))
	if agent.HasAnyPrefix(text, "<", "[Previous conversation summary]") {
		return ""
	}
	return text
}

var stampFormat = text.Pattern(`^(.+) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)$`)

// parseTime reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)".
func parseTime(stamp string) time.Time {
	parts := stampFormat().FindStringSubmatch(stamp)
	if parts == nil {
		return time.Time{}
	}
	local, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", parts[1])
	if err != nil {
		return time.Time{}
	}
	offset, _ := time.ParseDuration(parts[2] + "0" + parts[3] + "h0" + parts[4] + "m") // the pattern allows only digits
	return local.Add(-offset)
}
