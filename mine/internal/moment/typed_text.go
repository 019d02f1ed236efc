package moment

// Typed returns the paragraphs of a prompt that the person wrote, and did not paste or quote.
func Typed(prompt string) (paragraphs []string) {
	for _, b := range typed(prompt) {
		paragraphs = append(paragraphs, b.text)
	}
	return paragraphs
}
