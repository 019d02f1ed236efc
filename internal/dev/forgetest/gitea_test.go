//go:build forge

package forgetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The ports are free, as the test has a network to itself.
const site, sshPort = "http://127.0.0.1:3000", "2222"

// Everyone has this password. Rita administers the forge and reviews; Cat is in no team.
const password, reviewer, outsider = "loopback-only", "rita", "cat"

var members = []string{"ann", "bob"}

const settings = `RUN_MODE = prod
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
ROOT_URL = ` + site + `
OFFLINE_MODE = true
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = ` + sshPort + `
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = bcrypt$4
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = warn
`

func tool(name string) string { return filepath.Join(os.Getenv("FORGE_TOOLS"), name) }

// startGitea serves an empty forge, with its people, until the test ends.
func startGitea(t *testing.T) {
	dir := t.TempDir()
	config := filepath.Join(dir, "app.ini")
	if err := os.WriteFile(config, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.Command(tool("gitea"), append([]string{"--work-path", dir, "--config", config}, args...)...)
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "USER=root", "GIT_CONFIG_NOSYSTEM=1"}
		return cmd
	}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", reviewer, "--password", password, "--email", reviewer + "@example.com"},
	} {
		if out, err := gitea(args...).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args[0], err, out)
		}
	}
	var log bytes.Buffer
	server := gitea("web")
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
		if t.Failed() {
			t.Logf("Gitea's log:\n%s", &log)
		}
	})
	if err := eventually(func() error { return api(reviewer, "GET", "/user", nil, nil) }); err != nil {
		t.Fatal(err)
	}
	for _, name := range append(members, outsider) {
		user := struct {
			Username   string `json:"username"`
			Email      string `json:"email"`
			Password   string `json:"password"`
			MustChange bool   `json:"must_change_password"`
		}{name, name + "@example.com", password, false}
		if err := api(reviewer, "POST", "/admin/users", user, nil); err != nil {
			t.Fatal(err)
		}
	}
}

// eventually waits for what Gitea does in the background, such as testing a merge.
func eventually(try func() error) (err error) {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(200 * time.Millisecond) {
		if err = try(); err == nil {
			break
		}
	}
	return err
}

// fields is the body of a request that has only strings.
type fields map[string]string

// api calls Gitea as a user. body and answer are JSON, unless they are nil.
func api(user, method, path string, body, answer any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	if data, err = request(user, method, site+"/api/v1"+path, data); err != nil || answer == nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

func request(user, method, address string, body []byte) ([]byte, error) {
	req, err := http.NewRequest(method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.SetBasicAuth(user, password)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s %s: %s: %.500s", method, address, resp.Status, data)
	}
	return data, err
}
