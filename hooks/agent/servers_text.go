package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/yaml.v3"

	"github.com/git-knowledge/git-knowledge/internal/hint"
	"github.com/git-knowledge/git-knowledge/internal/text"
)

// No library for TOML or YAML writes a file back as it was. So our entry is
// added and removed as lines, and the parser then checks that nothing else changed.

const textServersName = "mcp_servers"

// A textFormat can add our entry to a file's lines and take it out. The lines have no ends.
type textFormat struct {
	unmarshal func(data []byte, into any) error
	add       func(lines []string, s server) []string
	remove    func(lines []string) []string
}

// read returns our entry if there is one, and all the rest, whose shape is the agent's affair.
func (f textFormat) read(data []byte) (entry *server, rest map[string]any, err error) {
	rest = map[string]any{}
	if err := f.unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &rest); err != nil {
		return nil, nil, err
	}
	list, isTable := rest[textServersName].(map[string]any)
	if value, found := list[ourName]; found {
		entry = new(server)
		encoded, _ := json.Marshal(value)
		_ = json.Unmarshal(encoded, entry) // what it can read of the user's own is enough
		delete(list, ourName)
	}
	if isTable && len(list) == 0 || rest[textServersName] == nil {
		delete(rest, textServersName)
	}
	return entry, rest, nil
}

var errLayout = errors.New(textServersName + " is laid out in a way that cannot be edited safely")

// change applies an edit of the lines, and checks that the entry is then there or not.
func (f textFormat) change(old []byte, wanted bool, edit func(lines []string) []string) ([]byte, error) {
	newline := "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		newline = "\r\n"
	}
	body, marked := strings.CutPrefix(string(old), "\ufeff")
	body, ended := strings.CutSuffix(body, newline)
	var lines []string
	if body != "" {
		lines = strings.Split(body, newline)
	}
	after := strings.Join(edit(lines), newline)
	if after != "" && (ended || body == "") {
		after += newline
	}
	if marked {
		after = "\ufeff" + after
	}
	_, before, _ := f.read(old) // the caller has read it
	if entry, rest, err := f.read([]byte(after)); err != nil || (entry != nil) != wanted || !reflect.DeepEqual(rest, before) {
		return nil, errLayout
	}
	return []byte(after), nil
}

func (f textFormat) part(file string, s server) part {
	explain := func(data []byte, err error) ([]byte, error) {
		if errors.Is(err, errLayout) {
			return nil, hint.With(fmt.Errorf("%s: %w", file, err), "write it with one server under another, then run the command again")
		}
		return data, unreadable(file, err)
	}
	return part{file, func(old []byte) ([]byte, error) {
		entry, _, err := f.read(old)
		if err != nil || entry != nil && !s.replaces(*entry) {
			return explain(old, err)
		}
		return explain(f.change(old, true, func(lines []string) []string {
			if entry != nil {
				lines = f.remove(lines)
			}
			return f.add(lines, s)
		}))
	}, func(old []byte) ([]byte, error) {
		if !mentionsServer(old) {
			return old, nil
		}
		entry, _, err := f.read(old)
		if err != nil || entry == nil || !entry.ours() {
			return explain(old, err)
		}
		data, err := f.change(old, false, f.remove)
		if err == nil && len(data) == 0 && disposable(file) {
			return nil, nil
		}
		return explain(data, err)
	}}
}

// literal writes a string or a list of them as JSON, which TOML and YAML read too.
func literal[T string | []string](value T) string {
	data, _ := json.Marshal(value) // these always encode
	return string(data)
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// blockEnd returns the end of the block that starts at a line. The comments before the next one are not in it.
func blockEnd(lines []string, start int, startsNext func(line string) bool) int {
	end := start + 1
	for i := end; i < len(lines) && (isRemark(lines[i]) || !startsNext(lines[i])); i++ {
		if !isRemark(lines[i]) {
			end = i + 1
		}
	}
	return end
}

// tomlServers is Codex's list.
type tomlServers struct{}

// ourTable also finds the tables below ours, where Codex notes the tools that the user has approved.
var ourTable = text.Pattern(`^\s*\[\s*` + textServersName + `\s*\.\s*["']?` + ourName + `["']?\s*[.\]]`)

func (tomlServers) part(home string, s server) part {
	return textFormat{toml.Unmarshal, addTable, removeTables}.part(filepath.Join(home, "config.toml"), s)
}

func addTable(lines []string, s server) []string {
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	return append(lines, "["+textServersName+"."+ourName+"]", "command = "+literal(s.Command), "args = "+literal(s.Args),
		"env = { "+serverVariable+" = "+literal(s.Env[serverVariable])+" }")
}

func removeTables(lines []string) []string {
	for {
		start := slices.IndexFunc(lines, ourTable().MatchString)
		if start < 0 {
			return lines
		}
		end := blockEnd(lines, start, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "[") })
		if start > 0 && lines[start-1] == "" {
			start--
		}
		lines = slices.Delete(lines, start, end)
	}
}

// yamlServers is Hermes' list.
type yamlServers struct{}

var (
	yamlList  = text.Pattern(`^` + textServersName + `:\s*(\{\s*\}|null|~)?\s*(#.*)?$`)
	yamlEntry = text.Pattern(`^ +["']?` + ourName + `["']?:`)
)

func (yamlServers) part(home string, s server) part {
	return textFormat{yaml.Unmarshal, addMapping, removeMapping}.part(filepath.Join(home, "config.yaml"), s)
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

// below returns the end of the mapping whose key is on a line.
func below(lines []string, key int) int {
	return blockEnd(lines, key, func(line string) bool { return len(indentOf(line)) <= len(indentOf(lines[key])) })
}

func addMapping(lines []string, s server) []string {
	list := slices.IndexFunc(lines, yamlList().MatchString)
	if list < 0 {
		list = len(lines)
		lines = append(lines, textServersName+":")
	}
	if found := yamlList().FindStringSubmatch(lines[list]); found[1] != "" {
		lines[list] = strings.TrimSpace(textServersName + ": " + found[2])
	}
	end, indent := below(lines, list), "  "
	if first := slices.IndexFunc(lines[list+1:end], func(line string) bool { return !isRemark(line) }); first >= 0 {
		indent = indentOf(lines[list+1+first])
	}
	return slices.Insert(lines, end, indent+ourName+":", indent+indent+"command: "+literal(s.Command), indent+indent+"args: "+literal(s.Args),
		indent+indent+"env: {"+serverVariable+": "+literal(s.Env[serverVariable])+"}")
}

func removeMapping(lines []string) []string {
	list := slices.IndexFunc(lines, yamlList().MatchString)
	if list < 0 {
		return lines
	}
	if at := slices.IndexFunc(lines[list:below(lines, list)], yamlEntry().MatchString); at >= 0 {
		lines = slices.Delete(lines, list+at, below(lines, list+at))
	}
	if below(lines, list) == list+1 {
		lines = slices.Delete(lines, list, list+1)
	}
	return lines
}
