package extract

import (
	"cmp"
	stdjson "encoding/json"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// chatResult is a tool's result.
type chatResult struct {
	Output     scalar          `json:"output"`
	Stdout     scalar          `json:"stdout"`
	Stderr     scalar          `json:"stderr"`
	Exit       scalar          `json:"exit_code"`
	ExitCamel  scalar          `json:"exitCode"`
	ReturnCode scalar          `json:"returncode"`
	Error      json.RawMessage `json:"error"`
	Success    scalar          `json:"success"`
	Status     scalar          `json:"status"`

	Process  scalar `json:"session_id"`    // of a command in the background
	Resolved scalar `json:"resolved_path"` // the file that an edit went to

	raw     string // as the model saw it
	text    string // what the tool had to say
	after   string // what follows a JSON result, and so is not the tool's
	problem string // the tool's own error, as opposed to a command's
	failed  bool
}

var chatExitLine = text.Pattern(`(?i)^\W*(?:(?:command|process) )?(?:exit(?:ed with)?(?: exit)?[ _](?:code|status)|(?:finished|failed) with exit code|return ?code)[:= ]+(-?\d+)\W*$`)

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
			if match := chatExitLine().FindStringSubmatch(line); match != nil {
				r.Exit, r.text = scalar(match[1]), strings.TrimSpace(strings.Replace(raw, line, "", 1))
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
