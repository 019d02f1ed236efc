package gate

import (
	"testing"

	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

func TestHowALaterClaimStandsToAnEarlier(t *testing.T) {
	for _, c := range []struct{ earlier, later, want string }{
		{"Never push to main.", "Don't ever push to main.", "same"},
		{"Do not edit generated clients by hand.", "From now on never edit the generated clients by hand.", "same"},
		{"Always squash pull requests.", "Don’t squash pull requests.", "contradicts"},
		{"Always use yarn to install packages.", "Never use yarn.", "contradicts"},
		{"Always use yarn.", "Never use yarn in the docs folder of the site.", "new"},
		{"Use yarn to install packages.", "We no longer use yarn to install packages.", "replaces"},
		{"Ab jetzt immer Tabs zum Einrücken verwenden.", "Ab jetzt nie Tabs zum Einrücken verwenden.", "contradicts"},
		{"Всегда храни суммы в копейках.", "Никогда не храни суммы в копейках.", "contradicts"},
		{"Always deploy the shop service on Mondays.", "Always deploy the shop service on Fridays.", "new"},
		{"Stripe sometimes sends one webhook twice, so a refund was booked twice. Now the handler stores the event id first, and skips those it has seen.",
			"Because Stripe retries, the same webhook can arrive twice and book a second refund. The handler skips each event id that it has seen.", "same"},
	} {
		g := Empty()
		earlier, later := &format.Finding{ID: format.ContentID(c.earlier), Content: c.earlier}, &format.Finding{Content: c.later}
		_, err := g.Admit(earlier)
		if err == nil {
			later.ID, err = g.Identify(c.later)
		}
		if err == nil && later.ID != earlier.ID {
			_, err = g.Admit(later)
		}
		got := "new"
		switch {
		case later.ID == earlier.ID:
			got = "same"
		case len(later.Contradicts) > 0:
			got = "contradicts"
		case len(later.Supersedes) > 0:
			got = "replaces"
		}
		if got != c.want || err != nil {
			t.Errorf("%q after %q: %s, %v; want %s", c.later, c.earlier, got, err, c.want)
		}
	}
}
