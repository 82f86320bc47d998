package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

func partitionKeyOf(table *catalog.Relation) tableExpr {
	return tableExpr{table, inPartitionKey, func(b *Binder, value operand) (plan.Expr, error) {
		switch {
		case len(plan.FreeColumns(value.Expr)) == 0 && plan.VolatilityOf(value.Expr) == function.Immutable:
			return nil, pgerr.New(pgerr.InvalidObjectDefinition, "cannot use constant expression as partition key")
		case value.Type().Category == types.CategoryPseudo:
			return nil, pgerr.New(pgerr.InvalidTableDefinition, "partition key column has pseudo-type %s", value.Type())
		case types.ByOID(value.Type().OID) == nil:
			return nil, pgerr.Unsupported("a partition key expression of type %s", value.Type())
		}
		return value.Expr, b.requireImmutable(value, "partition key expression")
	}}
}

// PartitionKeys binds the keys of a partitioned table over row, which has a column for each of the table's.
func (b *Binder) PartitionKeys(table *catalog.Relation, row []*plan.Column) ([]plan.Expr, error) {
	return lists.MapOrFail(table.Partitioning.Keys, func(key catalog.PartitionKey) (plan.Expr, error) {
		if key.Expression == nil {
			return row[slices.Index(table.Columns, table.ColumnByID(key.Column))], nil
		}
		return b.readTableExpr(key.Expression, false, partitionKeyOf(table), row)
	})
}

// noteKeyExpressions gives a scan the expressions by which a table, and those beneath it, are partitioned.
func (b *Binder) noteKeyExpressions(scan *plan.Scan, table *catalog.Relation) (err error) {
	if table.Partitioning == nil {
		return nil
	}
	if slices.ContainsFunc(table.Partitioning.Keys, func(key catalog.PartitionKey) bool {
		return key.Expression != nil
	}) {
		bound := &plan.PartitionKeys{Row: b.Row(table)}
		if bound.Keys, err = b.PartitionKeys(table, bound.Row); err != nil {
			return err
		}
		if scan.Keyed == nil {
			scan.Keyed = map[types.OID]*plan.PartitionKeys{}
		}
		scan.Keyed[table.ID] = bound
	}
	for _, child := range b.Catalog.Subpartitioned(table.ID) {
		if err := b.noteKeyExpressions(scan, child); err != nil {
			return err
		}
	}
	return nil
}

// selectPartitions applies ONLY and PARTITION to the rows of a relation in FROM.
func (b *Binder) selectPartitions(rows plan.Node, relation *catalog.Relation, name *pg.RangeVar) (err error) {
	selection := b.statement.Partitions(name)
	switch {
	case relation.ShowsPartitions() && !name.Inh:
		rows.(*plan.Scan).Partitions = []types.OID{}
	case selection != nil:
		var selected []types.OID
		if selected, err = b.names().NamedPartitions(relation, selection.Names); err == nil {
			rows.(*plan.Scan).Partitions = selected
		}
	}
	return err
}
