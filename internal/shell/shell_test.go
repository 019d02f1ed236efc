package shell

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"make lint && make test":                    "make lint! | make test!",
		"make test 2>&1 | tail -5":                  "make test | tail -5!",
		"make lint; make test || true":              "make lint | make test | true",
		"cd web && CI=1 timeout 60 npm test":        "web: CI=1 npm test!",
		"(cd a && make) && make":                    "a: make! | make!",
		"export A=1 && bash -lc 'go vet'":           "A=1 go vet!",
		`cd "$TMP" && make`:                         "/?: make!",
		"cat <<EOF\nrm -rf x\nEOF":                  "cat!",
		"for f in a b; do wc $f; done":              "wc $f",
		"pushd a && make && popd && make":           "a: make! | make!",
		"$env:CI = '1'; Set-Location web; npm test": "web: $env:CI='1'; npm test!",
		"echo 'unclosed":                            "",
	} {
		var got []string
		for _, cmd := range Parse(line) {
			got = append(got, strings.TrimPrefix(cmd.Dir+": "+cmd.String(), ": ")+map[bool]string{true: "!"}[cmd.Decides])
		}
		if strings.Join(got, " | ") != want {
			t.Errorf("Parse(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestToolAndPurpose(t *testing.T) {
	for line, want := range map[string]string{
		"uv run --with x python -m pytest -q": "pytest//test",
		"npm run test:e2e -- --headed":        "npm run test:e2e/test:e2e/test",
		"pnpm --filter web lint:fix":          "pnpm lint:fix/lint:fix/lint-fix",
		"npm ci":                              "npm ci//",
		"bun test":                            "bun test//test",
		"mise x node@20 -- eslint --fix .":    "eslint//lint-fix",
		"mvn -q clean install":                "mvn clean install/install/build",
		"make -j 4":                           "make//build",
		"cargo +nightly fmt":                  "cargo fmt//format",
		"git -C x commit -m test":             "git commit//",
		"python manage.py test":               "python manage.py test/manage.py/test",
		"docker compose -f ci.yml exec -T -e A=1 web bin/rails test": "rails test//test",
		"docker run --rm -v a:/b node:20 npm test":                   "npm test/test/test",
		"docker compose run web":                                     "docker compose run//",
		"nix develop .#ci --command cargo test":                      "cargo test//test",
		"conda run -n shop pytest":                                   "pytest//test",
		"yarn workspace web build":                                   "yarn build/build/build",
		"npm -w web test":                                            "npm test/test/test",
		"pnpm playwright test":                                       "playwright test//test",
		"nx run-many -t lint":                                        "nx run-many lint/lint/lint",
		"./gradlew :e2e:compileTestKotlin":                           "gradlew :e2e:compileTestKotlin/:e2e:compileTestKotlin/build",
		`.\gradlew.bat -x test ktlintCheck`:                          "gradlew ktlintCheck/ktlintCheck/lint",
		"tox -e lint":                                                "tox lint/lint/lint",
		"php artisan make:test Cart":                                 "php artisan make:test/artisan/",
		"bin/rails generate model Cart":                              "rails generate//",
		"createdb test":                                              "createdb//",
		"mix ecto.migrate":                                           "mix ecto.migrate//migrate",
		"somewrapper go test ./...":                                  "go test//test",
		"./bin/shop test":                                            "shop test/./bin/shop/",
		"pytest --help":                                              "pytest//",
		"grep test file":                                             "grep//",
	} {
		cmd := Parse(line)[0]
		tool := cmd.Tool()
		if got := fmt.Sprintf("%s/%s/%s", tool.Head(), tool.Task, cmd.Purpose(tool)); got != want {
			t.Errorf("%q is %q, want %q", line, got, want)
		}
	}
}

func TestJoinSurvivesParse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "'", `"`, "$x", "`", `\`, "*", ";", "\n", "é", "-", "#", "|"}
	for range 500 {
		argv := []string{"tool"}
		for range random.IntN(4) {
			word := ""
			for range random.IntN(5) {
				word += pieces[random.IntN(len(pieces))]
			}
			argv = append(argv, word)
		}
		if got := Parse(Join(argv)); len(got) != 1 || !slices.Equal(got[0].Args, argv) {
			t.Fatalf("Parse(Join(%q)) = %+v", argv, got)
		}
	}
}

func FuzzTool(f *testing.F) {
	f.Add("mise x a -- b -C")
	f.Add("env A=1 timeout 3 python -m")
	f.Add("'' run ''")
	f.Fuzz(func(t *testing.T, line string) {
		for _, cmd := range Parse(line) {
			tool := cmd.Tool()
			cmd.Purpose(tool)
			if len(cmd.Args) != len(cmd.Raw) || tool.At+1+len(tool.Sub)+len(tool.Rest) != len(cmd.Args) {
				t.Errorf("%q: %+v does not account for each word of %q", line, tool, cmd.Args)
			}
		}
	})
}
