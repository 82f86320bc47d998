package bind

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// readSystem returns the rows of a relation of pg_catalog or information_schema. Its node has tableoid as a last column.
func (b *Binder) readSystem(relation *catalog.Relation, alias string) *query {
	fields := append(relation.Fields(), types.Field{Name: catalog.TableOID.Name, Type: catalog.TableOID.Type})
	id := &plan.Const{Value: types.IntValue(int64(relation.ID)), DataType: types.RegClass}
	rows := plan.SetCall{
		Value: &plan.Call{Function: system.Rows, Args: []plan.Expr{id}, DataType: types.RecordOf(fields)},
		Output: append(b.builder().ColumnsFor(relation, alias),
			b.columns.New(catalog.TableOID.Name, catalog.TableOID.Type)), Spread: true,
	}
	q := &query{node: &plan.Expand{Input: plan.OneRow(), Calls: []plan.SetCall{rows}}, order: givenOrder}
	for _, column := range rows.Output[:len(relation.Columns)] {
		q.outputs = append(q.outputs, output{name: column.Name, column: column})
	}
	return q
}
