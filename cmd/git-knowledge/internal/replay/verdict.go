package replay

import "github.com/git-knowledge/git-knowledge/index"

// The gates.
const (
	MinRelevance = 0.7
	MaxGrey      = 0.3
)

// Verdict sums up a replay.
type Verdict struct {
	Learned  int `json:"learned_sessions"`
	Replayed int `json:"replayed_sessions"`
	Queries  int `json:"queries"`
	Hits     int `json:"hits"`
	Grey     int `json:"grey"`
	Judged   int `json:"judged_hits"`
	Relevant int `json:"relevant_hits"`
	Repeated int `json:"repeated_failures"`
	Fixed    int `json:"fixes_waiting"`

	Relevance float64 `json:"relevance"`  // of the judged hits
	GreyShare float64 `json:"grey_share"` // of all queries
	Coverage  float64 `json:"coverage"`   // the share of all queries that got a hit
	// Pass is set if both gates hold. With no hit to judge, relevance does not.
	Pass bool `json:"pass"`
}

func judge(rows []Row, learned, replayed int) Verdict {
	v := Verdict{Learned: learned, Replayed: replayed, Queries: len(rows)}
	for _, row := range rows {
		hit := row.Zone == string(index.Hit)
		for counter, counts := range map[*int]bool{
			&v.Hits: hit, &v.Grey: row.Zone == string(index.Grey), &v.Judged: hit && row.Relevant != nil,
			&v.Relevant: hit && row.Relevant != nil && *row.Relevant, &v.Repeated: row.repeated, &v.Fixed: row.fixed,
		} {
			if counts {
				*counter++
			}
		}
	}
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	v.Relevance = share(v.Relevant, v.Judged)
	v.GreyShare = share(v.Grey, v.Queries)
	v.Coverage = share(v.Hits, v.Queries)
	v.Pass = v.Relevance >= MinRelevance && v.GreyShare <= MaxGrey
	return v
}
