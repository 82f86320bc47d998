package fill

import (
	"qserver/internal/types"
	"qserver/internal/vector"
)

// GapFiller adds missing buckets to rows that are sorted by their keys and then
// their bucket, and drops no row. Its batches have the keys first, then the bucket, then the rest.
type GapFiller struct {
	series series
	keys   int
	input  Input
	groups vector.Runs

	// rows is the last row of the previous batch and then the current one, so
	// that the keys of the group being finished are always at hand.
	rows, spare *vector.Batch
	starts      []bool
	// row is the next of rows to put out.
	row   int
	ended bool

	// For each output row, keyRows has the row with its keys. The output rows in
	// places are the input's rows in sources.
	keyRows, places, sources []int32
	out, picked              *vector.Batch
}

// NewGapFiller returns a GapFiller for input with the given columns.
func NewGapFiller(buckets *Range, columns []*types.Type, keys int, input Input) *GapFiller {
	g := &GapFiller{
		series: series{Range: buckets, next: never}, keys: keys, input: input,
		rows: vector.NewBatch(columns), spare: vector.NewBatch(columns),
		out: vector.NewBatch(columns), picked: vector.NewBatch(columns),
	}
	if keys == 0 {
		// The one series is there even if it has no row.
		g.series.restart()
	}
	return g
}

// Next returns more rows, or nil at the end.
func (g *GapFiller) Next() (*vector.Batch, error) {
	if g.row == g.rows.Rows && !g.ended {
		if err := g.read(); err != nil {
			return nil, err
		}
	}
	g.keyRows, g.places, g.sources = g.keyRows[:0], g.places[:0], g.sources[:0]
	g.out.Columns[g.keys].Reset(0)
	for more := true; more && len(g.keyRows) < vector.BatchRows; {
		var err error
		if more, err = g.step(); err != nil {
			return nil, err
		}
	}
	g.out.Rows = len(g.keyRows)
	if g.out.Rows == 0 {
		return nil, nil
	}
	for i, column := range g.rows.Columns {
		if i < g.keys {
			g.out.Columns[i].Pick(column, g.keyRows)
		} else if i > g.keys {
			g.picked.Columns[i].Pick(column, g.sources)
			g.out.Columns[i].Spread(g.picked.Columns[i].Flatten(), g.places, g.out.Rows)
		}
	}
	return g.out, nil
}

func (g *GapFiller) read() error {
	batch, err := g.input()
	g.ended = batch == nil
	if g.ended || err != nil {
		return err
	}
	g.spare.Reset(0)
	g.starts = g.starts[:0]
	if g.row > 0 {
		g.picked.Slice(g.rows, g.row-1, g.row)
		g.spare.Append(g.picked)
		g.row, g.starts = 1, append(g.starts, false)
	}
	g.starts = append(g.starts, g.groups.Starts(batch.Columns[:g.keys], batch.Rows)...)
	g.spare.Append(batch)
	g.rows, g.spare = g.spare, g.rows
	return nil
}

// step puts out at most one row, and reports false when it needs more input or is done.
func (g *GapFiller) step() (more bool, err error) {
	atEnd := g.row == g.rows.Rows
	if atEnd && !g.ended {
		return false, nil
	}
	buckets, seriesEnds := g.rows.Columns[g.keys], atEnd || (g.keys > 0 && g.starts[g.row])
	keyRow, present := g.row, never
	if seriesEnds {
		keyRow--
	} else if !buckets.IsNull(g.row) {
		present = buckets.Words[g.row]
	}
	switch missing, err := g.series.missingBefore(present); {
	case err != nil:
		return false, err
	case missing != never:
		g.put(keyRow, missing)
		return true, g.series.pass(missing, false)
	case atEnd:
		return false, nil
	case seriesEnds:
		g.starts[g.row] = false
		g.series.restart()
		return true, nil
	}
	g.places, g.sources = append(g.places, int32(len(g.keyRows))), append(g.sources, int32(g.row))
	g.put(g.row, present)
	if buckets.IsNull(g.row) {
		g.out.Columns[g.keys].SetNull(len(g.keyRows) - 1)
	}
	g.row++
	return true, g.series.pass(present, true)
}

func (g *GapFiller) put(keyRow int, bucket int64) {
	g.keyRows = append(g.keyRows, int32(keyRow))
	buckets := g.out.Columns[g.keys]
	row := buckets.Grow(1)
	buckets.Words[row] = bucket
}
