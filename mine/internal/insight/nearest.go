package insight

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/model"
	"github.com/git-knowledge/git-knowledge/internal/redact"
	"github.com/git-knowledge/git-knowledge/internal/text"
	"github.com/git-knowledge/git-knowledge/mine/internal/gate"
)

// nearness returns, for each of some texts, the share of its rarer words that the material has.
func nearness(texts []gate.Terms, material gate.Terms) []float64 {
	holders := map[string]int{}
	for _, terms := range texts {
		for term := range terms {
			holders[term]++
		}
	}
	shares := make([]float64, len(texts))
	for i, terms := range texts {
		var found, all float64
		for _, term := range terms.List() {
			weight := math.Log(1 + float64(len(texts))/float64(holders[term]))
			all += weight
			if material[term] {
				found += weight
			}
		}
		shares[i] = found / max(all, 1)
	}
	return shares
}

// nearestFirst returns the positions of the shares that are above a floor, the greatest first.
func nearestFirst(shares []float64, floor float64) (order []int) {
	for i, share := range shares {
		if share > floor {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })
	return order
}

// inert makes a text of the repository fit to be a row of a request.
func inert(s string) string { return strings.ReplaceAll(text.OneLine(redact.String(s)), "<", "‹") }

// instructionsNear lists, in their order and in at most so many tokens, the
// instructions that a lesson of the material is likeliest to repeat.
func instructionsNear(instructions []string, material gate.Terms, tokens int) string {
	const fewestTerms, longest, floor = 5, 300, 0.3
	terms := make([]gate.Terms, len(instructions))
	for i, said := range instructions {
		terms[i] = gate.TermsOf(said)
	}
	shares := nearness(terms, material)
	for i := range shares { // a line of few words is wholly in any material by chance
		shares[i] *= float64(len(terms[i])) / float64(len(terms[i])+fewestTerms)
	}
	rows := make([]string, len(instructions))
	for _, i := range nearestFirst(shares, floor) {
		row := "- " + text.Clip(inert(instructions[i]), longest) + "\n"
		if cost := model.Tokens(row); cost <= tokens && len(terms[i]) >= fewestTerms && !slices.Contains(rows, row) {
			rows[i] = row
			tokens -= cost
		}
	}
	if listing := strings.Join(rows, ""); listing != "" {
		return "\nThe repository's instructions already say, among other things:\n" + listing
	}
	return ""
}
