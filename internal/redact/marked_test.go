package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/internal/text"
)

// samples returns the lines of a file in testdata, in which ⏎ is a line break.
func samples(t testing.TB, name string) (lines []string) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && !strings.HasPrefix(line, "# ") {
			lines = append(lines, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return lines
}

var passwords = []string{"MadeUp7pw7", "Tr0ub" + "4dor&3", "Winter" + "2031!", "k9x2" + "mq7vz", "p@ss" + "W0rd-x"}

func TestMarkedPasswordsAreRemoved(t *testing.T) {
	forms := samples(t, "marked.txt")
	for _, form := range forms {
		tried := passwords
		if before, rest, own := strings.Cut(form, "⟦"); own {
			word, after, _ := strings.Cut(rest, "⟧")
			form, tried = before+"§"+after, []string{word}
		}
		for _, secret := range tried {
			for _, frame := range []string{"%s", "For the ledger:\n%s\nThat is all."} {
				layout := fmt.Sprintf(frame, form)
				if got, want := String(strings.Replace(layout, "§", secret, 1)), strings.Replace(layout, "§", Mark, 1); got != want {
					t.Errorf("with %s: got %q, want %q", secret, got, want)
					break
				}
			}
		}
	}
	t.Logf("%d forms", len(forms))
}

// What a generator makes may happen to look like a path, a placeholder or code.
func TestGeneratedSecretsAreRemoved(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for _, kind := range []struct {
		alphabet string
		length   int
	}{{alnum, 12}, {alnum + "+/", 40}, {alnum + "-_", 32}, {hex, 32}, {alnum + "!@#$%^&*", 16}, {alnum + "!#$%&()*+,-./:;<=>?@[]^_{|}~", 20}} {
		for _, layout := range []string{"DB_PASSWORD=%s", `"client_secret": "%s"`, "password: %s", "login --password '%s'", "The password is %s"} {
			const tries = 500
			var left []string
			for range tries {
				secret := make([]byte, kind.length)
				for i := range secret {
					secret[i] = kind.alphabet[r.IntN(len(kind.alphabet))]
				}
				got := String(fmt.Sprintf(layout, secret))
				if half := len(secret) / 2; strings.Contains(got, string(secret[:half])) || strings.Contains(got, string(secret[half:])) {
					left = append(left, got)
				}
			}
			if len(left) > tries/100 {
				t.Errorf("%d of %d are left, such as %q", len(left), tries, left[:min(len(left), 7)])
			}
		}
	}
}

func TestLookAlikesSurvive(t *testing.T) {
	lines := samples(t, "harmless.txt")
	for _, s := range lines {
		if got := String(s); got != s {
			t.Errorf("String(%q) = %q", s, got)
		}
	}
	t.Logf("%d look-alikes", len(lines))
}

// Whatever is redacted stays as it is when redacted again, also once it is cut.
func TestRedactionIsIdempotent(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	lines := append(samples(t, "marked.txt"), samples(t, "harmless.txt")...)
	joints := []string{"\n", "\n", " ", ". ", "\n\n", ", "}
	for range 4000 {
		var s string
		for range 1 + r.IntN(3) {
			s += lines[r.IntN(len(lines))] + joints[r.IntN(len(joints))]
		}
		s = strings.NewReplacer("§", passwords[r.IntN(len(passwords))], "⟦", "", "⟧", "").Replace(s)
		once := String(s)
		if twice := String(once); twice != once {
			t.Errorf("%q gives %q, and then %q", s, once, twice)
		}
		if cut := text.Clip(once, 1+r.IntN(len(once))); HasSecret(cut) {
			t.Errorf("%q is cut to %q, which gives %q", once, cut, String(cut))
		}
	}
}

func TestSecretsBesideEncodedData(t *testing.T) {
	data, token := fake(alnum+"+/", 40_000), "ghp_"+fake(alnum, 36)
	for _, s := range []string{data + " " + token + " " + data, data + "\n" + token + "\n" + data, `{"a":"` + data + `","b":"` + token + `"}`} {
		if got := String(s); got != strings.Replace(s, token, Mark, 1) {
			t.Errorf("%d bytes became %d", len(s), len(got))
		}
	}
	for _, layout := range []string{"SECRET=%s next", "got eyJhbGciOiJIUzI1NiJ9.%s.abc next"} {
		if got := String(fmt.Sprintf(layout, fake(alnum, 40_000))); len(got) > len(layout)+len(Mark) {
			t.Errorf("%d bytes are left of %s", len(got), layout)
		}
	}
}

// No mixture of labels, operators and quotes, however it is cut, makes a reader overstep its text.
func TestAnyMixtureIsRead(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	lines := samples(t, "marked.txt")
	for range 30000 {
		var s string
		for range 1 + r.IntN(4) {
			line := strings.ReplaceAll(lines[r.IntN(len(lines))], "§", passwords[r.IntN(len(passwords))])
			from := r.IntN(len(line)) * r.IntN(2)
			s += line[from:from+r.IntN(len(line)-from+1)] + []string{"", " ", "\n", "…"}[r.IntN(4)]
		}
		new(Redactor).LearnSettings(s)
		if got := String(s); HasSecret(got) {
			t.Errorf("%q gives %q, which still has a secret", s, got)
		}
	}
}

// The time for a byte must not grow with the size.
func BenchmarkString(b *testing.B) {
	const most = 3 << 20
	encoded := base64.StdEncoding.EncodeToString([]byte(fake(alnum+"\x00\x91\xfe\xc3", most)))
	var wrapped, settings strings.Builder
	for i := 0; i < most; i += 76 {
		wrapped.WriteString(encoded[i:i+76] + "\n")
		fmt.Fprintf(&settings, "DB_PASSWORD=Made%dUp\nPORT=%d\nNAME=shop\nHOST=db.internal\nLOG_LEVEL=debug\nWORKERS=4\n", i, i)
	}
	repeated := func(s string) string { return strings.Repeat(s, most/len(s)+1) }
	for _, input := range [][2]string{
		{"base64", encoded}, {"wrapped", wrapped.String()}, {"settings", settings.String()},
		{"prose", repeated(strings.Join(samples(b, "harmless.txt"), "\n"))}, {"names", repeated("token=$")},
	} {
		for _, size := range []int{most / 10, most} {
			b.Run(fmt.Sprint(input[0], "/", size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					String(input[1][:size])
				}
			})
		}
	}
}
