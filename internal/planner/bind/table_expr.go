package bind

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/plan/sqltext"
	"qserver/internal/planner/bind/build"
	"qserver/internal/types"
)

// tableExpr is a kind of stored expression that reads the columns of one row of its table.
type tableExpr struct {
	table  *catalog.Relation
	clause *clause
	// finish checks and converts the value.
	finish func(*Binder, operand) (plan.Expr, error)
}

func checkOf(table *catalog.Relation) tableExpr {
	return tableExpr{table, inCheck, func(b *Binder, value operand) (plan.Expr, error) {
		return b.coercer().ArgumentOf("CHECK", value, types.Bool)
	}}
}

func generatedOf(table *catalog.Relation, column *catalog.Column) tableExpr {
	return tableExpr{table, inGenerated, func(b *Binder, value operand) (plan.Expr, error) {
		if !b.isImmutable(value.Expr) {
			return nil, pgerr.New(pgerr.InvalidObjectDefinition, "generation expression is not immutable")
		}
		return b.coercer().AssignDefault(column, value)
	}}
}

func indexTermOf(table *catalog.Relation) tableExpr {
	return tableExpr{table, InIndexTerm, func(b *Binder, value operand) (plan.Expr, error) {
		if err := b.requireImmutable(value, "index expression"); err != nil {
			return nil, err
		}
		return b.coercer().Known(value)
	}}
}

func indexPredicateOf(table *catalog.Relation) tableExpr {
	return tableExpr{table, InIndexPredicate, func(b *Binder, value operand) (plan.Expr, error) {
		if err := b.requireImmutable(value, "index predicate"); err != nil {
			return nil, err
		}
		return b.coercer().ArgumentOf("WHERE", value, types.Bool)
	}}
}

// Row returns a column for each of a table's, over which its expressions can be bound.
func (b *Binder) Row(table *catalog.Relation) []*plan.Column {
	return b.builder().ColumnsFor(table, table.Name)
}

// Check binds a check over row, which has a column for each of the table's.
func (b *Binder) Check(check *catalog.Check, table *catalog.Relation, row []*plan.Column) (plan.Expr, error) {
	return b.readTableExpr(check.Condition, false, checkOf(table), row)
}

// Generated binds a column's generation expression over row, which has a column for each of the table's.
func (b *Binder) Generated(column *catalog.Column, table *catalog.Relation, row []*plan.Column) (plan.Expr, error) {
	return b.readTableExpr(column.Generated, false, generatedOf(table, column), row)
}

func (b *Binder) readTableExpr(
	stored *catalog.StoredSQL, record bool, kind tableExpr, row []*plan.Column,
) (plan.Expr, error) {
	return readStored(b, stored, record, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
		return b.tableExpr(storedExpr(query), kind, row)
	})
}

func (b *Binder) tableExpr(node *pg.Node, kind tableExpr, row []*plan.Column) (plan.Expr, error) {
	name := kind.table.Name
	if b.pinned != nil {
		name = b.pinned.OwnerName
	} else if b.pinning != nil {
		b.pinning.OwnerName = name
	}
	s := NewScope(nil, kind.clause)
	s.items = []*item{b.relationItem(kind.table, name, catalog.OwnerOffset, row)}
	value, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	return b.withCollations(kind.finish(b, value))
}

// checkGeneratingColumn refuses what a generation expression may not read.
func (b *Binder) checkGeneratingColumn(read plan.Expr, at int32) error {
	column, ok := read.(*plan.Column)
	if !ok {
		return pgerr.New(pgerr.InvalidObjectDefinition,
			"cannot use whole-row variable in column generation expression").
			WithDetail("This would cause the generated column to depend on its own value.").At(at)
	}
	from := b.origins[column]
	if stored := from.table.ColumnByID(from.column); stored.Generated != nil {
		return pgerr.New(pgerr.InvalidObjectDefinition,
			"cannot use generated column \"%s\" in column generation expression", stored.Name).
			WithDetail("A generated column cannot reference another generated column.").At(at)
	}
	return nil
}

// ChecksInOrder returns a table's checks in the order in which PostgreSQL tests them.
func ChecksInOrder(table *catalog.Relation) []*catalog.Check {
	return slices.SortedFunc(slices.Values(table.Checks), func(a, b *catalog.Check) int {
		return strings.Compare(a.Name, b.Name)
	})
}

// HiddenValue is what a hidden column of a key holds.
type HiddenValue struct {
	plan.Expr
	// Text is the expression as an error shows it.
	Text string
}

// HiddenValues binds the hidden columns of a key over row, which has a column for each of the table's.
func (b *Binder) HiddenValues(key *catalog.Key, table *catalog.Relation, row []*plan.Column) ([]HiddenValue, error) {
	return lists.MapOrFail(key.Hidden, func(column *catalog.Column) (value HiddenValue, err error) {
		value.Expr = plan.BoolConst(true)
		if column.Generated != nil {
			if value.Expr, err = b.readTableExpr(column.Generated, false, indexTermOf(table), row); err != nil {
				return value, err
			}
			printer := sqltext.Printer{Env: b.Context.Env, Pretty: true}
			value.Text = printer.Whole(value.Expr)
			if !parser.IsCall(value.Text) {
				value.Text = "(" + value.Text + ")"
			}
		}
		if key.Predicate == nil {
			return value, nil
		}
		holds, err := b.readTableExpr(key.Predicate, false, indexPredicateOf(table), row)
		value.Expr = build.OnlyIf(holds, value.Expr)
		return value, err
	})
}
