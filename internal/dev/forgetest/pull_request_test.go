//go:build forge

package forgetest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type pullRequest struct {
	Number int
	Head   struct {
		Ref, SHA string
		Repo     struct {
			FullName string `json:"full_name"`
		}
	}
}

// cmdPR does what people do on the forge's pages, to the pull request numbered $PR.
//
//	pr open USER           follows the link that `propose --json` has just printed, and sets $PR
//	pr comment WORD TEXT   comments on the file of the finding whose name has WORD
//	pr edit WORD OLD NEW   replaces words in that file
//	pr delete WORD         deletes it
//	pr merge STYLE [-d]    merges, and with -d deletes the branch
func cmdPR(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "open" {
		openRequest(ts, args[1])
		return
	}
	path := "/repos/" + ts.Getenv("REPO") + "/pulls/" + ts.Getenv("PR")
	pr := awaitRequest(ts, path)
	if args[0] == "merge" {
		merge := struct {
			Do     string
			Delete bool `json:"delete_branch_after_merge"`
		}{args[1], len(args) > 2}
		ts.Check(eventually(func() error { return api(reviewer, "POST", path+"/merge", merge, nil) }))
		return
	}
	file := changedFinding(ts, path, args[1])
	contents := "/repos/" + pr.Head.Repo.FullName + "/contents/" + file
	var stored struct {
		SHA     string
		Content []byte
	}
	ts.Check(api(reviewer, "GET", contents+"?ref="+pr.Head.SHA, nil, &stored))
	change := fields{"branch": pr.Head.Ref, "sha": stored.SHA}
	switch args[0] {
	case "comment":
		type comment struct {
			Path string `json:"path"`
			Body string `json:"body"`
			Line int    `json:"new_position"`
		}
		review := struct {
			Event    string    `json:"event"`
			Comments []comment `json:"comments"`
		}{"COMMENT", []comment{{file, args[2], 1}}}
		ts.Check(api(reviewer, "POST", path+"/reviews", review, nil))
	case "edit":
		change["content"] = base64.StdEncoding.EncodeToString([]byte(strings.ReplaceAll(string(stored.Content), args[2], args[3])))
		ts.Check(api(reviewer, "PUT", contents, change, nil))
	case "delete":
		ts.Check(api(reviewer, "DELETE", contents, change, nil))
	default:
		ts.Fatalf("pr cannot %s", args[0])
	}
}

func openRequest(ts *testscript.TestScript, user string) {
	var proposal struct{ URL, Title, Body string }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &proposal))
	link, err := url.Parse(proposal.URL)
	ts.Check(err)
	repo, branches, _ := strings.Cut(link.Path, "/compare/")
	base, head, _ := strings.Cut(branches, "...")
	ts.Check(eventually(func() error {
		page, err := request(user, "GET", proposal.URL, nil)
		if err == nil && !strings.Contains(string(page), ".knowledge/findings/") {
			return fmt.Errorf("%s shows no finding", proposal.URL)
		}
		return err
	}))
	var pr pullRequest
	ts.Check(api(user, "POST", "/repos"+repo+"/pulls", fields{"base": base, "head": head, "title": proposal.Title, "body": proposal.Body}, &pr))
	ts.Setenv("PR", strconv.Itoa(pr.Number))
}

// awaitRequest returns a pull request once the forge has seen the last push to its branch.
func awaitRequest(ts *testscript.TestScript, path string) (pr pullRequest) {
	ts.Check(eventually(func() error {
		var refs []struct{ Object struct{ SHA string } }
		if err := api(reviewer, "GET", path, nil, &pr); err != nil {
			return err
		}
		if err := api(reviewer, "GET", fmt.Sprintf("/repos/%s/git/refs/pull/%d/head", ts.Getenv("REPO"), pr.Number), nil, &refs); err != nil {
			return err
		}
		if refs[0].Object.SHA != pr.Head.SHA {
			return fmt.Errorf("%s lags its branch", path)
		}
		return nil
	}))
	return pr
}

func changedFinding(ts *testscript.TestScript, path, word string) string {
	var files []struct{ Filename string }
	ts.Check(api(reviewer, "GET", path+"/files", nil, &files))
	for _, file := range files {
		if strings.HasPrefix(file.Filename, ".knowledge/findings/") && strings.Contains(file.Filename, word) {
			return file.Filename
		}
	}
	ts.Fatalf("no finding with %q among %v", word, files)
	return ""
}
