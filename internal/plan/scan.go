package plan

import (
	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Scan reads a stored table, in insertion order. Of a partitioned table it reads each partition
// in turn, leaving out those that a Filter directly above rules out when the scan runs.
type Scan struct {
	Table *catalog.Relation
	Alias string
	// Output[i] is the table's column Stored[i].
	Output []*Column
	Stored []catalog.ColumnID
	// Partitions, unless nil, are the only direct partitions to read.
	Partitions []types.OID
	// Keyed has each table of the family that is partitioned by an expression.
	Keyed map[types.OID]*PartitionKeys
}

func (n *Scan) Columns() []*Column { return n.Output }

func (n *Scan) Traits() Traits { return pure }

func (n Scan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

// PartitionKeys are the keys of a partitioned table. They read Row, which has a column for each of
// the table's and is no part of the plan.
type PartitionKeys struct {
	Row  []*Column
	Keys []Expr
}
