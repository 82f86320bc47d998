package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// Views and defaults are stored as text with pins; see catalog.StoredSQL. Each is
// bound once where it stands, so that errors point into the client's statement,
// and once more as a text of its own, to record the pins.

func newStoredSQL(text string) *catalog.StoredSQL {
	return &catalog.StoredSQL{
		Text: text, Relations: map[int32]*catalog.PinnedRelation{}, Objects: map[int32]types.OID{},
		Literals: map[int32][]byte{}, Files: map[int32][]catalog.PinnedField{},
	}
}

// readStored binds stored text with a binder of its own, which records the pins or follows them.
func readStored[T any](
	b *Binder, stored *catalog.StoredSQL, record bool, bind func(*Binder, *pg.SelectStmt) (T, error),
) (bound T, err error) {
	statements, err := parser.Parse(stored.Text)
	if err == nil {
		reader := &Binder{shared: b.shared, statement: statements[0], pinned: stored, through: b.invoker}
		if record {
			reader.pinned, reader.pinning = nil, stored
		}
		bound, err = bind(reader, statements[0].Node.GetSelectStmt())
	}
	if err != nil {
		return bound, pgerr.From(err).Unlocated()
	}
	return bound, nil
}

// enterView guards against a view that is defined by itself.
func (b *Binder) enterView(view *catalog.Relation) (leave func(), err error) {
	if slices.Contains(b.openViews, view.ID) {
		return nil, pgerr.New(pgerr.InvalidObjectDefinition,
			"infinite recursion detected in rules for relation \"%s\"", view.Name)
	}
	return b.open(view.ID), nil
}

// open lists a view, a function or a domain as being expanded.
func (s *shared) open(id types.OID) (leave func()) {
	s.openViews = append(s.openViews, id)
	return func() { s.openViews = s.openViews[:len(s.openViews)-1] }
}

func (b *Binder) expandView(access *plan.Access) (*query, error) {
	view := access.Relation
	leave, err := b.enterView(view)
	if err != nil {
		return nil, err
	}
	defer leave()
	return readStored(b, view.Query, false, func(b *Binder, query *pg.SelectStmt) (*query, error) {
		b.through = access
		return b.query(query, nil)
	})
}

// Default binds a column's default, which is NULL if it has none.
func (b *Binder) Default(column *catalog.Column) (plan.Expr, error) {
	stored := catalog.DefaultOf(column, func(id types.OID) catalog.Object { return b.Definitions.Object(id) })
	if stored == nil {
		return plan.NullConst(column.Type), nil
	}
	return b.readDefault(stored, false, column)
}

func (b *Binder) readDefault(stored *catalog.StoredSQL, record bool, column *catalog.Column) (plan.Expr, error) {
	return readStored(b, stored, record, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
		return b.defaultExpr(storedExpr(query), column)
	})
}

// storedExpr returns an expression that has been stored as a query.
func storedExpr(query *pg.SelectStmt) *pg.Node { return query.TargetList[0].GetResTarget().Val }

func (b *Binder) defaultExpr(node *pg.Node, column *catalog.Column) (plan.Expr, error) {
	value, err := b.operand(node, NewScope(nil, inDefault))
	if err != nil {
		return nil, err
	}
	if column.Type.IsPolymorphic() {
		// It is a parameter's, and keeps its own type until a call says what it must be.
		return value.Expr, b.resolver().CheckPolymorphicDefault(column.Type, value)
	}
	return b.withCollations(b.coercer().AssignDefault(column, value))
}

// applyPins records the columns of a relation's item, or gives it those that were recorded.
func (b *Binder) applyPins(it *item, at int32) {
	current := it.relation.Columns
	switch {
	case b.pinning != nil:
		pin := &catalog.PinnedRelation{ID: it.relation.ID, Columns: make([]catalog.PinnedColumn, len(current))}
		for i, column := range current {
			pin.Columns[i] = catalog.PinnedColumn{ID: column.ID, Name: column.Name}
			it.attributes[i].pin = &pin.Columns[i]
		}
		b.pinning.Relations[at] = pin
	case b.pinned != nil:
		attributes := it.attributes
		it.attributes = nil
		for _, pinned := range b.pinned.Relations[at].Columns {
			attr := attribute{name: pinned.Name, stored: pinned.ID}
			if i := slices.IndexFunc(current, func(c *catalog.Column) bool { return c.ID == pinned.ID }); i >= 0 {
				attr.column = attributes[i].column
			}
			it.attributes = append(it.attributes, attr)
		}
	}
}

// Defaults returns the plan that puts out a column's default for each row that it is fed.
func (b *Binder) Defaults(column *catalog.Column) (*plan.Statement, error) {
	value, err := b.Default(column)
	if err != nil {
		return nil, err
	}
	rows := b.projected(&plan.Feed{}, []plan.Expr{value})
	return b.finish(&query{node: rows.Input, outputs: []output{{name: column.Name, column: rows.From[0]}}})
}
