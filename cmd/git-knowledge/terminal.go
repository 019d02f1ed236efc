package main

import (
	"bufio"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// A keyboard reads one-letter answers: as they are pressed in a terminal, or
// else a line each.
type keyboard struct {
	*printer
	in *bufio.Reader
}

func newKeyboard(out *printer) keyboard { return keyboard{out, bufio.NewReader(out.stdin)} }

// choose returns one of the letters that a prompt has in brackets, or q at the end of input.
func (k keyboard) choose(prompt string) byte {
	_ = k.flush() // a write error shows again at the end
	_, _ = fmt.Fprintf(k.stderr, "%s ", k.paint(bold, prompt))
	const interrupt, endOfInput, escape = "\x03", "\x04", "\x1b"
	for {
		answer, err := k.read()
		quit := answer == interrupt || answer == endOfInput || answer == escape
		closed := err != nil && answer == ""
		if quit || closed {
			answer = "q"
		}
		if answer != "" && strings.Contains(prompt, "["+answer[:1]+"]") {
			k.note("%s", answer[:1])
			return answer[0]
		}
	}
}

func (k keyboard) read() (string, error) {
	if fd, ok := terminal(k.stdin); ok {
		if cooked, err := term.MakeRaw(fd); err == nil {
			defer func() { _ = term.Restore(fd, cooked) }()
			key, err := k.in.ReadByte()
			if key == '\x1b' && k.in.Buffered() > 0 { // an arrow, whose last letter is no answer
				_, err = k.in.Discard(k.in.Buffered())
				return "", err
			}
			if err != nil {
				return "", err
			}
			return strings.ToLower(string(rune(key))), nil
		}
	}
	line, err := k.in.ReadString('\n')
	return strings.ToLower(strings.TrimSpace(line)), err
}

// columns prints two lists side by side, or one below the other if there is no room.
func (p *printer) columns(left, right []labelled) {
	const narrowest, gap = 100, " │ "
	room := (p.width - 2 - cells(gap)) / 2
	a, b := p.column(left, room), p.column(right, room)
	overflows := func(line string) bool { return cells(line) > room }
	if p.width < narrowest || slices.ContainsFunc(slices.Concat(a, b), overflows) {
		for _, line := range p.column(append(left, right...), p.width-2) {
			p.line("  %s", line)
		}
		return
	}
	rows := max(len(a), len(b))
	a = append(a, make([]string, rows-len(a))...)
	b = append(b, make([]string, rows-len(b))...)
	for i := range rows {
		p.line("  %s%*s%s%s", a[i], room-cells(a[i]), "", p.paint(faint, gap), b[i])
	}
}

// column returns labelled texts as lines folded to a width.
func (p *printer) column(items []labelled, room int) (lines []string) {
	for _, item := range items {
		label := ""
		if item.label != "" {
			label = p.paint(faint, item.label+":") + " "
		}
		for value := range strings.Lines(text.Plain(item.value)) {
			if words := safe(value); words != "" || label != "" {
				lines = append(lines, fold(label+words, room)...)
			}
			label = ""
		}
	}
	return lines
}

// cells returns how many columns of a terminal a text takes.
func cells(s string) int { return uniseg.StringWidth(text.Plain(s)) }
