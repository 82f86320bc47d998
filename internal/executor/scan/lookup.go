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

// Lookup runs a plan that only fetches columns of the row with a key:
//
//	SELECT a, b FROM t WHERE id = $1
//
// Building operators would take longer than finding the row, so a Lookup has
// none, and serves one run after another. It keeps buffers between them, and no rows.
type Lookup struct {
	table *catalog.Relation
	// operands has what each of the options' predicates is compared with: a literal or a parameter.
	operands []plan.Expr
	options  storage.ScanOptions
	reader   *storage.Reader
}

// NewLookup returns nil for a plan that does anything more.
func NewLookup(statement *plan.Statement) *Lookup {
	columns, node := pipeline.ResultColumns(statement), statement.Root
	if project, ok := node.(*plan.Project); ok {
		for _, assignment := range project.Assignments {
			input, ok := assignment.Value.(*plan.Column)
			if !ok {
				return nil
			}
			for i, result := range statement.Results {
				if result.Column == assignment.Column {
					columns[i] = input
				}
			}
		}
		node = project.Input
	}
	where, ok := node.(*plan.Filter)
	if !ok {
		return nil
	}
	scan, ok := where.Input.(*plan.Scan)
	if !ok || scan.Table.Partitioning != nil {
		return nil
	}
	l := &Lookup{table: scan.Table}
	for _, column := range columns {
		id, ok := scan.StoredColumn(column)
		if !ok {
			return nil
		}
		l.options.Columns = append(l.options.Columns, id)
	}
	for _, term := range plan.Conjuncts(where.Condition) {
		simple, id, ok := scan.StoredTerm(term)
		if !ok || simple.Kind != plan.CompareTerm || !isGiven(plan.Bare(simple.Operands[0])) {
			return nil
		}
		l.options.Predicates = append(l.options.Predicates, filter.Predicate{Column: id, Op: simple.Op})
		l.operands = append(l.operands, plan.Bare(simple.Operands[0]))
	}
	if !slices.ContainsFunc(l.table.Keys, l.fixes) {
		return nil
	}
	return l
}

func isGiven(e plan.Expr) bool {
	switch e.(type) {
	case *plan.Const, *plan.Param:
		return true
	}
	return false
}

func (l *Lookup) fixes(key *catalog.Key) bool {
	for _, column := range key.Columns {
		if !slices.ContainsFunc(l.options.Predicates, func(p filter.Predicate) bool {
			return p.Column == column && p.Op == types.Equal
		}) {
			return false
		}
	}
	return true
}

// Start begins a run, which Stop ends before the snapshot does.
func (l *Lookup) Start(snapshot *storage.Statement, params []types.Value) (err error) {
	given := eval.Context{Params: params}
	for i, operand := range l.operands {
		if l.options.Predicates[i].Value, err = given.Value(operand); err != nil {
			return err
		}
	}
	if scan := snapshot.TableWhere(l.table, l.options.Predicates).Scan(l.options); l.reader == nil {
		l.reader = scan.NewReader()
	} else {
		l.reader.Attach(scan)
	}
	l.reader.Start(0)
	return nil
}

// Next returns the next rows, which are flat and good until the next call, or nil at the end.
func (l *Lookup) Next() (*vector.Batch, error) {
	batch, err := l.reader.Next()
	if batch == nil || err != nil {
		return nil, err
	}
	return batch.Flatten(), nil
}

// Stop ends a run.
func (l *Lookup) Stop() { l.reader.Detach() }
