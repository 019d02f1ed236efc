package agent

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// unattended reports whether the environment says that no person is there. Most agents say so in their logs.
func unattended() bool {
	ci := strings.ToLower(os.Getenv("CI"))
	return ci != "" && ci != "false" && ci != "0" || os.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0"
}

// geminiRunsAlone reports whether the Gemini CLI above this process has no terminal
// or was given its prompt with -p. It tells neither its log nor its hooks.
func geminiRunsAlone(ctx context.Context) bool {
	table, _ := exec.CommandContext(ctx, "ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "tty=", "-o", "args=").Output() // without it, nothing shows that
	return geminiAlone(string(table), strconv.Itoa(os.Getppid()))
}

// geminiAlone looks for Gemini from a process upwards, in a table of pid, parent, terminal and arguments.
func geminiAlone(table, pid string) bool {
	type process struct {
		parent, terminal string
		args             []string
	}
	processes := map[string]process{}
	for line := range strings.Lines(table) {
		if f := strings.Fields(line); len(f) > 3 {
			processes[f[0]] = process{f[1], f[2], f[3:]}
		}
	}
	isGemini := func(arg string) bool {
		return strings.TrimSuffix(filepath.Base(arg), ".js") == "gemini" || strings.Contains(arg, "/gemini-cli/")
	}
	isPrompt := func(arg string) bool { return arg == "-p" || arg == "--prompt" || strings.HasPrefix(arg, "--prompt=") }
	for range processes { // a table that was read as it changed may hold a loop
		p := processes[pid]
		// The shell that runs our hook names it too.
		if at := slices.IndexFunc(p.args, isGemini); at == 0 || at > 0 && p.args[at-1] != "hook" {
			return strings.HasPrefix(p.terminal, "?") || slices.ContainsFunc(p.args[at:], isPrompt)
		}
		pid = p.parent
	}
	return false
}
