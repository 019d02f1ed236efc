package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestQuickTestsMissNothing(t *testing.T) {
	names := strings.Fields("key token API_KEY db_password --password -api-key secret_id Pwd credentials passphrase auth a.token to\u212aen word")
	joints := []string{"", " ", " ", "\n", "\t", "=", " = ", ":", ": ", ":=", "=>", ", ", "||", `"`, `\"`, "'", "`", " is ", " for db is ", "(", "-", "."}
	values := strings.Fields("hunter2x9 aB3dE5gH7jK9mN1pQ aBcDeFgHiJkLmNoPqRsT qwertyuiopasdf .qwertyuiopasdf qwerty+uiopasdf/ qwertyuiopa= os.Getenv 12345678 é " +
		"s.abcdefghijklmnopqrstuvw1 src/aB3dE5gH7jK9.go aB3dE5+H7jK9/N1pQ==")
	r := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	rules := append(contextRules(), gitleaksRules()...)
	found := 0
	for range 10000 {
		var s string
		for range 1 + r.IntN(2) {
			s += pick(joints) + pick(names) + pick(joints) + pick(joints[:1+r.IntN(len(joints))]) + pick(values) + pick(joints)
		}
		for _, rule := range rules {
			if !rule.local || rule.quick == nil {
				continue
			}
			slow := *rule
			slow.quick = nil
			secrets := slow.find(s, span{0, len(s)})
			found += len(secrets)
			if len(secrets) > 0 && !rule.quick()(s) {
				t.Fatalf("%q is passed over, but has a secret for %s", s, rule.pattern())
			}
		}
	}
	if found < 1000 {
		t.Errorf("only %d secrets were tried", found)
	}
}
