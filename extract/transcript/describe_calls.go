package transcript

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/extract/internal/logpath"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/diagnose"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// describeTools says what each tool was used for, and how that went.
func (d *describer) describeTools() {
	for _, use := range d.tools(nil) {
		d.Meta.Tools = append(d.Meta.Tools, d.clean(use.Name, maxName))
		var first *Event
		statuses := map[Status]int{}
		paths := map[string]bool{}
		for i := range d.Events {
			if e := &d.Events[i]; e.IsCall() && e.Tool == use.Name {
				statuses[e.Status]++
				if first == nil {
					first = e
				}
				if e.Path != "" && e.Status == OK {
					paths[logpath.Join(e.Dir, e.Path)] = true
				}
			}
		}
		var results []string
		for _, status := range []Status{OK, Failed, Refused, Unknown} {
			if n := statuses[status]; n > 0 {
				results = append(results, fmt.Sprint(n, " ", [...]string{OK: "succeeded", Failed: "failed", Refused: "refused", Unknown: "with no logged result"}[status]))
			}
		}
		purpose := map[Kind]string{Shell: " to run commands", Edit: " to change " + text.Count(len(paths), "file"), View: " to read " + text.Count(len(paths), "file")}
		d.say(first, format.Fact, shown, "It used %s %s%s: %s.", use.Name, text.Count(use.Calls, "time"), purpose[first.Kind], strings.Join(results, ", "))
		d.relate(first, d.actor(), "used", use.Name)
	}
}

// describeCalls goes through what the calls did, in order.
func (d *describer) describeCalls() {
	failing := map[string]*Event{} // by command, until it passes
	for i := range d.Events {
		e := &d.Events[i]
		file, _ := d.Path(e.Dir, e.Path)
		switch {
		case e.Kind == Interrupt:
			d.say(e, format.Fact, shown, "The person interrupted the agent.")
		case e.Status == Refused:
			d.say(e, format.Pitfall, shown, "A call of %s was refused or cut short.", e.Tool)
		case e.Kind == Shell:
			d.describeCommand(e, failing)
		case e.Status == Failed:
			why, _, _ := strings.Cut(strings.TrimSpace(withoutMarkup.Replace(e.Output)), "\n")
			d.say(e, format.Pitfall, shown, "%s failed: %s", e.Tool, d.clean(why, format.MaxTask))
			d.relate(e, e.Tool, "failed_with", why)
		case e.Kind == Edit && e.Status == OK:
			d.say(e, format.Fact, shown, "It edited %s.", text.Code(file))
		case e.subject != "":
			d.say(e, format.Fact, shown, "It called %s for %s.", e.Tool, text.Code(d.clean(e.subject, maxName)))
		case e.Kind == View && e.Path != "":
			d.say(e, format.Fact, shown, "It read %s.", text.Code(file))
		}
	}
	for _, head := range slices.Sorted(maps.Keys(failing)) {
		d.say(failing[head], format.Question, inferred, "%s failed and was not seen to pass afterwards.", text.Code(head))
	}
}

var withoutMarkup = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "", "Script error:", "")

func (d *describer) describeCommand(e *Event, failing map[string]*Event) {
	for _, run := range e.Runs() {
		head := run.Tool.Head()
		dir, inside := d.Path(e.Dir, run.Dir)
		elsewhere := !inside && d.root != ""
		mayBeRepo := !strings.Contains(dir, "/tmp") && len(dir) > 2
		if run.Tool.Name == "git" && elsewhere && mayBeRepo {
			d.say(e, format.Fact, inferred, "It also ran git in %s.", d.touch(dir))
		}
		faultInCode := run.Verdict.Tests || run.Verdict.Code
		switch name := text.Code(head); {
		case run.Result == diagnose.Failed && len(run.Errors) > 0 && !faultInCode:
			why := diagnose.Message(d.clean(run.Errors[0].Line, format.MaxTask))
			category := format.Pitfall
			if run.Errors[0].Class < diagnose.MissingPath {
				category = format.ToolQuirk
			}
			d.say(e, category, shown, "%s failed with: %s", name, why)
			d.relate(e, head, "failed_with", why)
		case run.Result == diagnose.Failed && run.Works():
			d.say(e, format.Pitfall, shown, "%s failed.", name)
			d.relate(e, head, "failed_with", map[bool]string{true: "failing tests", false: "an error"}[run.Verdict.Tests])
		case run.Result == diagnose.Passed && failing[head] != nil:
			d.say(e, format.Pattern, shown, "%s passed after it had failed.", name)
		case run.Result == diagnose.Passed && run.Purpose != "":
			d.say(e, format.Fact, shown, "%s passed.", name)
		case !run.Filter && run.Tool.Name != "echo" && run.Tool.Name != "true":
			d.say(e, format.Fact, shown, "It ran %s.", name)
		}
		if run.Result == diagnose.Failed && run.Purpose.Checks() {
			failing[head] = e
		} else if run.Result == diagnose.Passed {
			delete(failing, head)
		}
	}
	for _, id := range commitIDs(e) {
		d.say(e, format.Fact, shown, "It made commit %s.", id)
	}
}
