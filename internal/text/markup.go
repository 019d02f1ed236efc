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
