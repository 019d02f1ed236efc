package main

import (
	"embed"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/alecthomas/kong"
)

//go:embed manual/*.tmpl
var manualTemplates embed.FS

type manualEntry struct {
	Name, Help, Group string
	Daily             bool
	Args              []*kong.Positional
	Flags             []*kong.Flag
}

func manualEntries(app *kong.Application) (commands []manualEntry) {
	for _, node := range app.Children {
		c := manualEntry{Name: node.Name, Help: node.Help, Daily: node.Tag.Has("daily"), Args: node.Positional,
			Flags: slices.DeleteFunc(slices.Clone(node.Flags), func(f *kong.Flag) bool { return f.Hidden })}
		if node.Group != nil {
			c.Group = node.Group.Title
		}
		if !node.Hidden {
			commands = append(commands, c)
		}
	}
	return commands
}

// writeManual writes one of man, bash, zsh and fish. All come from the command
// line's own definition, so that none of them can fall behind it.
func writeManual(w io.Writer, kind string, app *kong.Application) error {
	t, err := template.New(kind+".tmpl").Funcs(template.FuncMap{
		"roff":   roff,
		"zsh":    strings.NewReplacer(`'`, `'\''`, `[`, `\[`, `]`, `\]`, `:`, `\:`, "`", "").Replace,
		"fish":   strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace,
		"letter": func(r rune) string { return strings.Trim(string(r), "\x00") },
		"values": enumValues,
		"upper":  strings.ToUpper,
	}).ParseFS(manualTemplates, "manual/"+kind+".tmpl")
	if err != nil {
		return err
	}
	return t.Execute(w, manualEntries(app))
}

// enumValues returns the words that a flag takes, if it takes no others.
func enumValues(f *kong.Flag) string {
	if f.Enum == "" {
		return ""
	}
	return strings.TrimSpace(strings.Join(f.EnumSlice(), " "))
}

func roff(s string) string {
	s = strings.NewReplacer(`\`, `\e`, "-", `\-`, "…", "...").Replace(s)
	parts := strings.Split(s, "`")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = `\fB` + parts[i] + `\fR`
	}
	s = strings.Join(parts, "")
	if strings.HasPrefix(s, ".") || strings.HasPrefix(s, "'") {
		return `\&` + s
	}
	return s
}
