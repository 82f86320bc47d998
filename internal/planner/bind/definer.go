package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/collate"
	"qserver/internal/types"
)

// Definer binds the SQL within the definition of an object: to store, check, run or show it. It is for DDL and
// the system catalogs. No query or write needs it, so a Binder never calls it.
type Definer struct{ b *Binder }

// Definer returns the Definer for the parts of b's statement.
func (b *Binder) Definer() Definer { return Definer{b} }

// StoreQuery returns the stored form of the query in a CREATE ... AS statement, and its columns.
func (d Definer) StoreQuery(node *pg.Node) (*catalog.StoredSQL, []plan.Result, error) {
	d.b.isDefining = true
	if _, err := d.b.anyQuery(node, nil); err != nil {
		return nil, nil, err
	}
	text, err := d.b.statement.DefiningQuery(node)
	if err != nil {
		return nil, nil, err
	}
	stored := newStoredSQL(text)
	q, err := readStored(d.b, stored, true, func(b *Binder, query *pg.SelectStmt) (*query, error) {
		return b.query(query, nil)
	})
	if err != nil {
		return nil, nil, err
	}
	statement, err := d.b.finish(q)
	if err != nil {
		return nil, nil, err
	}
	return stored, statement.Results, nil
}

// StoreDefault returns the stored form of a column's default.
func (d Definer) StoreDefault(node *pg.Node, column *catalog.Column) (*catalog.StoredSQL, error) {
	d.b.isDefining = true
	if _, err := d.b.defaultExpr(node, column); err != nil {
		return nil, err
	}
	text, err := parser.ExpressionQuery(node)
	if err != nil {
		return nil, err
	}
	stored := newStoredSQL(text)
	_, err = d.b.readDefault(stored, true, column)
	return stored, err
}

// StoreCheck returns the stored form of a check. The table need not be in the catalog yet.
// The pins at catalog.OwnerOffset say which columns it uses.
func (d Definer) StoreCheck(node *pg.Node, table *catalog.Relation) (*catalog.StoredSQL, error) {
	d.b.isDefining = true
	return d.storeTableExpr(node, checkOf(table))
}

// StoreGenerated returns the stored form of a column's generation expression. It refuses one that
// reads a column whose Generated is set, so the caller first marks them all with an empty StoredSQL.
func (d Definer) StoreGenerated(
	node *pg.Node, table *catalog.Relation, column *catalog.Column,
) (*catalog.StoredSQL, error) {
	return d.storeTableExpr(node, generatedOf(table, column))
}

// StoreIndexTerm returns the stored form of an index's expression, and the name that it would give a column.
func (d Definer) StoreIndexTerm(node *pg.Node, table *catalog.Relation) (*catalog.StoredSQL, string, error) {
	stored, err := d.storeTableExpr(node, indexTermOf(table))
	return stored, d.b.subqueryNames.OutputName(node), err
}

// StoreIndexPredicate returns the stored form of an index's WHERE.
func (d Definer) StoreIndexPredicate(node *pg.Node, table *catalog.Relation) (*catalog.StoredSQL, error) {
	return d.storeTableExpr(node, indexPredicateOf(table))
}

func (d Definer) storeTableExpr(node *pg.Node, kind tableExpr) (*catalog.StoredSQL, error) {
	row := d.b.Row(kind.table)
	if _, err := d.b.tableExpr(node, kind, row); err != nil {
		return nil, err
	}
	text, err := parser.ExpressionQuery(node)
	if err != nil {
		return nil, err
	}
	stored := newStoredSQL(text)
	_, err = d.b.readTableExpr(stored, true, kind, row)
	return stored, err
}

// StorePartitionKey returns the stored form of an expression that a table is partitioned by, and its type.
// It describes the key as a column of its type and collation.
func (d Definer) StorePartitionKey(
	node *pg.Node, table *catalog.Relation,
) (*catalog.StoredSQL, *catalog.Column, error) {
	stored, err := d.storeTableExpr(node, partitionKeyOf(table))
	if err != nil {
		return nil, nil, err
	}
	key, err := d.b.readTableExpr(stored, false, partitionKeyOf(table), d.b.Row(table))
	if err != nil {
		return nil, nil, err
	}
	collation, err := collate.OfExpr(key, &d.b.columns, collationFacts{d.b.shared}, d.b.Context.Env)
	return stored, &catalog.Column{Type: key.Type(), Collation: collation}, err
}

// PartitionBound computes a value in a partition's bound, for the key of its parent with an index.
func (d Definer) PartitionBound(node *pg.Node, parent *catalog.Relation, key int) (types.Value, error) {
	value, err := d.b.operand(node, NewScope(nil, inPartitionBound))
	if err != nil {
		return types.Value{}, err
	}
	t, name := parent.PartitionKeyTypes()[key], "expression"
	if column := parent.ColumnByID(parent.Partitioning.Keys[key].Column); column != nil {
		name = column.Name
	}
	if !d.b.Functions.CanCoerce(value.Type(), t, function.Assignment) {
		return types.Value{}, pgerr.New(pgerr.DatatypeMismatch,
			`specified value cannot be cast to type %s for column "%s"`, t, name).At(value.At)
	}
	converted, err := d.b.coercer().Coerce(value, t, function.Assignment)
	if err != nil {
		return types.Value{}, err
	}
	return eval.Constant(converted, d.b.Context, nil)
}

// CheckUpdatable fails unless a view may have a CHECK OPTION.
func (d Definer) CheckUpdatable(view *catalog.Relation) error {
	d.b.isDefining = true
	level, err := d.b.viewLevel(view)
	obstacle := level.ObstacleTo(plan.Update)
	if err != nil || obstacle == "" {
		return err
	}
	return pgerr.New(pgerr.FeatureNotSupported, "WITH CHECK OPTION is supported only on automatically updatable views").
		WithHint("%s", obstacle)
}

// CheckFunction binds the body of a function that has no polymorphic input, and records its pins unless it is quoted.
func (d Definer) CheckFunction(f *catalog.Function) error {
	d.b.isDefining = true
	result, err := d.b.resolver().ResultOf(f, func(declared *types.Type) (*types.Type, error) { return declared, nil })
	if err != nil {
		return err
	}
	r, args := &routine{Function: f}, make([]*types.Type, len(f.Inputs))
	for i, input := range f.Inputs {
		args[i] = d.b.names().TypeOf(input.Type)
		r.parameters = append(r.parameters, d.b.columns.New("", args[i]))
	}
	if f.IsQuoted {
		return d.checkStatements(Routine{Function: f, Args: args, Returns: result})
	}
	f.Body = newStoredSQL(f.Body.Text)
	_, err = d.b.routineValue(r, result, true)
	return err
}

// checkStatements binds each statement of a quoted body.
func (d Definer) checkStatements(r Routine) error {
	statements, err := parser.Parse(r.Body.Text)
	if err == nil {
		err = r.CheckLastStatement(statements)
	}
	for i, statement := range statements {
		if !parser.IsQueryOrWrite(statement.Node) {
			continue
		}
		checker := New(statement, d.b.Options)
		checker.isDefining = true
		if _, err := checker.RoutineStatement(r, i == len(statements)-1); err != nil {
			return pgerr.From(err).Unlocated()
		}
	}
	return err
}

// Definition binds the query of a materialized view.
func (d Definer) Definition(view *catalog.Relation) (*plan.Statement, error) {
	d.b.invoker = &plan.Access{Relation: view}
	q, err := d.b.expandView(d.b.invoker)
	if err != nil {
		return nil, err
	}
	return d.b.finish(q)
}

// Conforms returns an expression that fails unless a column's value meets the constraints of each domain in
// its type. If only is set, it stands for the domain with its ID, and the other domains are passed over.
func (d Definer) Conforms(column *plan.Column, only *catalog.Domain) (plan.Expr, error) {
	return d.b.coercer().Conforms(column, only)
}
