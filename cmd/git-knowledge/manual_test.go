package main

import (
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

func TestManPageNamesEveryCommandAndFlag(t *testing.T) {
	data, err := os.ReadFile("../../docs/git-knowledge.1")
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), `\-`, "-")
	for _, command := range kong.Must(new(cli)).Model.Children {
		if !strings.Contains(page, `\fB`+command.Name+`\fR`) && !strings.Contains(page, ".B "+command.Name+"\n") {
			t.Errorf("the man page lacks the command %s", command.Name)
		}
		for _, flag := range command.Flags {
			if !strings.Contains(page, "--"+flag.Name) {
				t.Errorf("the man page lacks %s --%s", command.Name, flag.Name)
			}
		}
	}
}
