package dml

import (
	"qserver/internal/catalog"
	"qserver/internal/plan"
	"qserver/internal/planner/bind"
	"qserver/internal/planner/bind/coerce"
	"qserver/internal/planner/bind/tree"
	"qserver/internal/types"
)

// Exclusion binds an exclusion constraint of a table.
func Exclusion(of *bind.Binder, key *catalog.Key, table *catalog.Relation) (*plan.Exclusion, error) {
	return (&binder{Queries: bind.QueriesOf(of)}).exclusion(key, table)
}

func (b *binder) exclusion(key *catalog.Key, table *catalog.Relation) (*plan.Exclusion, error) {
	x := &plan.Exclusion{Key: key, Overlap: -1}
	var tests []plan.Expr
	var others []int
	for i, id := range key.Columns {
		t := table.ColumnByID(id).Type
		left, right := b.Columns.New("", t), b.Columns.New("", t)
		x.Left, x.Right = append(x.Left, left), append(x.Right, right)
		// The column of a WHERE is true in every row that is constrained.
		if i == len(key.Operators) {
			x.Series = append(x.Series, i)
			break
		}
		if key.Operators[i] == "=" {
			tests, x.Series = append(tests, &plan.Compare{Op: types.Equal, Left: left, Right: right}),
				append(x.Series, i)
			continue
		}
		test, err := b.Operator(key.Operators[i], tree.Nowhere, coerce.Unlocated(left), coerce.Unlocated(right))
		if err != nil {
			return nil, err
		}
		tests, others = append(tests, test), append(others, i)
	}
	if len(others) == 1 && key.Operators[others[0]] == "&&" && x.Left[others[0]].Type().IsRange() {
		x.Overlap = others[0]
	}
	x.Clash = plan.AllOf(tests...)
	return x, nil
}

// CheckOperator fails unless an operator takes two values of a type.
func CheckOperator(of *bind.Binder, name string, t *types.Type) error {
	q := bind.QueriesOf(of)
	value := coerce.Unlocated(q.Columns.New("", t))
	_, err := q.Operator(name, tree.Nowhere, value, value)
	return err
}
