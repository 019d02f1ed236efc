package index

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/block"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
)

// errorSections tells what is known of a request's failure: the findings that answer it, and what happened before.
func (ix *Index) errorSections(ctx context.Context, request Request, limit int) ([]section, error) {
	call := request.Call
	switch {
	case call.Output != "":
	case request.Failure != "":
		call = diagnose.Call{Output: request.Failure, Exit: diagnose.Failed}
	default:
		call = diagnose.Call{Output: request.Query} // a request often quotes the error that it is about
	}
	r, err := ix.recognise(ctx, call, request.Session)
	if err != nil {
		return nil, err
	}
	answers, err := ix.answers(ctx, r.withoutHarmless(request.Failure+"\n"+request.Query), limit, anyFinding)
	if err == nil && len(answers) == 0 {
		answers, err = r.alikeFindings(ctx, limit)
	}
	if err != nil {
		return nil, err
	}
	before := section{heading: "When it happened before", answers: true}
	h, err := ix.historyOf(ctx, r.found)
	if h != nil {
		answers = slices.DeleteFunc(answers, h.refutes)
	}
	if h != nil && h.beyond(answers) {
		before.entries = []entry{{h.id(), block.Line(fmt.Sprintf("- [%s] %s", h.about.place.Owner, h.account(&ix.mark.Rejections.Phrases))), cureOfHistory(h)}}
	}
	known := findingSection("Known about this error", answers, full)
	known.answers = true
	for i, f := range answers {
		known.entries[i].cure = cureOfFinding(f)
	}
	return []section{known, before}, err
}

// historyResult returns what happened when the error in a query was met before, as a passage.
func (ix *Index) historyResult(ctx context.Context, query Query, results []Result) ([]Result, error) {
	if query.Unasked && !query.Failed || !reflect.ValueOf(query.Filter).IsZero() {
		return results, nil
	}
	r, err := ix.recognise(ctx, diagnose.Call{Output: query.Text, Exit: diagnose.Failed}, query.Except)
	if err != nil {
		return nil, err
	}
	h, err := ix.historyOf(ctx, r.found)
	var answers []*Finding
	for _, r := range results {
		if r.Finding != nil && isAbout(r.Finding, query.Text) {
			answers = append(answers, r.Finding)
		}
	}
	if h == nil || !h.beyond(answers) {
		return results, err
	}
	source := h.about
	agent, _, _ := strings.Cut(source.place.Owner, "/")
	told := Result{Type: string(format.Result), ID: h.id(), Content: h.account(&ix.mark.Rejections.Phrases), Score: 1, Zone: Hit, Date: format.DateOf(source.when),
		Passage: &Passage{Session: source.place.Owner, Turn: source.place.Turn, Agent: agent, Author: h.authors[source], Role: archive.Failure, Episode: source.Episode}}
	results = slices.DeleteFunc(results, func(r Result) bool { return r.Passage != nil && r.Session == told.Session && r.Turn == told.Turn })
	at := slices.IndexFunc(results, func(r Result) bool { return !slices.Contains(answers, r.Finding) })
	if at < 0 {
		at = len(results)
	}
	if at > 0 {
		told.Score = results[at-1].Score
	}
	results = slices.Insert(results, at, told)
	return results[:min(len(results), query.Limit)], nil
}
