package parquet

import (
	"qserver/internal/types"
	"qserver/internal/vector"
)

// columnReader reads one of a table's columns in one row group.
type columnReader interface {
	// ready returns how many of the wanted rows, at least one, can be taken at once.
	ready(wanted int) (int, error)
	take(rows int) (*vector.Vector, error)
}

// nullColumn stands for a column that a file lacks.
type nullColumn struct{ out *vector.Vector }

func (nullColumn) ready(wanted int) (int, error) { return wanted, nil }

func (c nullColumn) take(rows int) (*vector.Vector, error) {
	c.out.SetConstant(types.Null(), rows)
	return c.out, nil
}

// flatColumn has an entry for each row.
type flatColumn struct {
	*chunkReader
	levels []int32
}

func (c *flatColumn) ready(wanted int) (int, error) {
	available, err := c.available()
	return min(wanted, available), err
}

func (c *flatColumn) take(rows int) (*vector.Vector, error) {
	c.inPage -= rows
	if c.leaf.defined == 0 || c.definitions.skip(rows, 1) {
		return c.dense(rows)
	}
	levels := vector.Sized(&c.levels, rows)
	if err := c.definitions.read(levels, 2); err != nil {
		return nil, err
	}
	// The list of the rows that have a value overwrites the levels, and never overtakes them.
	present := 0
	for row, level := range levels {
		levels[present] = int32(row)
		present += int(level)
	}
	if present == rows {
		return c.dense(rows)
	}
	return c.spread(levels[:present], rows)
}
