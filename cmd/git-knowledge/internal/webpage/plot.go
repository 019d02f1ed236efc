package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-knowledge/git-knowledge/cmd/git-knowledge/internal/stats"
	"github.com/git-knowledge/git-knowledge/gitstore/format"
)

// A plot has a bar of repeats for each of the latest weeks or, if there are only a few, days.
type plot struct {
	Unit    string
	Bars    []bar
	Highest int
	Earlier int // repeats before the first bar

	start time.Time
	days  int // to a bar
}

type bar struct {
	Start        time.Time
	All, Covered int // the latter by findings on the page

	n    int
	plot *plot
}

func newPlot(report *stats.Report) *plot {
	const mostDays, mostBars = 21, 52
	first, last := report.First, report.Last
	for _, f := range report.Failures {
		for day := range f.Days {
			first, last = min(cmp.Or(first, day), day), max(last, day)
		}
	}
	p := &plot{Unit: "day", start: timeOf(first), days: 1}
	if p.barOf(last) >= mostDays {
		p.Unit, p.start, p.days = "week", stats.Monday(p.start), 7
	}
	p.start = p.start.AddDate(0, 0, p.days*max(0, p.barOf(last)+1-mostBars))
	for n := range p.barOf(last) + 1 {
		p.Bars = append(p.Bars, bar{Start: p.start.AddDate(0, 0, n*p.days), n: n, plot: p})
	}
	for _, f := range report.Failures {
		for day, repeats := range f.Days {
			if n := p.barOf(day); n < 0 {
				p.Earlier += repeats
			} else {
				p.Bars[n].All += repeats
				p.Highest = max(p.Highest, p.Bars[n].All)
			}
		}
	}
	if p.Highest == 0 {
		return nil
	}
	return p
}

func timeOf(day format.Date) time.Time {
	t, _ := time.Parse(time.DateOnly, string(day)) // package stats gives only days that parse
	return t
}

// barOf returns the number of a day's bar, or -1 if it is before the first.
func (p *plot) barOf(day format.Date) int {
	seconds := timeOf(day).Unix() - p.start.Unix()
	if seconds < 0 {
		return -1
	}
	return int(seconds / (24 * 60 * 60 * int64(p.days)))
}

// cover adds a failure to what the page's findings cover, and returns its repeats in each bar.
func (p *plot) cover(f *stats.Failure) string {
	repeats := make([]int, len(p.Bars))
	for day, times := range f.Days {
		if n := p.barOf(day); n >= 0 {
			repeats[n] += times
			p.Bars[n].Covered += times
		}
	}
	var words []string
	for _, n := range repeats {
		words = append(words, strconv.Itoa(n))
	}
	return strings.Join(words, " ")
}

// The figures below are shares of the plot's width and height, so that its text keeps its size on any screen.

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

func (p *plot) width() float64 { return 0.76 / float64(max(len(p.Bars), 7)) }

// Width is that of a bar.
func (p *plot) Width() string { return percent(p.width()) }

// Height is that of so many repeats.
func (p *plot) Height(repeats int) string { return percent(float64(repeats) / float64(p.Highest)) }

// Top is where a bar of so many repeats ends.
func (p *plot) Top(repeats int) string { return p.Height(p.Highest - repeats) }

func (b bar) middle() float64 { return (float64(b.n) + 0.5) / float64(len(b.plot.Bars)) }
func (b bar) Middle() string  { return percent(b.middle()) }
func (b bar) Left() string    { return percent(b.middle() - b.plot.width()/2) }

// Dated reports whether the bar is one of the few whose dates fit a phone.
func (b bar) Dated() bool {
	const most = 5
	every := (len(b.plot.Bars) + most - 1) / most
	return b.n%every == every/2
}

// Numbered reports whether there is room for the bar's figure. The highest always has it.
func (b bar) Numbered() bool {
	const most = 14
	highest := slices.IndexFunc(b.plot.Bars, func(other bar) bool { return other.All == b.plot.Highest })
	return b.All > 0 && len(b.plot.Bars) <= most || b.n == highest
}
