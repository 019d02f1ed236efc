package insight

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/mine/internal/condense"
)

// ordinary lines are in any code. A pattern that matches one is too broad.
const ordinary = `return nil, err
if err != nil {
} else {
for i in range(len(items)):
import os
export default async function main() {
const value = await result;
let mut count: usize = 0;
def test(self, name=None):
public static class Main {
func (s *Server) String() string {
pub fn new() -> Self {
// TODO: true or false`

// pattern returns a model's pattern for an offending line, if an edit in the
// session removed such a line and wrote none, and the pattern is narrow. The
// glob is kept with it if it covers that edit's file.
func (s *source) pattern(match, files string) (string, []string) {
	const shortestLiteral = 4
	tree, err := syntax.Parse(match, syntax.Perl)
	if err != nil || literalLength(tree) < shortestLiteral || tidy(s.Session, match, maxQuote) != match {
		return "", nil
	}
	offends, err := regexp.Compile(match)
	if err != nil || slices.ContainsFunc(strings.Split(ordinary, "\n"), offends.MatchString) {
		return "", nil
	}
	for _, e := range s.Events {
		if e.Kind != transcript.Edit || !slices.ContainsFunc(condense.OnlyIn(e.Old, e.New), offends.MatchString) ||
			slices.ContainsFunc(strings.Split(e.New, "\n"), offends.MatchString) {
			continue
		}
		file, _ := s.Path(e.Dir, e.Path)
		if files != "" && tidy(s.Session, files, maxQuote) == files && format.Covers([]string{files}, file) {
			return match, []string{files}
		}
		return match, nil
	}
	return "", nil
}

// literalLength returns the fewest fixed characters in any match.
func literalLength(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(strings.TrimSpace(string(re.Rune)))
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			n += literalLength(sub)
		}
	case syntax.OpAlternate:
		n = literalLength(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			n = min(n, literalLength(sub))
		}
	}
	return n
}
