package extract

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/shell"
)

// chatArguments has the names that agents give to the arguments of their tools.
type chatArguments struct {
	Command  json.RawMessage `json:"command"`
	Cmd      json.RawMessage `json:"cmd"`
	Workdir  chatValue       `json:"workdir"`
	Cwd      chatValue       `json:"cwd"`
	Path     chatValue       `json:"path"`
	FilePath chatValue       `json:"file_path"`
	Filename chatValue       `json:"filename"`
	Old      chatValue       `json:"old_string"`
	OldStr   chatValue       `json:"old_str"`
	New      chatValue       `json:"new_string"`
	NewStr   chatValue       `json:"new_str"`
	Patch    chatValue       `json:"patch"`
	Input    chatValue       `json:"input"`
}

var (
	chatShells = shell.Words(`terminal bash sh shell powershell exec execute run command runcommand runshell runshellcommand
		runterminalcmd runterminalcommand runbash shellcommand execcommand executecommand executebash executeshell`)
	chatEditors = shell.Words(`patch applypatch edit editfile write writefile writetofile create createfile replace replaceinfile
		strreplace searchreplace strreplaceeditor strreplacebasededittool`)
	chatViewers = shell.Words("read readfile view viewfile openfile")

	chatSeparators = strings.NewReplacer("_", "", "-", "")
)

// chatEvents returns what a call does: one event, or one for each file of a patch.
func chatEvents(e Event, arguments []byte) []Event {
	var args chatArguments
	if !bytes.HasPrefix(bytes.TrimSpace(arguments), []byte("{")) {
		args.Command, args.Input = chatQuote(string(arguments)), chatValue(arguments)
	} else if decode(arguments, &args) != nil {
		args = chatArguments{}
	}
	name := strings.ToLower(chatSeparators.Replace(e.Tool))
	command := cmp.Or(chatCommand(args.Command), chatCommand(args.Cmd))
	path := string(cmp.Or(args.Path, args.FilePath, args.Filename))
	switch e.Kind = Tool; {
	case chatShells[name] && command != "":
		e.Kind, e.Command = Shell, command
		if dir := cmp.Or(args.Workdir, args.Cwd); dir != "" {
			e.Dir = joinPath(e.Dir, string(dir))
		}
	case path != "" && (chatViewers[name] || chatEditors[name] && command == "view"):
		e.Kind, e.Path = View, path
	case chatEditors[name]:
		if edits := chatPatch(e, string(cmp.Or(args.Patch, args.Input))); edits != nil {
			return edits
		}
		if path != "" {
			e.Kind, e.Path, e.Old, e.New = Edit, path, string(cmp.Or(args.Old, args.OldStr)), string(cmp.Or(args.New, args.NewStr))
		}
	}
	return []Event{e}
}

func chatCommand(raw json.RawMessage) (command string) {
	var argv []string
	if decode(raw, &command) != nil && decode(raw, &argv) == nil {
		return shell.Join(argv)
	}
	return command
}

func chatPatch(e Event, patch string) (edits []Event) {
	for _, section := range strings.Split("\n"+patch, "\n*** ")[1:] {
		head, body, _ := strings.Cut(section, "\n")
		if _, path, ok := strings.Cut(head, " File: "); ok {
			if _, moved, ok := strings.Cut(path, " -> "); ok {
				path = moved
			}
			e.Kind, e.Path = Edit, strings.TrimSpace(path)
			e.Old, e.New = diffSides(body)
			edits = append(edits, e)
		}
	}
	return edits
}

// chatResult is a tool's result.
type chatResult struct {
	Output     chatValue       `json:"output"`
	Stdout     chatValue       `json:"stdout"`
	Stderr     chatValue       `json:"stderr"`
	Exit       chatValue       `json:"exit_code"`
	ExitCamel  chatValue       `json:"exitCode"`
	ReturnCode chatValue       `json:"returncode"`
	Error      json.RawMessage `json:"error"`
	Success    chatValue       `json:"success"`
	Status     chatValue       `json:"status"`

	// Of Hermes.
	Process  chatValue `json:"session_id"`
	Resolved chatValue `json:"resolved_path"`

	raw     string // as the model saw it
	text    string // what the tool had to say
	after   string // what follows a JSON result, and so is not the tool's
	problem string // the tool's own error, as opposed to a command's
	failed  bool
}

var chatExitLine = regexp.MustCompile(`(?i)^\W*(?:(?:command|process) )?(?:exit(?:ed with)?(?: exit)?[ _](?:code|status)|(?:finished|failed) with exit code|return ?code)[:= ]+(-?\d+)\W*$`)

// chatParseResult reads a result: a JSON object, which text may follow, or just text.
func chatParseResult(raw string, kind Kind) (r chatResult) {
	var object stdjson.RawMessage
	if strings.HasPrefix(raw, "{") && stdjson.NewDecoder(strings.NewReader(raw)).Decode(&object) == nil && decode(object, &r) == nil {
		r.after = raw[len(object):]
		r.Exit = cmp.Or(r.Exit, r.ExitCamel, r.ReturnCode)
		if problem := string(chatUnquote(r.Error)); problem != "null" && problem != "false" && problem != "{}" {
			r.problem = problem
		}
		r.failed = r.problem != "" || r.Success.no() || r.Status == "error"
		for _, part := range []string{string(r.Output), string(r.Stdout), string(r.Stderr), r.problem} {
			if part != "" && r.text != "" {
				r.text += "\n"
			}
			r.text += part
		}
		if r.raw = raw; r.text == "" && r.Exit == "" {
			r.text = raw
		}
		return r
	}
	r = chatResult{raw: raw, text: raw, failed: kind != Shell && hasAnyPrefix(raw, "Error:", "Error ", "error:", "ERROR:")}
	// Only a harness writes the first and the last line; one between may be anything's.
	trimmed := strings.TrimSpace(raw)
	first, _, _ := strings.Cut(trimmed, "\n")
	for _, line := range []string{first, trimmed[strings.LastIndexByte(trimmed, '\n')+1:]} {
		const longest = 80
		if kind == Shell && r.Exit == "" && len(line) < longest {
			if match := chatExitLine.FindStringSubmatch(line); match != nil {
				r.Exit, r.text = chatValue(match[1]), strings.TrimSpace(strings.Replace(raw, line, "", 1))
			}
		}
	}
	return r
}

// judge sets a call's status. A command succeeded only if its result says so.
func (r *chatResult) judge(e *Event) {
	switch code, err := strconv.Atoi(string(r.Exit)); {
	case e.Kind == Shell && err == nil:
		e.exited(code)
	case r.failed:
		e.Status = Failed
	case e.Kind != Shell || r.Success.yes():
		e.Status = OK
	}
}
