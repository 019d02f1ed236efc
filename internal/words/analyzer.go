package words

import (
	"iter"
	"slices"
)

// An Analyzer turns texts into words. The zero value is ready. It is not safe for concurrent use.
type Analyzer struct{}

// Words yields the words of a text, in order. Their slices are shared and must not be changed.
func (a *Analyzer) Words(text string) iter.Seq[Word] { return slices.Values(Of(text)) }
