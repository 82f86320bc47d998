package plan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// Scan reads a stored table, in insertion order unless Path or AnyOrder says otherwise. Of a partitioned
// table it reads each partition in turn, leaving out those that a Filter directly above rules out when the scan runs.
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
	// Expressions, unless nil, are those that the table stores for its indexes.
	Expressions *StoredExpressions
	// Path, unless nil, is the index to read.
	Path *AccessPath
	// AnyOrder says that nothing reads the order of insertion, so a clustered table's rows may come as they lie.
	AnyOrder bool
}

func (n *Scan) Columns() []*Column { return n.Output }

func (n *Scan) Traits() Traits { return pure }

func (n Scan) rebuild(m mapper) Node {
	n.Output = mapSlice(n.Output, m.define)
	return &n
}

// StoredColumn returns the column of the table that e is, in the same order if under another type.
func (n *Scan) StoredColumn(e Expr) (catalog.ColumnID, bool) {
	column, _ := Bare(e).(*Column)
	if i := slices.Index(n.Output, column); i >= 0 {
		return n.Stored[i], n.Stored[i] != catalog.TableColumn
	}
	return 0, false
}

// StoredTerm recognises a term that storage can apply, and returns the column that it tests.
func (n *Scan) StoredTerm(term Expr) (_ SimpleTerm, _ catalog.ColumnID, ok bool) {
	simple, ok := SimpleTermOf(n, term)
	if !ok {
		return simple, 0, false
	}
	id, ok := n.StoredColumn(simple.Column)
	return simple, id, ok
}

func (n *Scan) properties() (p Properties) {
	for _, key := range n.Table.Keys {
		if columns := n.outputsOf(key.Columns); len(columns) == len(key.Columns) && n.isUnique(key) {
			p.Keys = append(p.Keys, columns)
		}
	}
	if !n.IsOrdered() {
		return p
	}
	columns := n.outputsOf(n.Path.Columns)
	for i, column := range columns {
		p.Order = append(p.Order, SortKey{Value: column, Direction: n.Path.Order.Direction(i)})
	}
	if series := n.Path.Order.Series; series <= len(columns) {
		p.Series = columns[:series:series]
	}
	return p
}

// isUnique reports whether a key tells all rows apart, which it does not for those with a NULL in it.
func (n *Scan) isUnique(key *catalog.Key) bool {
	mayRepeat := func(id catalog.ColumnID) bool {
		column := n.Table.ColumnByID(id)
		return !key.NullsNotDistinct && (column == nil || !column.NotNull)
	}
	// A partitioned table's key may be declared before each partition has it.
	return key.Predicate == nil && !key.Deferrable && n.Table.Partitioning == nil &&
		!slices.ContainsFunc(key.Columns, mayRepeat)
}

// outputsOf returns the columns that show stored ones, up to the first that is not put out.
func (n *Scan) outputsOf(ids []catalog.ColumnID) []*Column {
	columns := make([]*Column, 0, len(ids))
	for _, id := range ids {
		i := slices.Index(n.Stored, id)
		if i < 0 {
			break
		}
		columns = append(columns, n.Output[i])
	}
	return columns
}

// PartitionKeys are the keys of a partitioned table. They read Row, which has a column for each of
// the table's and is no part of the plan.
type PartitionKeys struct {
	Row  []*Column
	Keys []Expr
}

// StoredExpressions are what a table's hidden columns hold. They read Row, which has a column for each of the
// table's and is no part of the plan.
type StoredExpressions struct {
	Row    []*Column
	Stored []StoredExpression
}

// StoredExpression is a hidden column, with its expression as bound and as written.
type StoredExpression struct {
	ID    catalog.ColumnID
	Value Expr
	Text  string
}
