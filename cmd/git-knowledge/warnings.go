package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/git-knowledge/git-knowledge/gitstore"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
	"github.com/git-knowledge/git-knowledge/index"
	"github.com/git-knowledge/git-knowledge/internal/hint"
)

func (p *printer) warnUnreadable(store *gitstore.Store, problems []gitstore.Problem) {
	for i, problem := range problems {
		if i == mostListed {
			p.warn(fmt.Sprintf("%d more files cannot be read; `git knowledge fsck` lists them", len(problems)-i))
			return
		}
		p.warn(fmt.Sprintf("%s: %s; mend or delete it on %s", problem.Path, problem.Error, store.Ref()))
	}
}

func (p *printer) warnHeldBack(faults []gitstore.Fault) {
	for _, fault := range faults[:min(len(faults), mostListed)] {
		p.warn("held back " + fault.String())
	}
	if len(faults) > 0 {
		p.warn("`git knowledge fsck` lists all that is held back; " + gitstore.MendFaults)
	}
}

// warnDamage names each file of the archive that could not be read, once.
func (p *printer) warnDamage(ix *index.Index) {
	for _, err := range ix.Damage() {
		warning := err.Error() + "; " + hint.Of(err)
		if !slices.Contains(p.damage, warning) {
			p.damage = append(p.damage, warning)
			p.warn(warning)
		}
	}
}

// closeIndex also warns of the damage that reading has met since the index was opened.
func (p *printer) closeIndex(ix *index.Index) {
	p.warnDamage(ix)
	ix.Close()
}

func (p *printer) warnUnmerged(store *gitstore.Store) {
	if err := store.Unmerged(); err != nil {
		p.warn(strings.TrimSuffix("what was fetched from "+store.Remote()+" is not merged: "+err.Error()+"; "+hint.Of(err), "; "))
	}
}

func (p *printer) warnNews(store *gitstore.Store, news gitstore.News) {
	if news.Reclaimed {
		p.warn(store.Ref() + " had been deleted or overwritten, and was put back. To be rid of it, see \"Local refs\" in docs/sharing.md")
	}
	if news.Rewritten {
		p.warn(store.Remote() + "'s knowledge was force-pushed. What it lost is gone here too, except rejections, and what this clone wrote unless it forced that push; those go with the next push")
	}
	if len(news.Purged) > 0 {
		var ids []string
		for _, id := range news.Purged {
			ids = append(ids, string(id[:shortID]))
		}
		p.warn("if that was a mistake, this brings back the findings that went: git knowledge forget --undo " + strings.Join(ids, " "))
	}
	for _, c := range news.Overruled {
		p.warn("your edit of " + string(c.ID[:shortID]) + " gave way to " + store.Remote() + "'s. It read: " + overruledText(c))
	}
}

// overruledText returns the statement of an edit that gave way, and the other texts in which it differed.
func overruledText(c gitstore.FindingChange) string {
	said := c.Before.Content
	winner := cmp.Or(c.After, new(format.Finding))
	for _, field := range [][3]string{{"trigger", c.Before.Trigger, winner.Trigger}, {"fix", c.Before.Fix, winner.Fix}, {"match", c.Before.Match, winner.Match}} {
		if name, ours, theirs := field[0], field[1], field[2]; ours != "" && ours != theirs {
			said += " [" + name + ": " + ours + "]"
		}
	}
	return said
}
