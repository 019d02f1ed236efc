package transcript

import "github.com/git-knowledge/git-knowledge/internal/block"

// SentBack notes that a hook has sent the agent back to work, for a reason. If
// that is our request to reflect, an afterword follows.
func (b *Builder) SentBack(reason string) {
	b.HandBack()
	b.reflecting = block.HasRequest(reason)
}

// markAfterword sets an event's Afterword. That ends when the person speaks, the
// agent stops, or it goes back to changing files.
func (b *Builder) markAfterword(e *Event) {
	switch {
	case e.Thread != "":
	case e.Kind == Prompt: // some logs give a hook's reason as the person's
		b.reflecting = block.HasRequest(e.Text) && withoutBlocks(e.Text) == ""
	case e.Kind == Edit:
		b.reflecting = false
	default:
		e.Afterword = b.reflecting
	}
}
