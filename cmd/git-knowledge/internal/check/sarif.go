package check

import (
	"net/url"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Log is a SARIF 2.1.0 log, which code scanning services and editors read.
type Log struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifResult struct {
	RuleID    string           `json:"ruleId"`
	Level     string           `json:"level"`
	Message   sarifText        `json:"message"`
	Locations [1]sarifLocation `json:"locations"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// longestDescription keeps a rule within GitHub's limit of 1,024 characters.
const longestDescription = 1000

// SARIF returns the remarks as a log with a rule for each finding.
func SARIF(remarks []Remark) Log {
	// In a message, brackets make a link and braces a placeholder.
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
	run := sarifRun{Results: []sarifResult{}}
	rules := []sarifRule{}
	for _, r := range remarks {
		message := escape.Replace(text.OneLine(text.Plain(r.Message)))
		result := sarifResult{RuleID: string(r.ID), Level: r.Level(), Message: sarifText{message}}
		place := &result.Locations[0].Physical
		place.Artifact.URI = (&url.URL{Path: r.File}).String()
		place.Region.StartLine = r.Line
		run.Results = append(run.Results, result)
		if !slices.ContainsFunc(rules, func(rule sarifRule) bool { return rule.ID == result.RuleID }) {
			description := sarifText{text.Clip(message, longestDescription)}
			rules = append(rules, sarifRule{result.RuleID, description, description, sarifText{"`git knowledge show " + result.RuleID + "` gives the evidence."}})
		}
	}
	run.Tool.Driver.Name = "git-knowledge"
	run.Tool.Driver.Rules = rules
	return Log{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// Level returns "error" for a fault, and else "note".
func (r Remark) Level() string {
	if r.Type == Match {
		return "error"
	}
	return "note"
}
