package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// printer writes results to stdout and everything else to stderr.
type printer struct {
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer

	json        bool
	colour      bool
	width       int  // of the terminal; 0 if stdout is not one
	interactive bool // a person is at stdin and stderr
	watched     bool // stderr is a terminal

	damage []string // the warnings about the archive so far
}

func terminal(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func newPrinter(stdin io.Reader, stdout, stderr io.Writer) *printer {
	p := &printer{stdin: stdin, stdout: bufio.NewWriter(stdout), stderr: stderr}
	dumb := os.Getenv("TERM") == "dumb"
	if fd, ok := terminal(stdout); ok {
		p.width, _, _ = term.GetSize(fd) // without a width, lines are not wrapped
		p.colour = os.Getenv("NO_COLOR") == "" && !dumb
	}
	_, typed := terminal(stdin)
	_, seen := terminal(stderr)
	p.interactive = typed && seen
	p.watched = seen && !dumb
	return p
}

// line prints a line of the result. A write error shows at flush.
func (p *printer) line(layout string, args ...any) {
	_, _ = fmt.Fprintf(p.stdout, layout+"\n", args...)
}

// print writes text that has its own line ends.
func (p *printer) print(lines string) { _, _ = p.stdout.WriteString(lines) }

func (p *printer) flush() error { return p.stdout.Flush() }

// note prints a line that is not part of the result.
func (p *printer) note(layout string, args ...any) {
	_ = p.flush()
	_, _ = fmt.Fprintf(p.stderr, layout+"\n", args...)
}

func (p *printer) warn(warnings ...string) {
	for _, warning := range warnings {
		p.note("git-knowledge: warning: %s", safe(warning))
	}
}

// result prints value as JSON if that was asked for, and else calls plain.
func (p *printer) result(value any, plain func()) error {
	if !p.json {
		plain()
		return nil
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	p.print(text.InertJSON(encoded.String()))
	return nil
}

// safe makes stored text, which anyone may have written, fit for one line of a terminal.
func safe(s string) string { return text.OneLine(text.Plain(s)) }

type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	match  style = "1;36"
)

func (p *printer) paint(s style, content string) string {
	if !p.colour || content == "" {
		return content
	}
	return "\x1b[" + string(s) + "m" + content + "\x1b[0m"
}

// wrap breaks content to fit the terminal after an indent. Piped output keeps its lines whole.
func (p *printer) wrap(content string, indent int) string {
	return strings.Join(fold(content, p.width-indent), "\n"+strings.Repeat(" ", indent))
}

// fold breaks content between words into lines of a width, unless that is too narrow to read.
func fold(content string, room int) (lines []string) {
	const narrowest = 30
	if room < narrowest {
		return []string{content}
	}
	used := 0
	for word := range strings.FieldsSeq(content) {
		length := cells(word)
		if len(lines) == 0 || used+1+length > room {
			lines = append(lines, word)
			used = length
		} else {
			lines[len(lines)-1] += " " + word
			used += 1 + length
		}
	}
	return lines
}

// field prints labelled text, unless it is empty.
func (p *printer) field(label, content string) {
	const indent = 12
	for line := range strings.Lines(content) {
		p.line("%s%s", p.paint(faint, fmt.Sprintf("%-*s", indent, label)), p.wrap(safe(line), indent))
		label = ""
	}
}

// progress returns a function that draws a bar once a run has proved long, and
// clears it at the end.
func (p *printer) progress(label string) func(done, total int) {
	const width = 30
	next := time.Now().Add(300 * time.Millisecond)
	drawn := false
	return func(done, total int) {
		switch {
		case done == total && drawn:
			_, _ = io.WriteString(p.stderr, "\r\x1b[K")
		case done < total && p.watched && time.Now().After(next):
			full := width * done / total
			_, _ = fmt.Fprintf(p.stderr, "\r%s [%s%s] %d/%d", label, strings.Repeat("=", full), strings.Repeat(" ", width-full), done, total)
			next = time.Now().Add(60 * time.Millisecond)
			drawn = true
		}
	}
}

// confirm asks a question. An empty answer means the usual one.
func (p *printer) confirm(question string, usual bool) bool {
	_ = p.flush()
	_, _ = fmt.Fprintf(p.stderr, "%s %s ", question, map[bool]string{true: "[Y/n]", false: "[y/N]"}[usual])
	answer, err := bufio.NewReader(p.stdin).ReadString('\n')
	if err != nil {
		p.note("") // Ctrl-D ends no line
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	yes := answer == "" && usual || answer == "y" || answer == "yes"
	return err == nil && yes
}
