package mine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/internal/redact"
)

const (
	cents    = "Prices are stored as integer cents."
	invoices = "Invoices are numbered by year."
)

func fact(content string) format.Finding {
	return format.Finding{Kind: format.Fact, Scope: format.Project, Content: content, Confidence: 0.9, Miner: format.ImportMiner}
}

func (s *shop) add(f format.Finding, restore bool) (format.ID, bool) {
	s.Helper()
	id, added, err := Add(s.Context(), s.store, f, restore)
	must(s.T, err)
	return id, added
}

func TestAdd(t *testing.T) {
	s := newShop(t)
	f := fact(cents)
	f.Miner = ""
	id, added := s.add(f, false)
	equal(t, "added", added, true)
	equal(t, "id", id, format.ContentID(cents))
	equal(t, "miner", s.finding(id).Miner, format.PersonMiner)

	tip := s.tip()
	again, added := s.add(fact("prices are stored as integer cents"), false)
	equal(t, "added again", added, false)
	equal(t, "id of the known finding", again, id)
	equal(t, "tip", s.tip(), tip)

	newer := fact("Amounts use the decimal type since the migration.")
	newer.Supersedes = []format.ID{id[:8]}
	newerID, _ := s.add(newer, false)
	equal(t, "supersedes", s.finding(newerID).Supersedes, []format.ID{id})
}

func TestAddRestoresOnlyIfAsked(t *testing.T) {
	s := newShop(t)
	id, _ := s.add(fact(cents), false)
	s.forget(string(id))
	if _, added, err := Add(t.Context(), s.store, fact(cents), false); added || !errors.Is(err, ErrRejected) {
		t.Errorf("got %v, %v", added, err)
	}
	s.holds()
	s.add(fact(cents), true)
	s.holds(id)
}

func TestAddRedacts(t *testing.T) {
	s := newShop(t)
	f := fact("Staging needs DB_PASSWORD=hunter22x9 to start.")
	f.Fix = "login hunter22x9"
	id, _ := s.add(f, false)
	equal(t, "content", s.finding(id).Content, "Staging needs DB_PASSWORD="+redact.Mark+" to start.")
	if history := s.git("log", "-p", s.store.Ref()); strings.Contains(history, "hunter22x9") {
		t.Errorf("the secret is on the ref:\n%s", history)
	}
}

func TestImport(t *testing.T) {
	const refunds, deploys = "Refunds go through the ledger service.", "Deploys happen on Tuesdays."
	s := newShop(t)
	known, _ := s.add(fact(cents), false)
	rejected, _ := s.add(fact(refunds), false)
	s.forget(string(rejected))
	tip := s.tip()

	outside := fact(deploys)
	outside.Paths = []string{"../ops"}
	given := []format.Finding{fact(invoices), fact(cents), fact(refunds), outside, fact(invoices)}
	fresh := format.ContentID(invoices)
	want := []string{
		fmt.Sprint(fresh, " new=true rejected=false"),
		fmt.Sprint(known, " new=false rejected=false"),
		fmt.Sprint(rejected, " new=false rejected=true"),
		`path "../ops" is not inside the repository`,
		fmt.Sprint(fresh, " new=false rejected=false"),
	}
	outcomes := func(dryRun bool) (got []string) {
		results, err := Import(t.Context(), s.store, given, dryRun)
		must(t, err)
		for _, r := range results {
			if r.Err != nil {
				got = append(got, r.Err.Error())
			} else {
				got = append(got, fmt.Sprintf("%s new=%v rejected=%v", r.Finding.ID, r.New, r.Rejected))
			}
		}
		return got
	}
	equal(t, "dry run", outcomes(true), want)
	equal(t, "tip after a dry run", s.tip(), tip)

	equal(t, "import", outcomes(false), want)
	s.holds(known, fresh)
	equal(t, "new commits", s.git("log", "--format=%s", tip+".."+s.tip()), "Imported 1 finding")
}
