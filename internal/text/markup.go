package text

// markup matches a code span, which stays, or a link or bold text, whose words do.
var markup = Pattern("(`[^`]*`)|\\[([^\\[\\]]+)\\]\\([^()\\s]+\\)|\\*\\*([^\\s*](?:[^*]*[^\\s*])?)\\*\\*")

// Unmarked returns a line of Markdown without the marks of bold text and the
// targets of links, which would take a reader's room. Code stays as it is.
func Unmarked(line string) string {
	if !ContainsAny(line, "**", "](") {
		return line
	}
	return markup().ReplaceAllString(line, "$1$2$3")
}

// CodeSpan matches what stands between two backticks.
var CodeSpan = Pattern("`([^`]+)`")

// CodeSpans returns those of a text, without their backticks.
func CodeSpans(s string) (spans []string) {
	for _, match := range CodeSpan().FindAllStringSubmatch(s, -1) {
		spans = append(spans, match[1])
	}
	return spans
}
