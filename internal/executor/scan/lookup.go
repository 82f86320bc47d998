package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Lookup runs a plan that only fetches columns of the row with a key, or of the first rows of one series:
//
//	SELECT a, b FROM t WHERE id = $1
//	SELECT * FROM readings WHERE device = $1 ORDER BY ts DESC LIMIT 1
//
// Building operators would take longer than finding the row, so a Lookup has
// none, and serves one run after another. It keeps buffers between them, and no rows.
type Lookup struct {
	table *catalog.Relation
	// operands has what each of the options' predicates is compared with: a literal or a parameter.
	operands []plan.Expr
	options  storage.ScanOptions
	// order is nil for a look-up by key, which uses reader and not ordered.
	order   *storage.IndexOrder
	reader  *storage.Reader
	ordered storage.IndexReader
	// rows is the reader of the present run, or nil if it has none.
	rows storedReader
}

// NewLookup returns nil for a plan that does anything more.
func NewLookup(statement *plan.Statement) *Lookup {
	columns := pipeline.ResultColumns(statement)
	node, count := beneathCopies(statement.Root, columns), int64(0)
	if limit, ok := node.(*plan.Limit); ok {
		constant, _ := limit.Count.(*plan.Const)
		if constant == nil || constant.Value.Null || limit.Offset != nil || limit.Ties != nil {
			return nil
		}
		if count = constant.Value.Word; count <= 0 || count > vector.BatchRows {
			return nil
		}
		node = beneathCopies(limit.Input, columns)
	}
	var terms []plan.Expr
	if where, ok := node.(*plan.Filter); ok {
		node, terms = where.Input, plan.Conjuncts(where.Condition)
	}
	scan, ok := node.(*plan.Scan)
	if !ok || scan.Path == nil || scan.Table.Partitioning != nil {
		return nil
	}
	l := &Lookup{table: scan.Table}
	if !l.read(scan, columns, terms) {
		return nil
	}
	if !scan.IsOrdered() {
		l.options.Index = scan.Path.Columns
		if !scan.Table.IsUniqueIndex(scan.Path.Index.ID) || !l.fixes(l.options.Index) {
			return nil
		}
		return l
	}
	// Nothing could cancel a look-up, so it takes no term that the index may search long for.
	if _, rest := scan.IndexTerms(terms); len(rest) > 0 || count == 0 || scan.Path.Order.Limit > 0 {
		return nil
	}
	if order := indexOrder(scan, scan.Table, count); l.fixes(order.Key[:order.Series]) {
		l.order = &order
		return l
	}
	return nil
}

// beneathCopies returns the node beneath any projections that only copy columns, and puts in place of each of
// some columns the one that it is a copy of.
func beneathCopies(n plan.Node, columns []*plan.Column) plan.Node {
	project, ok := n.(*plan.Project)
	if !ok || slices.ContainsFunc(project.Assignments, func(a plan.Assignment) bool {
		_, isCopy := a.Value.(*plan.Column)
		return !isCopy
	}) {
		return n
	}
	assigned := project.Columns()
	for i, column := range columns {
		columns[i] = project.Assignments[slices.Index(assigned, column)].Value.(*plan.Column)
	}
	return beneathCopies(project.Input, columns)
}

// read sets the columns and predicates to those of a scan, and reports whether storage needs nothing computed for them.
func (l *Lookup) read(scan *plan.Scan, columns []*plan.Column, terms []plan.Expr) bool {
	for _, column := range columns {
		id, ok := scan.StoredColumn(column)
		if !ok {
			return false
		}
		l.options.Columns = append(l.options.Columns, id)
	}
	for _, term := range terms {
		simple, id, ok := scan.StoredTerm(term)
		if !ok || simple.Kind != plan.CompareTerm || !isGiven(plan.Bare(simple.Operands[0])) {
			return false
		}
		l.options.Predicates = append(l.options.Predicates, filter.Predicate{Column: id, Op: simple.Op})
		l.operands = append(l.operands, plan.Bare(simple.Operands[0]))
	}
	return true
}

func isGiven(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Const, *plan.Param:
		return true
	}
	return false
}

// fixes reports whether the predicates give each of some columns a value.
func (l *Lookup) fixes(columns []catalog.ColumnID) bool {
	return !slices.ContainsFunc(columns, func(column catalog.ColumnID) bool {
		return !slices.ContainsFunc(l.options.Predicates, func(p filter.Predicate) bool {
			return p.Column == column && p.Op == types.Equal
		})
	})
}

// Start begins a run, which Stop ends before the snapshot does.
func (l *Lookup) Start(snapshot *storage.Statement, params []types.Value) (err error) {
	given := eval.Context{Params: params}
	for i, operand := range l.operands {
		if l.options.Predicates[i].Value, err = given.Value(operand); err != nil {
			return err
		}
	}
	view := snapshot.TableWhere(l.table, l.options.Predicates)
	if l.order != nil {
		scan, err := view.IndexScan(l.options, *l.order)
		if err == nil && scan.Morsels() > 0 {
			l.ordered.Attach(scan)
			l.rows = &l.ordered
			l.rows.Start(0)
		}
		return err
	}
	if scan := view.Scan(l.options); l.reader == nil {
		l.reader = scan.NewReader()
	} else {
		l.reader.Attach(scan)
	}
	l.rows = l.reader
	l.rows.Start(0)
	return nil
}

// Next returns the next rows, which are flat and good until the next call, or nil at the end.
func (l *Lookup) Next() (*vector.Batch, error) {
	if l.rows == nil {
		return nil, nil
	}
	batch, err := l.rows.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	return batch.Flatten(), nil
}

// Stop ends a run.
func (l *Lookup) Stop() {
	if l.rows = nil; l.order != nil {
		l.ordered.Detach()
	} else {
		l.reader.Detach()
	}
}
