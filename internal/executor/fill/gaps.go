package fill

import (
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/datetime"
	"qserver/internal/vector"
)

// maxBuckets is the most buckets that one group may have.
const maxBuckets = 100_000_000

// Buckets is the series of time buckets that each group gets.
type Buckets struct {
	binner      *datetime.Binner
	first, last int64
}

// NewBuckets returns the buckets of a time column of type t, from the one that
// holds the instant from to the one that holds to. A NULL origin is the default.
func NewBuckets(t *types.Type, width, origin types.Value, from, to int64, env *types.Env) (*Buckets, error) {
	zone := zoneOf(t, env)
	if origin.Null {
		origin = types.IntValue(datetime.DefaultOrigin(width.AsInterval(), zone))
	}
	binner, err := datetime.NewBinner(width.AsInterval(), origin.Word, zone)
	switch {
	case err != nil:
		return nil, err
	case from > to:
		return &Buckets{binner: binner, first: datetime.Infinity}, nil
	case !datetime.InRange(from) || !datetime.InRange(to) || binner.Count(from, to) > maxBuckets:
		return nil, pgerr.New(pgerr.ProgramLimitExceeded,
			"date_bin_gapfill would make more than %d buckets a group", maxBuckets).
			WithHint("Use wider buckets or a shorter time range.")
	}
	first, err := binner.Bin(from)
	return &Buckets{binner: binner, first: first, last: to}, err
}

// GapFiller adds missing buckets to rows that are sorted by their keys and then
// their bucket. Its batches have the keys first, then the bucket, then the rest.
type GapFiller struct {
	buckets *Buckets
	keys    int
	input   Input
	groups  vector.Runs

	// rows is the last row of the previous batch and then the current one, so
	// that the keys of the group being finished are always at hand.
	rows, spare *vector.Batch
	starts      []bool
	// row is the next of rows to put out, and bucket the next that its predecessor's group lacks.
	row    int
	bucket int64
	ended  bool

	// For each output row, keyRows has the row with its keys. The output rows in
	// places are the input's rows in sources.
	keyRows, places, sources []int32
	out, picked              *vector.Batch
}

// NewGapFiller returns a GapFiller for input with the given columns.
func NewGapFiller(buckets *Buckets, columns []*types.Type, keys int, input Input) *GapFiller {
	g := &GapFiller{
		buckets: buckets, keys: keys, input: input, bucket: datetime.Infinity,
		rows: vector.NewBatch(columns), spare: vector.NewBatch(columns),
		out: vector.NewBatch(columns), picked: vector.NewBatch(columns),
	}
	if keys == 0 {
		// The one series is there even if it has no row.
		g.bucket = buckets.first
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
	switch {
	case atEnd && !g.ended:
		return false, nil
	case (atEnd || g.startsSeries()) && g.bucket <= g.buckets.last:
		return true, g.put(g.row-1, g.bucket)
	case atEnd:
		return false, nil
	case g.startsSeries():
		g.bucket, g.starts[g.row] = g.buckets.first, false
		return true, nil
	}
	present := g.rows.Columns[g.keys].Words[g.row]
	if g.bucket < present {
		return true, g.put(g.row, g.bucket)
	}
	g.places, g.sources = append(g.places, int32(len(g.keyRows))), append(g.sources, int32(g.row))
	g.row++
	return true, g.put(g.row-1, present)
}

func (g *GapFiller) startsSeries() bool { return g.keys > 0 && g.starts[g.row] }

func (g *GapFiller) put(keyRow int, bucket int64) (err error) {
	g.keyRows = append(g.keyRows, int32(keyRow))
	buckets := g.out.Columns[g.keys]
	row := buckets.Grow(1)
	buckets.Words[row] = bucket
	g.bucket, err = g.buckets.binner.Next(bucket)
	return err
}
