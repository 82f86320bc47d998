package bind

import (
	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/plan"
)

// readSystem returns the rows of a relation of pg_catalog or information_schema. Its node has the system
// columns last.
func (b *Binder) readSystem(relation *catalog.Relation, alias string) *query {
	scan := &plan.SourceScan{Name: relation.Name, Table: system.TableOf(relation)}
	scan.Output = b.builder().ColumnsFor(relation, alias)
	for _, hidden := range system.Hidden {
		scan.Output = append(scan.Output, b.columns.New(hidden.Name, hidden.Type))
	}
	for position := range scan.Output {
		scan.Positions = append(scan.Positions, position)
	}
	q := &query{node: scan, order: givenOrder}
	for _, column := range scan.Output[:len(relation.Columns)] {
		q.outputs = append(q.outputs, output{name: column.Name, column: column})
	}
	return q
}
