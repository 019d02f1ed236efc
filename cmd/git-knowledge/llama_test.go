package main

import (
	"encoding/json"
	"flag"
	"net"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

var (
	llamaServer = flag.String("llama", "", "the path of llama.cpp's llama-server")
	chatModel   = flag.String("chat-model", "", "a GGUF file of a chat model")
	embedModel  = flag.String("embed-model", "", "a GGUF file of an embedding model")
)

// TestLlama runs the stories in testdata/llama against real models. With a tiny
// one that proves the plumbing and the evidence check, and nothing about quality.
func TestLlama(t *testing.T) {
	if *llamaServer == "" {
		t.Skip("skipped: `make test-model` runs this against llama.cpp")
	}
	params := scriptParams("testdata/llama")
	params.Cmds["llama"], params.Cmds["quoted"] = cmdLlama, cmdQuoted
	testscript.Run(t, params)
}

// cmdLlama is `llama chat|embed FLAG...`. It starts a server at $SERVER, whose process is $SERVER_PID.
func cmdLlama(ts *testscript.TestScript, _ bool, args []string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Check(free.Close())
	host, port, _ := strings.Cut(free.Addr().String(), ":")
	file := map[string]string{"chat": *chatModel, "embed": *embedModel}[args[0]]
	server := exec.Command(*llamaServer, append([]string{"--model", file, "--host", host, "--port", port, "--threads", "1", "--parallel", "1"}, args[1:]...)...)
	server.Env = []string{"HOME=" + ts.Getenv("HOME")}
	ts.Check(server.Start())
	ts.Defer(func() { _, _ = server.Process.Kill(), server.Wait() }) // the story may have killed it
	url := "http://" + free.Addr().String()
	ts.Setenv("SERVER", url)
	ts.Setenv("SERVER_PID", strconv.Itoa(server.Process.Pid))
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if resp, err := http.Get(url + "/health"); err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK {
			return
		}
	}
	ts.Fatalf("%s did not start", server)
}

// cmdQuoted is `quoted STORY`. Each finding of a model in the last output must quote the story.
func cmdQuoted(ts *testscript.TestScript, _ bool, args []string) {
	var findings []format.Finding
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &findings))
	for _, f := range findings {
		for _, e := range f.Evidence {
			if f.Miner.IsModel() && (e.Quote == "" || !strings.Contains(ts.ReadFile(args[0]), e.Quote)) {
				ts.Fatalf("%q quotes %q, which is not in the session", f.Content, e.Quote)
			}
		}
	}
}
