package extract

import (
	"github.com/git-knowledge/git-knowledge/extract/logfile"
)

// Families groups logs that share history: a session, its forks and their
// subagents. Order is kept.
func Families(logs []logfile.Log) [][]logfile.Log {
	parent := make([]int, len(logs))
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	holders := map[[2]string]int{}
	for i, log := range logs {
		parent[i] = i
		for _, link := range log.Links {
			if other, ok := holders[[2]string{log.Agent, link}]; ok {
				parent[find(i)] = find(other)
			}
			holders[[2]string{log.Agent, link}] = i
		}
	}
	var families [][]logfile.Log
	numbers := map[int]int{}
	for i, log := range logs {
		n, ok := numbers[find(i)]
		if !ok {
			n = len(families)
			families = append(families, nil)
			numbers[find(i)] = n
		}
		families[n] = append(families[n], log)
	}
	return families
}
