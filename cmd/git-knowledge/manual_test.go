package main

import (
	"bytes"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

var update = flag.Bool("update", false, "write the man page")

func TestManPageIsCurrent(t *testing.T) {
	const path = "../../docs/git-knowledge.1"
	var want bytes.Buffer
	err := writeManual(&want, "man", kong.Must(new(cli)).Model)
	if err == nil && *update {
		err = os.WriteFile(path, want.Bytes(), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("%s is out of date (%v); run `make manual`", path, err)
	}
}

func TestHelpLeadsWithADozenAndNamesAll(t *testing.T) {
	var help strings.Builder
	run(t.Context(), []string{"-h"}, nil, &help, &help)
	daily, rest, _ := strings.Cut(help.String(), "More commands")
	if got := strings.Count(daily, "\n  "); got != 12 {
		t.Errorf("it leads with %d commands", got)
	}
	for _, command := range kong.Must(new(cli)).Model.Children {
		named := slices.Contains(strings.Fields(strings.ReplaceAll(rest, ",", "")), command.Name)
		if !named && !strings.Contains(daily, "\n  "+command.Name+" ") {
			t.Errorf("it lacks %s", command.Name)
		}
	}
}

func TestEveryCommandIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, command := range kong.Must(new(cli)).Model.Children {
		if !strings.Contains(string(page), "`"+command.Name) {
			t.Errorf("docs/commands.md lacks %s", command.Name)
		}
	}
}
