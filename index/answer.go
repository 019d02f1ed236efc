package index

import (
	"cmp"
	"context"

	"github.com/git-knowledge/git-knowledge/index/internal/passage"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// subjectWithin is how many characters a request takes to say what it is about. A pasted plan or log goes on.
const subjectWithin = 1000

// Answer returns the sentences of an exchange that best answer a question, in at
// most limit characters, or "" if it has none. Without a question, it answers the
// exchange's own request, from the agent's last word if there is one.
func (ix *Index) Answer(ctx context.Context, messages []archive.Message, question string, limit int) (answer string, err error) {
	turn := archive.Turn{Messages: messages}
	concludes := len(turn.Answer()) >= bareReply
	mayAnswer := func(message int) bool {
		switch role := messages[message].Role; {
		case question != "":
			return role != archive.Failure
		case concludes: // what it said on the way may be a guess
			return role == archive.Answer
		default:
			return role != archive.Failure && role != archive.Prompt && role != archive.Brief
		}
	}
	q := parse(Query{Text: cmp.Or(question, text.Clip(turn.Request(), subjectWithin))})
	err = ix.read(ctx, func() error {
		counts := newFrequencies(ix.reader, ix.notes.reader, ix.conversations.reader)
		q.findWords(counts)
		answer = passage.Read(messages, q.weigh(counts, 0)).Choose(limit, mayAnswer).Text
		return counts.err
	})
	return answer, err
}
