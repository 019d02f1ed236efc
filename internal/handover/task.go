package handover

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-knowledge/git-knowledge/internal/archive"
	"github.com/git-knowledge/git-knowledge/internal/cue"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A task is a request that matters, with the turns up to the next such.
type task struct {
	request string
	turns   []*archive.Turn
}

func tasksOf(c *archive.Conversation) (tasks []task) {
	for i := range c.Turns {
		turn := &c.Turns[i]
		request := Request(turn.Request())
		if len(tasks) == 0 || !chore(request) {
			tasks = append(tasks, task{request: request})
		}
		last := &tasks[len(tasks)-1]
		last.turns = append(last.turns, turn)
	}
	if len(tasks) > 1 && chore(tasks[0].request) && tasks[0].edits() == 0 {
		return tasks[1:]
	}
	return tasks
}

// foremost keeps the first task, the last, and between them those that changed most, or else said most.
func foremost(tasks []task) []task {
	for len(tasks) > mostTasks {
		least := 1
		for i := 2; i < len(tasks)-1; i++ {
			if cmp.Or(tasks[i].edits()-tasks[least].edits(), len(tasks[i].request)-len(tasks[least].request)) < 0 {
				least = i
			}
		}
		tasks = slices.Delete(tasks, least, least+1)
	}
	return tasks
}

func (t task) edits() (n int) {
	for _, turn := range t.turns {
		n += len(turn.Edits)
	}
	return n
}

// gist is that of the answer which came with the most work, and not of "committed".
func (t task) gist() (gist string) {
	most := -1
	for _, turn := range t.turns {
		if len(turn.Edits) <= most {
			continue
		}
		if said := Gist(mainAnswer(turn)); said != "" {
			gist = said
			most = len(turn.Edits)
		}
	}
	return gist
}

// mainAnswer returns a turn's last answer, unless an earlier one is far longer.
func mainAnswer(turn *archive.Turn) (answer string) {
	for _, m := range turn.Messages {
		if m.Role == archive.Answer && !m.Subagent && 3*len(m.Text) > len(answer) {
			answer = m.Text
		}
	}
	return answer
}

// chores are the words of a prompt that only agrees, urges on, or has finished work delivered.
var chores = text.Words(`y yes yeah yep ok okay sure fine good great cool nice perfect thanks thank you please pls hi hello hey no
	do it that this these them the a an your my all and then now also again to on for of up with if any so go ahead continue proceed resume retry try
	let lets s works worked looks done commit commits push change changes code everything make open create pr pull request merge rebase
	main master branch origin stage git fix implement plan exit quit clear compact
	ja nein bitte danke weiter und mach committen pushen да нет спасибо продолжай давай закоммить и запушь
	好 好的 是 是的 继续 提交 谢谢 はい 続けて お願いします コミットして ありがとう`)

func chore(request string) bool {
	const brief = 5 // words
	said := wordsOf(request)
	return len(said) <= brief && delivers(said) || allIn(chores, said)
}

// delivers reports whether some words open with the order to commit or push.
func delivers(said []string) bool { return len(said) > 0 && (said[0] == "commit" || said[0] == "push") }

func wordsOf(s string) []string {
	return strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) })
}

func allIn(set map[string]bool, said []string) bool {
	return !slices.ContainsFunc(said, func(word string) bool { return !set[word] })
}

// requestHeading is where a harness puts the person's words after a list of attachments.
var requestHeading = text.Pattern(`(?m)^#+ My request\b.*:$`)

func ownWords(prompt string) string {
	if at := requestHeading().FindStringIndex(prompt); at != nil {
		return prompt[at[1]:]
	}
	return prompt
}

// head bounds the work on a long message, of which only the start is wanted.
const head = 2000

// Request returns the start of a prompt, or the title of a plan, on one line.
func Request(prompt string) string {
	const enough = 100
	all := sentencesOf(text.Clip(ownWords(prompt), head))
	titled := slices.IndexFunc(all[:min(2, len(all))], func(s sentence) bool { return s.heading && strings.Count(s.text, " ") > 1 })
	if titled >= 0 && (titled == 0 || all[0].leadsIn()) {
		return text.Clip(all[titled].text, longest)
	}
	return cmp.Or(opening(all, enough), text.Clip(text.OneLine(prompt), longest))
}

// Gist returns the first sentences of an answer that say something, on one line.
func Gist(answer string) string {
	const enough, first = 50, 12 // bytes, and sentences
	all := sentencesOf(text.Clip(answer, head))
	all = slices.DeleteFunc(all[:min(first, len(all))], func(s sentence) bool {
		return s.heading || s.asks() || cue.Of(s.text).Has(cue.Intends|cue.Offers)
	})
	rest := all
	for len(rest) > 0 && hollow(rest[0].text) {
		rest = rest[1:]
	}
	gist := cmp.Or(opening(rest, enough), opening(all, 0))
	if first := exclamation().FindString(gist); hollow(first) {
		return gist[len(first):]
	}
	return gist
}

// exclamation is too short to count as a sentence.
var exclamation = text.Pattern(`^\pL+(?: \pL+)?[.!] `)

// ceremony holds the words with which any answer may open.
var ceremony = text.Words(`all the a an of and is are was were been has have i ve s here there it that this everything now what my for with no
	done perfect great excellent good complete completed finished successfully summary overview changes change changed made implemented implementation
	applied final three two verified work tasks task pass passes passed passing tests test checks lint typecheck build builds clean cleanly green errors failures fail
	you re right absolutely following below full both files file modified updated did`)

// hollow reports whether a sentence could open any answer, as "Done." and "Here's a summary:" do.
func hollow(s string) bool { return allIn(ceremony, wordsOf(s)) }
