package bind

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"google.golang.org/protobuf/proto"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/lists"
	"qserver/internal/parser"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

var inTriggerCondition = &clause{name: "trigger WHEN conditions", standalone: true}

// StoreTriggerCondition returns the stored form of a trigger's WHEN.
func (d Definer) StoreTriggerCondition(node *pg.Node, table *catalog.Relation) (*catalog.StoredSQL, error) {
	d.b.isDefining = true
	if _, err := triggerCondition(d.b, node, table, d.b.Row(table), d.b.Row(table)); err != nil {
		return nil, err
	}
	text, err := parser.ExpressionQuery(node)
	if err != nil {
		return nil, err
	}
	stored, owner := newStoredSQL(text), &catalog.PinnedRelation{ID: table.ID}
	for _, column := range table.Columns {
		owner.Columns = append(owner.Columns, catalog.PinnedColumn{ID: column.ID, Name: column.Name})
	}
	stored.OwnerName, stored.Relations[catalog.OwnerOffset] = catalog.OldAndNew, owner
	_, err = readTriggerCondition(d.b, stored, true, table, d.b.Row(table), d.b.Row(table))
	return stored, err
}

// TriggerCondition binds a trigger's WHEN over two rows, each of which has a column for each of the table's.
func (q *Queries) TriggerCondition(
	stored *catalog.StoredSQL, table *catalog.Relation, old, new []*plan.Column,
) (plan.Expr, error) {
	return readTriggerCondition(q.Binder, stored, false, table, old, new)
}

// readTriggerCondition follows the pins of columns by itself, since a whole row here is that of the table as it now is.
func readTriggerCondition(
	b *Binder, stored *catalog.StoredSQL, record bool, table *catalog.Relation, old, new []*plan.Column,
) (plan.Expr, error) {
	pins := stored.Relations[catalog.OwnerOffset].Columns
	return readStored(b, stored, record, func(b *Binder, query *pg.SelectStmt) (plan.Expr, error) {
		// The parser shares the trees that it has made.
		own := parser.Statement{Node: proto.CloneOf(storedExpr(query))}
		own.Walk(func(message proto.Message) {
			ref, _ := message.(*pg.ColumnRef)
			if len(ref.GetFields()) != 2 {
				return
			}
			name := ref.Fields[1].GetString_()
			i := slices.IndexFunc(pins, func(pin catalog.PinnedColumn) bool { return pin.Name == name.GetSval() })
			switch {
			case i >= 0 && record:
				pins[i].Used = true
			case i >= 0:
				name.Sval = table.ColumnByID(pins[i].ID).Name
			}
		})
		return triggerCondition(b, own.Node, table, old, new)
	})
}

func triggerCondition(b *Binder, node *pg.Node, table *catalog.Relation, old, new []*plan.Column) (plan.Expr, error) {
	unpinned, s := &Binder{shared: b.shared}, NewScope(nil, inTriggerCondition)
	tableID := b.columns.New(catalog.TableOID.Name, types.Oid)
	for i, row := range [...][]*plan.Column{old, new} {
		it := unpinned.relationItem(table, [...]string{"old", "new"}[i], tree.Nowhere, row)
		it.SetSystem([]*plan.Column{tableID})
		s.Add(it)
	}
	value, err := b.operand(node, s)
	if err != nil {
		return nil, err
	}
	id := &plan.Const{Value: types.IntValue(int64(table.ID)), DataType: types.Oid}
	if b.levels[tableID] != nil {
		value.Expr = b.builder().Inlined(value.Expr, []plan.Assignment{{Column: tableID, Value: id}})
	}
	return b.withCollations(b.coercer().ArgumentOf("WHEN", value, types.Bool))
}

// Transition is a transition table: rows that have the columns of a trigger's table.
type Transition struct {
	Of   *catalog.Relation
	Rows rowsource.Table
}

// transitionOf returns the transition table of a name, or nil. Only the statements of the trigger's function see one,
// and not the views and functions that those use.
func transitionOf(b *Binder, name *pg.RangeVar) *Transition {
	if b.Transition == nil || name.Schemaname != "" || b.pinned != nil || b.isDefining || len(b.openViews) > 0 {
		return nil
	}
	return b.Transition(name.Relname)
}

// IsTransition reports whether a name is that of a transition table.
func (q *Queries) IsTransition(name *pg.RangeVar) bool { return transitionOf(q.Binder, name) != nil }

func transitionSource(b *Binder, t *Transition, name *pg.RangeVar) (*source, error) {
	scan := &plan.SourceScan{
		Name: name.Relname, Table: t.Rows,
		Output: b.builder().ColumnsFor(t.Of, name.Relname), Positions: lists.Indexes(len(t.Of.Columns)),
	}
	it := b.relationItem(t.Of, name.Relname, name.Location, scan.Output)
	// A whole row of it is a record, and the table's keys do not hold in it.
	it.relation = nil
	return &source{node: scan, items: []*item{it}, order: givenOrder}, it.applyAlias(name.Alias, "table")
}

// ViewRows returns the rows of the view that a write gives to INSTEAD OF triggers, and their columns.
func (q *Queries) ViewRows(t *Target) (plan.Node, []*plan.Column, error) {
	rows, err := q.Binder.readView(t.access)
	if err != nil {
		return nil, nil, err
	}
	// Each column of the view needs one of its own, though its query may show the same twice.
	distinct := q.Binder.projected(rows.node, plan.AsExprs(rows.arm().From))
	return distinct.Input, distinct.From, nil
}
