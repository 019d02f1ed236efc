package chat

import (
	"cmp"
	stdjson "encoding/json"
	"strconv"
	"strings"

	"github.com/goccy/go-json"

	"github.com/git-knowledge/git-knowledge/extract/internal/agent"
	"github.com/git-knowledge/git-knowledge/extract/internal/jsonval"
	"github.com/git-knowledge/git-knowledge/extract/transcript"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// Result is a tool's result.
type Result struct {
	Output     jsonval.Scalar  `json:"output"`
	Stdout     jsonval.Scalar  `json:"stdout"`
	Stderr     jsonval.Scalar  `json:"stderr"`
	Exit       jsonval.Scalar  `json:"exit_code"`
	ExitCamel  jsonval.Scalar  `json:"exitCode"`
	ReturnCode jsonval.Scalar  `json:"returncode"`
	Error      json.RawMessage `json:"error"`
	Success    jsonval.Scalar  `json:"success"`
	Status     jsonval.Scalar  `json:"status"`

	Process  jsonval.Scalar `json:"session_id"`    // of a command in the background
	Resolved jsonval.Scalar `json:"resolved_path"` // the file that an edit went to

	Raw     string // as the model saw it
	Text    string // what the tool had to say
	After   string // what follows a JSON result, and so is not the tool's
	Problem string // the tool's own error, as opposed to a command's
	failed  bool
}

var exitLine = text.Pattern(`(?i)^\W*(?:(?:command|process) )?(?:exit(?:ed with)?(?: exit)?[ _](?:code|status)|(?:finished|failed) with exit code|return ?code)[:= ]+(-?\d+)\W*$`)

// ParseResult reads a result: a JSON object, which text may follow, or just text.
func ParseResult(raw string, kind transcript.Kind) (r Result) {
	var object stdjson.RawMessage
	if strings.HasPrefix(raw, "{") && stdjson.NewDecoder(strings.NewReader(raw)).Decode(&object) == nil && jsonval.Decode(object, &r) == nil {
		r.After = raw[len(object):]
		r.Exit = cmp.Or(r.Exit, r.ExitCamel, r.ReturnCode)
		if problem := string(jsonval.Unquote(r.Error)); problem != "null" && problem != "false" && problem != "{}" {
			r.Problem = problem
		}
		r.failed = r.Problem != "" || r.Success.No() || r.Status == "error"
		for _, part := range []string{string(r.Output), string(r.Stdout), string(r.Stderr), r.Problem} {
			if part != "" && r.Text != "" {
				r.Text += "\n"
			}
			r.Text += part
		}
		r.Raw = raw
		if r.Text == "" && r.Exit == "" {
			r.Text = raw
		}
		return r
	}
	r = Result{Raw: raw, Text: raw, failed: kind != transcript.Shell && agent.HasAnyPrefix(raw, "Error:", "Error ", "error:", "ERROR:")}
	// Only a harness writes the first and the last line; one between may be anything's.
	trimmed := strings.TrimSpace(raw)
	first, _, _ := strings.Cut(trimmed, "\n")
	for _, line := range []string{first, trimmed[strings.LastIndexByte(trimmed, '\n')+1:]} {
		const longest = 80
		if kind == transcript.Shell && r.Exit == "" && len(line) < longest {
			if match := exitLine().FindStringSubmatch(line); match != nil {
				r.Exit = jsonval.Scalar(match[1])
				r.Text = strings.TrimSpace(strings.Replace(raw, line, "", 1))
			}
		}
	}
	return r
}

// Judge sets a call's status. A command succeeded only if its result says so.
func (r *Result) Judge(e *transcript.Event) {
	switch code, err := strconv.Atoi(string(r.Exit)); {
	case e.Kind == transcript.Shell && err == nil:
		e.Exited(code)
	case r.failed:
		e.Status = transcript.Failed
	case e.Kind != transcript.Shell || r.Success.Yes():
		e.Status = transcript.OK
	}
}
