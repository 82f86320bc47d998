package bind

import (
	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/catalog"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/planner/bind/fill"
	"qserver/internal/planner/bind/gapfill"
	"qserver/internal/types"
)

type rowOrder = fill.Order

const (
	unordered  = fill.Unordered
	givenOrder = fill.GivenOrder
)

func storedOrder(table *catalog.Relation) rowOrder { return fill.StoredOrder(table) }

// fill applies a FILL clause to the computed select list, whose targets then are the filled columns.
func (b *Binder) fill(clause *parser.Fill, k *block, input plan.Node) (plan.Node, error) {
	b.hasFill = true
	binder := fill.Binder{
		Coercer: b.coercer(), Select: filledSelect{b, k}, Input: input, Order: k.order,
		Outputs: columnsOf(k.targets[:k.shown]), CTEs: map[plan.SharedID]*plan.Arm{},
	}
	if len(clause.Groups) == 0 {
		binder.Series = columnsOf(k.filling.series)
	}
	for with := b.ctes; with != nil; with = with.enclosing {
		for _, entry := range with.bound {
			binder.CTEs[entry.id] = &entry.rows
		}
	}
	node, err := binder.Bind(clause)
	if err != nil {
		return nil, err
	}
	var rows plan.Node = node
	if f := k.filling; clause.Seeded {
		rows, err = b.gapFill(k).Cut(f.gaps, node, gapfill.Projected{
			Targets: columnsOf(k.targets), Series: columnsOf(f.series),
			Bucket: f.bucket.column(), Known: f.known.column(),
		})
	}
	for _, filled := range node.Fills {
		for _, t := range k.targets[:k.shown] {
			if t.column() == filled.Input {
				t.Expr = filled.Output
			}
		}
	}
	k.order = givenOrder
	return rows, err
}

// filledSelect implements fill.Select.
type filledSelect struct {
	b *Binder
	k *block
}

func (f filledSelect) CheckGroupable(t *types.Type, at int32) error { return checkGroupable(t, at) }

func (f filledSelect) FixedInterval(node *pg.Node, keyword string) (plan.Expr, error) {
	return f.b.fixedValue(node, types.Interval, f.k.scope, inFill, keyword)
}

func (f filledSelect) Output(named parser.FillColumn, keyword string) (*plan.Column, error) {
	var t *target
	var err error
	if named.Name == "" {
		t, err = f.k.outputAt(named.Position, keyword, named.Location)
	} else if t, err = f.k.outputNamed(named.Name, keyword, named.Location); t == nil && err == nil {
		err = pgerr.New(pgerr.InvalidColumnReference, "%s \"%s\" is not in select list", keyword, named.Name).
			At(named.Location)
	}
	if err != nil {
		return nil, err
	}
	return t.column(), nil
}
