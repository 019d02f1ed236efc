package replay

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Labels say whether the top result was relevant, by session and turn.
type Labels map[[2]string]bool

var judgements = map[string]bool{"yes": true, "y": true, "true": true, "1": true, "no": false, "n": false, "false": false, "0": false}

// ReadLabels reads tab-separated rows that start with a session and a turn and
// end with yes or no. So a replay's own output, with a column added, will do.
// A first row of headings, comments and rows left unjudged are passed over.
func ReadLabels(in io.Reader) (Labels, error) {
	const megabytes = 16
	data, err := text.ReadAll(text.Reader(in), megabytes)
	if err != nil {
		return nil, err
	}
	labels := Labels{}
	for n, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n") {
		fields := strings.Split(strings.TrimRight(line, "\t "), "\t")
		for i := range fields {
			fields[i] = strings.Trim(fields[i], `" `)
		}
		last := strings.ToLower(fields[len(fields)-1])
		relevant, judged := judgements[last]
		switch {
		case strings.Trim(line, "\t ") == "" || strings.HasPrefix(fields[0], "#") || strings.EqualFold(fields[0], "session"):
		case len(fields) < 3:
			return nil, fmt.Errorf("line %d has %d tab-separated fields, not a session, a turn and a label", n+1, len(fields))
		case len(fields) == columns: // a row of the table, left unjudged
		case judged:
			labels[[2]string{fields[0], fields[1]}] = relevant
		default:
			return nil, fmt.Errorf("line %d ends with %q, not yes or no", n+1, last)
		}
	}
	if len(labels) == 0 {
		return nil, errors.New("no row ends with yes or no")
	}
	return labels, nil
}

// columns is the number of fields in a row of a replay's table.
const columns = 6

func (l Labels) apply(rows []Row) error {
	unused := maps.Clone(l)
	for i := range rows {
		query := [2]string{rows[i].Session, rows[i].Turn}
		rows[i].Relevant = nil
		if relevant, ok := l[query]; ok {
			rows[i].Relevant = &relevant
		}
		delete(unused, query)
	}
	for query := range unused {
		return hint.With(fmt.Errorf("a label is for turn %q of %q, which was not replayed", query[1], query[0]),
			"label the table from a run on the same logs")
	}
	return nil
}
