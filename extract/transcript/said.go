package transcript

import (
	"iter"
	"slices"

	"github.com/git-knowledge/git-knowledge/internal/archive"
)

// Said yields what the person and the main agent said, in order, each message
// with the index of its event. Unlike a conversation, it is not redacted.
func (s *Session) Said() iter.Seq2[int, archive.Message] {
	return func(yield func(int, archive.Message) bool) {
		whole := Turn{Events: s.Events}
		for i := range s.Events {
			var said []archive.Message
			switch e := &s.Events[i]; {
			case e.Thread != "" || e.Away:
				continue
			case e.Kind == Shell:
				for _, message := range e.commitMessages() {
					said = append(said, archive.Message{Role: archive.Commit, Text: message})
				}
			default:
				said = whole.saidIn(i)
			}
			if words := s.Events[i].words; words != nil {
				said = slices.Concat(said, words.notes)
			}
			for _, m := range said {
				if m.Text != "" && !yield(i, m) {
					return
				}
			}
		}
	}
}
