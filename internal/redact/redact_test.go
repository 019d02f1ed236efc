package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	lower = "abcdefghijklmnopqrstuvwxyz"
	alnum = lower + capitals + digits
	hex   = digits + "abcdef"
)

// fake returns n random characters, the same in every run. Tokens are built
// from it so that no scanner finds one in this repository.
func fake(alphabet string, n int) string {
	random := rand.New(rand.NewPCG(uint64(n), uint64(len(alphabet))))
	var b strings.Builder
	for range n {
		b.WriteByte(alphabet[random.IntN(len(alphabet))])
	}
	return b.String()
}

func pem(edge, kind string) string { return "-----" + edge + " " + kind + "PRIVATE KEY-----" }

func TestSecretsAreRemoved(t *testing.T) {
	password, body := "Tr0ub"+"4dor-x9", fake(alnum, 64)+"\n"+fake(alnum, 60)
	for _, test := range []struct{ kind, layout, secret string }{
		{"AWS key id", "id @@ here", "AKIA" + fake(capitals+"234567", 16)},
		{"AWS secret key", "aws_secret_access_key = @@", fake(alnum+"/", 40)},
		{"GitHub token", "use @@ now", "ghp_" + fake(alnum, 36)},
		{"GitHub fine-grained token", "use @@ now", "github_pat_" + fake(alnum, 82)},
		{"GitLab token", "use @@ now", "glpat-" + fake(alnum, 20)},
		{"Anthropic key", "use @@ now", "sk-ant-api03-" + fake(alnum, 93) + "AA"},
		{"OpenAI key", "use @@ now", "sk-proj-" + fake(alnum, 120)},
		{"Google key", "use @@ now", "AIza" + fake(alnum, 35)},
		{"Slack token", "use @@ now", "xoxb-" + fake(digits, 12) + "-" + fake(digits, 13) + "-" + fake(alnum, 24)},
		{"Slack webhook", "post to @@ now", "https://hooks.slack.com/services/" + fake(alnum, 44)},
		{"Stripe key", "use @@ now", "sk_live_" + fake(alnum, 24)},
		{"Stripe webhook secret", "use @@ now", "whsec_" + fake(alnum, 32)},
		{"npm token", "use @@ now", "npm_" + fake(alnum, 36)},
		{"PyPI token", "use @@ now", "pypi-" + "AgEIcHlwaS5vcmc" + fake(alnum, 60)},
		{"Hugging Face token", "use @@ now", "hf_" + fake(lower+capitals, 34)},
		{"SendGrid key", "use @@ now", "SG." + fake(alnum, 22) + "." + fake(alnum, 43)},
		{"Twilio key", "use @@ now", "SK" + fake(hex, 32)},
		{"DigitalOcean token", "use @@ now", "dop_v1_" + fake(hex, 64)},
		{"Shopify token", "use @@ now", "shpat_" + fake(hex, 32)},
		{"Linear key", "use @@ now", "lin_api_" + fake(alnum, 40)},
		{"Vault token", "use @@ now", "hvs." + fake(alnum, 95)},
		{"age key", "use @@ now", "AGE-SECRET-KEY-1" + fake("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)},
		{"JWT", "got @@ back", "eyJ" + fake(alnum, 30) + ".eyJ" + fake(alnum, 900) + "." + fake(alnum, 43)},
		{"RSA key", "key:\n@@\nend", pem("BEGIN", "RSA ") + "\n" + body + "\n" + pem("END", "RSA ")},
		{"key without its end", "key:\n@@", pem("BEGIN", "OPENSSH ") + "\n" + body},
		{"key without its start", "tail:\n@@\nend", body + "\n" + pem("END", "")},
		{"URL password", "postgres://app:@@@db.example.com/shop", password},
		{"URL password with @", "redis://:@@@cache:6379", "p@ss" + "w0rd"},
		{"URL token", "https://@@@example.com/a.git", fake(hex, 40)},
		{"signed URL", "https://example.com/a?sv=1&sig=@@&x=1", fake(alnum, 43)},
		{"bearer token", `curl -H "Authorization: Bearer @@" localhost`, fake(alnum, 30)},
		{"basic authentication", "Authorization: Basic @@", fake(alnum, 22) + "=="},
		{"key header", "curl -H 'X-Api-Key: @@' localhost", fake(hex, 32)},
		{"cookie", "Cookie: @@", "session=" + fake(alnum, 20)},
		{"curl user", "curl -u @@ localhost", "admin:" + password},
		{"variable", "PGPASSWORD=@@ psql", "hunter"},
		{"exported variable", `export APP_SECRET="@@"`, "correct horse battery staple"},
		{"long quoted value", `APP_SECRET='@@' run`, strings.Repeat("horse ", 30) + "end"},
		{"value that was cut off", `APP_SECRET="@@`, "correct horse"},
		{"flag with =", "login --password=@@ -v", password},
		{"flag and word", "login --password @@ -v", "Correct" + "Horse"},
		{"token flag", "deploy --auth-token @@ -v", fake(hex, 20)},
		{"mysql", "mysql -u root -p@@ shop", password},
		{"sshpass", "sshpass -p @@ ssh host", password},
		{"docker login", "docker login -u me -p @@", password},
		{"redis-cli", "redis-cli -a @@ ping", password},
		{"JSON", `{"client_secret": "@@"}`, fake(alnum, 24)},
		{"JSON in JSON", `{\"password\":\"@@\"}`, password},
		{"YAML", "password: @@\nuser: app", password},
		{"XML", "<password>@@</password>", password},
		{"SQL", "CREATE USER app IDENTIFIED BY '@@';", password},
		{"Docker config", `{"auth": "@@"}`, fake(alnum, 28)},
		{"Azure storage", "AccountKey=@@", fake(alnum, 86) + "=="},
		{"netrc", "machine example.com login me password @@", password},
		{"prose", "the password for staging is @@ I think", password},
		{"exempting comment", "@@ # gitleaks:allow", "ghp_" + fake(alnum, 36)},
		{"private element", "a @@ b", "<private>my\nsalary</private>"},
		{"nested private elements", "a @@ b", "<PRIVATE>x<private>y</private>z</Private>"},
		{"unclosed private element", "a @@", "<private>my salary"},
		{"unopened private element", "@@ b", "my salary</private>"},
	} {
		t.Run(test.kind, func(t *testing.T) {
			// The padding puts the secret past the reach of the first keyword.
			for _, pad := range []string{"", "the key point " + strings.Repeat("is, ", 200) + "\n"} {
				if pad != "" && strings.HasPrefix(test.layout, "@@") {
					continue
				}
				want := pad + strings.Replace(test.layout, "@@", Mark, 1)
				got := String(pad + strings.Replace(test.layout, "@@", test.secret, 1))
				if got != want {
					t.Fatalf("got %q, want %q", strings.TrimPrefix(got, pad), want[len(pad):])
				}
				if again := String(got); again != got {
					t.Fatalf("a second pass gives %q", strings.TrimPrefix(again, pad))
				}
			}
		})
	}
}

func TestPersonalDetails(t *testing.T) {
	for in, want := range map[string]string{
		"Author: Jo <jo.b+x@mail.example.org>":   "Author: Jo <[EMAIL]>",
		"ask zoë@example.de.":                    "ask [EMAIL].",
		"/home/alice/.cache/x and /Users/bob":    "~/.cache/x and ~",
		"/Users/Jo Bloggs/src":                   "~/src",
		`C:\Users\Jo Bloggs\src`:                 `~\src`,
		`"C:\\Users\\jo\\src"`:                   `"~\\src"`,
		"/mnt/c/Users/jo/src":                    "~/src",
		"cc -I/home/alice/include":               "cc -I~/include",
		`one\n/home/alice/x`:                     `one\n~/x`,
		"PATH=/home/al/bin:/root/bin":            "PATH=~/bin:~/bin",
		"file:///home/alice/a.html":              "file://~/a.html",
		"/tmp/claude/-Users-alice-src-shop/task": "/tmp/claude/~-src-shop/task",
	} {
		if got := String(in); got != want {
			t.Errorf("String(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	for _, s := range []string{
		"commit " + fake(hex, 40), "Fixed the token in " + fake(hex, 40), "Fixed auth: 4ead9dc1b2f3", "sha256:" + fake(hex, 64),
		"session 7c1e5a90-3b2d-4f6a-9c8e-1d2b3a4c5e6f at toolu_01" + fake(alnum, 22),
		"internal/auth/token.go:42: undefined: secret", "see auth.go, oauth2_client_test.go", "src/home/page.tsx", "/rootfs/etc",
		"git@github.com:acme/shop.git", "npm i react@18.3.0-rc.beta @types/node", "logo@2x.png", "uses: actions/checkout@v4",
		"token: string", "secret = os.Getenv(name)", "Client(api_key=settings.api_key, token=token)", "max_token=4096",
		"API_KEY=$API_KEY make", "TOKEN=${TOKEN} make", "AWS_SECRET=$S3_SECRET make", "GH_TOKEN=$(gh auth token) gh api", "--token <token>",
		`x := "token=" + value + "&"`, "${GITHUB_TOKEN:-${OTHER_TOKEN:-}}", "API_KEY=sk-ant-...", "curl -u $USERNAME:$PASSWORD localhost",
		"USE_TOKEN=true", "SSH_KEY=~/.ssh/id_rsa", "the --password flag is required", "The password is wrong.", "the key is missing",
		"docker run -u 1000:1000 app", "docker run -u node:node app", "date -u +%H:%M:%S", "git push -u origin main", "mkdir login -p build",
		"postgres://user:$PASSWORD@db/shop", "http://localhost:8080/@scope/pkg", "Bearer authentication is used", "task-runner-configuration",
		"--- PASS: TestTokenRefresh2FA (0.01s)", "日本語のテキスト",
	} {
		if got := String(s); got != s {
			t.Errorf("String(%q) = %q", s, got)
		}
	}
}

func TestRedactorRemembers(t *testing.T) {
	var r Redactor
	r.Learn("the password is plum7tart. <private>the host is zebra-7.internal</private> PASSWORD=test")
	r.LearnSettings("HOME=/x\n  3→DB_PASSWORD=fig9cake\nvalue := f(token=abc12345)\n  dbPassword: pear3pie\nPassword: required\n")
	got := r.Clone().String("plum7tart zebra-7.internal fig9cake pear3pie; the test host abc12345")
	if want := "[REDACTED] [REDACTED] [REDACTED] [REDACTED]; the test host abc12345"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKnownHomeIsNoRoute(t *testing.T) {
	var r Redactor
	r.LearnHome("/home/news/shop")
	if got, want := r.String("probe /home/news, /home/newsletter, /home/feed and src/home/news"), "probe ~, /home/newsletter, /home/feed and src/home/news"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPrintedTagHidesNothingMore(t *testing.T) {
	for in, want := range map[string]string{
		"login of <private> failed\nerror: no keychain": "login of [REDACTED] failed\nerror: no keychain",
		"notes:\n<private>\nmy salary":                  "notes:\n[REDACTED]",
		"a <private>my salary</private> b":              "a [REDACTED] b",
	} {
		if got := Private(Printed(in)); got != want {
			t.Errorf("%q gives %q, want %q", in, got, want)
		}
	}
}

func TestStartCutsNoWord(t *testing.T) {
	s := strings.Repeat("abcdefghi ", 100)
	if got, want := Start(s, 10), s[:239]; got != want {
		t.Errorf("got %d bytes, want %d", len(got), len(want))
	}
}

func FuzzString(f *testing.F) {
	f.Add("PASSWORD=\"a b\" <private>x</private> a@b.cd /home/x \x1b[0m\xff")
	f.Fuzz(func(t *testing.T, s string) {
		token := "ghp_" + fake(alnum, 36)
		got := String(s + "\n" + token + "\n" + s)
		if !utf8.ValidString(got) || strings.Contains(got, token[8:]) {
			t.Errorf("got %q", got)
		}
	})
}
