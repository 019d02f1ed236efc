// Package webpage writes findings as one HTML page that needs no server or
// network. It holds what the ref holds of each finding, and of the archive only counts.
package webpage

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/exchange"
	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/markdown"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string
)

type page struct {
	Name   string
	Report *stats.Report
	Plot   *plot // nil if nothing came back
	Cards  []*card
	Kinds  []choice
	Trusts []choice

	Policy string
	Style  template.CSS
	Script template.JS
}

// A card is a finding, with the cost of its failure if that came back.
type card struct {
	*index.Finding
	Failure *stats.Failure
	Bars    string // its repeats in each bar of the plot
}

// A choice is one value of a filter.
type choice struct {
	Value, Label string
	Count        int
}

// Write writes the page of a repository's findings, in their order. The same arguments give the same bytes.
func Write(w io.Writer, name string, findings []*index.Finding, report *stats.Report) error {
	// A browser reads CRLF as LF before it hashes, and a checkout may have CRLF.
	style, script := strings.ReplaceAll(style, "\r", ""), strings.ReplaceAll(script, "\r", "")
	p := page{Name: name, Report: report, Plot: newPlot(report), Style: template.CSS(style), Script: template.JS(script),
		// Should any text ever get through as markup, it can still run, load and send nothing.
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script))}
	failures := map[format.ID]*stats.Failure{}
	for _, f := range report.Failures {
		failures[f.ID] = f
	}
	kinds, trusts := map[format.Kind]int{}, map[string]int{}
	for _, f := range findings {
		c := &card{Finding: f, Failure: failures[f.ID]}
		if c.Failure != nil && p.Plot != nil {
			c.Bars = p.Plot.cover(c.Failure)
		}
		p.Cards = append(p.Cards, c)
		kinds[f.Kind]++
		trusts[c.Backing()]++
	}
	for _, kind := range format.Kinds() {
		if kinds[kind] > 0 {
			p.Kinds = append(p.Kinds, choice{string(kind), exchange.Heading(kind), kinds[kind]})
		}
	}
	for _, b := range backings {
		if b.Count = trusts[b.Value]; b.Count > 0 {
			p.Trusts = append(p.Trusts, b)
		}
	}
	t, err := template.New("").Funcs(template.FuncMap{
		"plain": func(value any) string { return text.Plain(fmt.Sprint(value)) },
		"spans": spans, "count": text.Count, "times": stats.Times, "sentence": text.Sentence,
	}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A span is some prose, and the code that follows it. No other Markdown is read.
type span struct{ Prose, Code string }

// Short reports whether the code fits a line of any screen, and so need not be broken after a flag's dash.
func (s span) Short() bool { return len(s.Code) <= 24 }

func spans(s string) (all []span) {
	for s = text.Plain(s); s != ""; {
		var next span
		next.Prose, next.Code, s = markdown.CutSpan(s)
		next.Code = strings.TrimSpace(next.Code)
		all = append(all, next)
	}
	return all
}

// Warnings says what speaks against relying on the finding.
func (c *card) Warnings() (warnings []string) {
	if c.Stale {
		warnings = append(warnings, "Stale: "+c.StaleReason)
	}
	if doubt := c.Doubt(); doubt != "" {
		warnings = append(warnings, "Withheld: "+doubt)
	}
	if len(c.ContradictedBy) > 0 {
		warnings = append(warnings, "At odds with another finding")
	}
	if kind := c.Harm(); kind != "" {
		warnings = append(warnings, "Caution: its fix means "+string(kind))
	}
	return warnings
}

var backings = []choice{{Value: "person", Label: "A person stands behind it"}, {Value: "output", Label: "Borne out"}, {Value: "word", Label: "Only said or imported"}}

// Backing sorts the degrees of trust into the three of [backings].
func (c *card) Backing() string {
	switch {
	case c.Trust.ByPerson():
		return "person"
	case c.Trust == format.BorneOut:
		return "output"
	}
	return "word"
}

// Steps returns what its repeats cost.
func (c *card) Steps() int { return cmp.Or(c.Failure, new(stats.Failure)).Steps }
