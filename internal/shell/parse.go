// Package shell takes a command line apart. [Parse] yields its simple commands;
// a [Command] knows which tool it runs and what for. Nothing is ever executed.
package shell

import (
	"path"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-knowledge/git-knowledge/internal/toolchain"
)

// Command is one simple command of a command line.
type Command struct {
	Env  []string // leading assignments, as written
	Args []string // the words, without quoting
	Raw  []string // the same words, as written

	// After holds the earlier commands of the line that changed the shell's
	// environment, such as `source .venv/bin/activate`, as written.
	After []string

	Dir    string // where earlier cd commands led, relative or absolute; "" for nowhere
	Filter bool   // it reads the output of another command
	// Decides is set if the line can succeed only when this command does: no
	// pipe, "||", ";" or "&" hides its exit status.
	Decides bool
	Dynamic bool // a word depends on a variable or on another command
}

// maxLine bounds the work spent on a line; longer ones are embedded files.
const maxLine = 64 << 10

// Parse returns the simple commands of line in order, without cd, or nil if
// line is not valid in a Bourne-like shell.
func Parse(line string) []Command {
	w := walker{}
	w.line(line, true)
	return w.commands
}

type walker struct {
	source   string
	dir      string
	pushed   []string // the directories that popd returns to
	exported []string
	after    []string
	commands []Command
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func (w *walker) line(source string, decides bool) {
	if len(source) > maxLine {
		return
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	parsers.Put(parser)
	if err != nil {
		return
	}
	outer := w.source
	w.source = source
	w.list(file.Stmts, decides, false)
	w.source = outer
}

func (w *walker) list(stmts []*syntax.Stmt, decides, filter bool) {
	for i, stmt := range stmts {
		w.stmt(stmt, decides && i == len(stmts)-1, filter)
	}
}

func (w *walker) stmt(stmt *syntax.Stmt, decides, filter bool) {
	if stmt == nil {
		return
	}
	decides = decides && !stmt.Background && !stmt.Negated
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(cmd, decides, filter)
	case *syntax.BinaryCmd:
		piped := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		w.stmt(cmd.X, decides && cmd.Op == syntax.AndStmt, filter)
		w.stmt(cmd.Y, decides && cmd.Op != syntax.OrStmt, filter || piped)
	case *syntax.Subshell:
		dir, exported, after := w.dir, w.exported, w.after
		w.list(cmd.Stmts, decides, filter)
		w.dir, w.exported, w.after = dir, exported, after
	case *syntax.Block:
		w.list(cmd.Stmts, decides, filter)
	case *syntax.TimeClause:
		w.stmt(cmd.Stmt, decides, filter)
	case *syntax.ForClause:
		w.list(cmd.Do, false, filter)
	case *syntax.WhileClause:
		w.list(slices.Concat(cmd.Cond, cmd.Do), false, filter)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			w.list(slices.Concat(cmd.Cond, cmd.Then), false, filter)
		}
	case *syntax.DeclClause:
		for _, assign := range cmd.Args {
			if cmd.Variant.Value == "export" && assign.Value != nil {
				w.exported = append(slices.Clip(w.exported), w.text(assign))
			}
		}
	}
}

func (w *walker) call(call *syntax.CallExpr, decides, filter bool) {
	cmd := Command{Env: slices.Clone(w.exported), After: w.after, Dir: w.dir, Decides: decides, Filter: filter}
	for _, assign := range call.Assigns {
		cmd.Env = append(cmd.Env, w.text(assign))
	}
	for _, word := range call.Args {
		cmd.Args = append(cmd.Args, w.unquote(word.Parts, false, &cmd.Dynamic))
		cmd.Raw = append(cmd.Raw, w.text(word))
	}
	cmd = cmd.withoutModifiers()
	switch {
	case len(cmd.Args) == 0:
	case cmd.Args[0] == "cd" || cmd.Args[0] == "Set-Location":
		w.changeDir(cmd)
	case cmd.Args[0] == "pushd" || cmd.Args[0] == "Push-Location":
		w.pushed = append(w.pushed, w.dir)
		w.changeDir(cmd)
	case cmd.Args[0] == "popd" || cmd.Args[0] == "Pop-Location":
		w.dir = Elsewhere
		if n := len(w.pushed) - 1; n >= 0 {
			w.dir = w.pushed[n]
			w.pushed = w.pushed[:n]
		}
	case strings.HasPrefix(cmd.Raw[0], "$env:") && strings.Contains(cmd.String(), "="): // PowerShell's export
		w.exported = append(slices.Clip(w.exported), strings.Join(cmd.Raw, ""))
	case cmd.runsLine():
		dir := w.dir
		w.line(cmd.Args[2], decides)
		w.dir = dir
	default:
		w.commands = append(w.commands, cmd)
		if cmd.activates() {
			w.after = append(slices.Clip(w.after), strings.Join(cmd.Raw, " "))
		}
	}
}

// runsLine reports whether the command only hands its last word to a shell.
func (c Command) runsLine() bool {
	return len(c.Args) == 3 && isShell(c.Args[0]) && slices.Contains([]string{"-c", "-lc"}, c.Args[1])
}

// activates reports whether the command sets up the shell for those after it.
func (c Command) activates() bool {
	if len(c.Args) < 2 {
		return false
	}
	sources := c.Args[0] == "source" || c.Args[0] == "."
	evaluates := c.Args[0] == "eval" && c.Dynamic
	exports := c.Args[0] == "set" && strings.Index(c.Args[1], "=") > 0 // in cmd
	return sources || evaluates || exports || toolchain.Lookup(c.Args[0]).Activates.Has(c.Args[1])
}

// Elsewhere is the Dir of a command after a cd that cannot be followed. A path
// below the home directory comes after it, as in "/?/~/src".
const Elsewhere = "/?"

func (w *walker) changeDir(cd Command) {
	target := cd.Args[len(cd.Args)-1]
	for _, variable := range []string{"$HOME/", "${HOME}/"} {
		if below, ok := strings.CutPrefix(target, variable); ok {
			target = "~/" + below
		}
	}
	home := len(cd.Args) == 1 || strings.HasPrefix(target, "~")
	switch {
	case strings.HasPrefix(target, "~/") && !strings.Contains(target, "$"):
		w.dir = path.Join(Elsewhere, target)
	case strings.Contains(target, "--show-toplevel"):
		w.dir = ""
	case cd.Dynamic || home || target == "-":
		w.dir = Elsewhere
	case path.IsAbs(target) || len(target) > 1 && target[1] == ':':
		w.dir = target
	default:
		w.dir = path.Join(w.dir, target)
	}
}

func (w *walker) text(node syntax.Node) string {
	start, end := int(node.Pos().Offset()), int(node.End().Offset())
	if start > end || end > len(w.source) {
		return ""
	}
	return w.source[start:end]
}

func (w *walker) unquote(parts []syntax.WordPart, quoted bool, dynamic *bool) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(w.unquote(part.Parts, true, dynamic))
		default:
			// The number of processors changes how fast a command runs, not what it does.
			*dynamic = *dynamic || !slices.Contains([]string{"$(nproc)", "$(sysctl -n hw.ncpu)", "$(sysctl -n hw.logicalcpu)"}, w.text(part))
			word.WriteString(w.text(part))
		}
	}
	return word.String()
}

func unescape(s string, quoted bool) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	special := "$`\"\\"
	if !quoted {
		special += " ?*[]()'&;|<>!#"
	}
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && strings.IndexByte(special, s[i+1]) >= 0 {
			i++
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

func isShell(program string) bool {
	return toolchain.Lookup(path.Base(program)).Is(toolchain.Shell)
}

// withoutModifiers drops leading words that change how a command is
// supervised but not what it does, and moves env's assignments to Env.
func (c Command) withoutModifiers() Command {
	for len(c.Args) > 1 {
		skip := 1
		switch c.Args[0] {
		case "env":
			for ; skip < len(c.Args) && strings.Index(c.Args[skip], "=") > 0; skip++ {
				c.Env = append(c.Env, c.Raw[skip])
			}
		case "timeout", "gtimeout":
			for skip < len(c.Args) && strings.HasPrefix(c.Args[skip], "-") {
				if c.Args[skip] == "-k" || c.Args[skip] == "-s" {
					skip++
				}
				skip++
			}
			skip++ // the duration
		case "nohup", "nice", "exec", "command", "/usr/bin/time":
		default:
			return c
		}
		if skip >= len(c.Args) || strings.HasPrefix(c.Args[skip], "-") {
			return c
		}
		c.Args, c.Raw = c.Args[skip:], c.Raw[skip:]
	}
	return c
}

// String returns the command as it was written, without redirections.
func (c Command) String() string {
	words := slices.Concat(c.Env, c.Raw)
	for i, setting := range c.Env {
		if strings.HasPrefix(setting, "$env:") { // in PowerShell it is a statement
			words[i] += ";"
		}
	}
	return strings.Join(words, " ")
}

// Join returns the command line that an argument vector stands for.
func Join(argv []string) string {
	if n := len(argv); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command", "/c"}, argv[n-2]) {
		name := strings.ToLower(argv[0])
		windowsShell := strings.Contains(name, "powershell") || strings.Contains(name, "pwsh") || strings.HasSuffix(name, "cmd.exe")
		if isShell(name) || windowsShell {
			return argv[n-1]
		}
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

// Quote returns word in a form that any POSIX shell reads as that one word.
func Quote(word string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"
	if word != "" && strings.Trim(word, safe) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
