package span

import (
	"maps"
	"slices"
)

// Gatherer sums up any number of words in a set of bounded size, which has them all and perhaps some between.
//
// It divides the words into cells of equal width, and keeps the least and the greatest that it has seen in each.
// So words that lie far apart stay apart. If too many cells are in use, it makes them wider.
type Gatherer struct {
	// Grain is the logarithm to base 2 of a cell's width.
	Grain uint8
	cells map[int64]Span
	null  bool
}

const mostCells = 1 << 16

// Add takes some words. Those for which nulls is true stand for NULL, and nulls may be nil.
func (g *Gatherer) Add(words []int64, nulls []bool) {
	var run Span
	isInRun := false
	for i, word := range words {
		switch {
		case nulls != nil && nulls[i]:
			g.null = true
		case isInRun && word>>g.Grain == run.Low>>g.Grain:
			run = Span{min(run.Low, word), max(run.High, word)}
		default:
			if isInRun {
				g.addRun(run)
			}
			run, isInRun = Span{word, word}, true
		}
	}
	if isInRun {
		g.addRun(run)
	}
}

// addRun takes a span within one cell.
func (g *Gatherer) addRun(run Span) {
	if g.cells == nil {
		g.cells = map[int64]Span{}
	}
	g.merge(run)
	for len(g.cells) > mostCells {
		narrow := g.cells
		g.cells, g.Grain = make(map[int64]Span, mostCells), g.Grain+1
		for _, each := range narrow {
			g.merge(each)
		}
	}
}

func (g *Gatherer) merge(run Span) {
	cell := run.Low >> g.Grain
	if known, found := g.cells[cell]; found {
		run = Span{min(run.Low, known.Low), max(run.High, known.High)}
	}
	g.cells[cell] = run
}

// Set returns what has been added. Spans that are less than a cell apart are joined.
func (g *Gatherer) Set() Set {
	return Of(slices.Collect(maps.Values(g.cells)), g.null).Joined(g.Grain)
}

// Joined returns the set with its gaps filled where they are no wider than 2 to the power of grain.
func (s Set) Joined(grain uint8) Set {
	joined := Set{Null: s.Null}
	for _, next := range s.Spans {
		if last := len(joined.Spans) - 1; last >= 0 && uint64(next.Low-joined.Spans[last].High) <= 1<<grain {
			joined.Spans[last].High = next.High
		} else {
			joined.Spans = append(joined.Spans, next)
		}
	}
	return joined
}
