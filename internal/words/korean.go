package words

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

const (
	// koreanVerbs begin the forms of "do" and "become", which make a verb of the noun before them.
	koreanVerbs = "하합했해할한되됩됐돼된될"
	// koreanEndings are particles and the endings of verbs, the longer first.
	koreanEndings = "에서는 에서도 으로는 입니까 입니다 인가요 습니까 습니다 에서 에게 에는 으로 까지 부터 보다 처럼 나요 까요 세요 어요 아요 는지 을 를 은 는 에"
	// koreanShortEndings are particles too, but as often the second syllable of a noun: 추가, 경로, 결과.
	koreanShortEndings = "이 가 의 로 와 과 도 만"
)

var koreanFraming = sync.OnceValue(func() text.Set {
	return text.Words(`왜 어떻게 어떤 어느 어디 어디서 언제 무엇 무슨 뭐 뭔가요 뭐예요 누가 얼마나 우리 저희 나 내 저 제 그 이것 그것 것 수 때 좀 및 또는 그리고
		알려줘 알려주 주 있 있다 하 하다 한다 합니다 합니까 해 해요 해야 하면 할 했 되 된다 됩니다 돼요 ` + koreanEndings + " " + koreanShortEndings)
})

// koreanStem returns a word without its particle or ending, and nothing for one that only frames a question.
func koreanStem(word string) string {
	stem := withoutKoreanEnding(word)
	if koreanFraming()[word] || koreanFraming()[stem] {
		return ""
	}
	return stem
}

func withoutKoreanEnding(word string) string {
	const shortestNoun = 2
	syllables := 0
	for i, r := range word {
		if syllables >= shortestNoun && strings.ContainsRune(koreanVerbs, r) {
			return word[:i]
		}
		syllables++
	}
	for ending := range strings.FieldsSeq(koreanEndings) {
		if stem, ok := strings.CutSuffix(word, ending); ok {
			return stem
		}
	}
	last, size := utf8.DecodeLastRuneInString(word)
	if syllables > shortestNoun && strings.ContainsRune(koreanShortEndings, last) {
		return word[:len(word)-size]
	}
	return word
}
