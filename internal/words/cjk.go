package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type script uint8

const (
	spaced script = iota // any but the following
	han
	hiragana
	katakana
	hangul
)

func scriptOf(r rune) script {
	const firstCJK = 0x1100
	switch {
	case r < firstCJK:
		return spaced
	case unicode.Is(unicode.Han, r):
		return han
	case unicode.Is(unicode.Hiragana, r):
		return hiragana
	case unicode.Is(unicode.Katakana, r) || r == 'ー':
		return katakana
	case unicode.Is(unicode.Hangul, r):
		return hangul
	}
	return spaced
}

const (
	// framing words of Chinese, simplified and traditional, and of Japanese only join others or make a question of them.
	framing = `请问 請問 请 請 我们 我們 咱们 你们 你們 他们 他們 它们 我 你 您 它 这个 這個 那个 那個 这些 這些 那些 这里 這裡 那里 这样 這樣 这 這 那
		应该 應該 应当 该 該 可以 能否 能不能 是否 是不是 有没有 有沒有 要不要 需要 要 会 怎么样 怎么办 怎么 怎麼 怎样 怎樣 如何 为什么 為什麼 为何 為何
		什么时候 什麼時候 什么 什麼 哪里 哪裡 哪儿 哪个 哪個 哪些 哪 多少 谁 誰 一下 一个 一個 告诉 帮我 因为 因為 所以 但是 如果 或者 还是 還是 已经 已經
		到底 进行 進行 的 了 吗 嗎 呢 吧 啊 是 在 做 把 被 和 也 都 就
		何故 何 私 僕 教えて 下さい 出来`
	// notFraming words hold a framing one, and stay whole.
	notFraming = `请求 請求 申请 申請 邀请 要求 要件 要素 要約 要因 主要 重要 必要 摘要 概要 不要 会话 会話 会議 会议 会员 会員 会社 会計 机会 機会
		目的 了解 完了 終了 存在 現在 现在 在线 在線 在庫 潜在 总和 首都 都市 就绪 該当 几何 幾何 私有 私钥 私鑰 隐私 迷你 做法`
)

// phrases tells of each listed word whether it is framing.
var phrases = sync.OnceValue(func() map[string]bool {
	isFraming := map[string]bool{}
	for word := range strings.FieldsSeq(framing) {
		isFraming[word] = true
	}
	for word := range strings.FieldsSeq(notFraming) {
		isFraming[word] = false
	}
	return isFraming
})

// nextPhrase returns the longest listed word that begins a run, or else its first character.
func nextPhrase(run string) (phrase string, isFraming bool) {
	const longest = len("什么时候")
	_, size := utf8.DecodeRuneInString(run)
	for n := min(len(run), longest); n >= size; n -= size {
		if isFraming, ok := phrases()[run[:n]]; ok {
			return run[:n], isFraming
		}
	}
	return run[:size], false
}

// appendCJK appends the words of a run of Chinese, Japanese or Korean, found at an offset.
// No word reaches across a framing one, or across a change of script.
func appendCJK(tokens []token, run string, at int) []token {
	start := 0
	for i := 0; i < len(run); {
		phrase, isFraming := nextPhrase(run[i:])
		if isFraming {
			tokens = appendScripts(tokens, run[start:i], at+start)
			start = i + len(phrase)
		}
		i += len(phrase)
	}
	return appendScripts(tokens, run[start:], at+start)
}

func appendScripts(tokens []token, text string, at int) []token {
	for text != "" {
		first, _ := utf8.DecodeRuneInString(text)
		kind := scriptOf(first)
		run := leading(text, func(r rune) bool { return scriptOf(r) == kind })
		switch kind {
		case han:
			tokens = appendHan(tokens, run, at)
		case katakana:
			// A long vowel at the end is written or not, as in サーバー and サーバ.
			tokens = appendSyllables(tokens, strings.TrimRight(run, "ー"), at, at+len(run))
		case hangul:
			tokens = appendSyllables(tokens, koreanStem(run), at, at+len(run))
		default:
			// Hiragana spells particles, endings and question words.
		}
		at += len(run)
		text = text[len(run):]
	}
	return tokens
}

// appendHan lets each pair of characters stand in for a word. As a character has a meaning, it is a part of its pair.
func appendHan(tokens []token, run string, at int) []token {
	if utf8.RuneCountInString(run) == 1 {
		return append(tokens, token{Word{Parts: []string{run}}, at, at + len(run)})
	}
	for _, pair := range pairs(run) {
		_, size := utf8.DecodeRuneInString(pair)
		terms := []string{pair, pair[:size], pair[size:]}
		tokens = append(tokens, token{Word{Whole: terms[:1:1], Parts: terms[1:]}, at, at + len(pair)})
		at += size
	}
	return tokens
}

// appendSyllables appends a word that is spelled by sound, and may be a compound. Its parts are its pairs of syllables.
func appendSyllables(tokens []token, word string, start, end int) []token {
	if word == "" {
		return tokens
	}
	w := Word{Parts: []string{word}}
	if utf8.RuneCountInString(word) > 2 {
		w = Word{Whole: w.Parts, Parts: pairs(word)}
	}
	if len(word) > longestTerm {
		w.Whole = nil
	}
	return append(tokens, token{w, start, end})
}

// pairs returns the overlapping pairs of characters in a run that is not empty.
func pairs(run string) []string {
	all := make([]string, utf8.RuneCountInString(run)-1)
	for i := range all {
		_, first := utf8.DecodeRuneInString(run)
		_, second := utf8.DecodeRuneInString(run[first:])
		all[i] = run[:first+second]
		run = run[first:]
	}
	return all
}
