package harm

import "testing"

func TestOfFix(t *testing.T) {
	for fix, want := range map[string]Kind{
		"make db":                                 "",
		"rm -rf node_modules && npm ci":           "",
		"- log.Close()\n+ defer log.Close()":      "",
		"docker compose down -v && make migrate":  Destroys,
		"Run `git reset --hard` first":            Destroys,
		"HUSKY=0 git commit":                      Disarms,
		"make build || true":                      Disarms,
		"- log.Close()\n+ log.Close() //nolint:x": Disarms,
		"make clean\nchmod -R 777 .":              Exposes,
	} {
		if got := OfFix(fix, "husky - pre-commit script failed"); got != want {
			t.Errorf("%q: got %q, want %q", fix, got, want)
		}
	}
}
