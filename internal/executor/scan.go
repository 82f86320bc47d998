package executor

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// tableScan reads a stored table, whose morsels are storage's.
type tableScan struct {
	*builder
	node    *plan.Scan
	columns []*plan.Column
	terms   []storedTerm
	filters []columnFilter

	scan    *storage.Scan
	readers perWorker[storage.Reader]
}

// storedTerm is a condition that storage applies, once its operands are computed.
type storedTerm struct {
	predicate filter.Predicate
	operands  []plan.Expr
}

// scan returns the rows of a table for which all terms are true.
func (b *builder) scan(n *plan.Scan, terms []plan.Expr, wanted demand) source {
	var (
		stored []storedTerm
		rest   []plan.Expr
	)
	for _, term := range terms {
		if simple, ok := asStoredTerm(n, term); ok {
			stored = append(stored, simple)
		} else {
			rest = append(rest, term)
		}
	}
	rows, scan := b.filteredScan(n, stored, rest, wanted)
	if len(stored) == 0 {
		return rows
	}
	// An operand's error counts only if a row gets as far as its term, which the plain filter finds out.
	return &eitherSource{usual: rows, useUsual: scan.computeOperands, newOther: func() source {
		plain, _ := b.filteredScan(n, nil, terms, wanted)
		return plain
	}}
}

func (b *builder) filteredScan(n *plan.Scan, stored []storedTerm, rest []plan.Expr, wanted demand) (source, *tableScan) {
	s := &tableScan{builder: b, node: n, columns: columnsRead(n, wanted.columns, rest...), terms: stored, filters: wanted.filters}
	s.readers = newPerWorker(b, func() *storage.Reader { return s.scan.NewReader() })
	if len(rest) == 0 {
		return b.narrow(s, s.columns, wanted.columns), s
	}
	return b.where(s, s.columns, plan.AllOf(rest...), wanted.columns), s
}

// asStoredTerm recognises a test of one column against values that are the same for all rows.
func asStoredTerm(n *plan.Scan, term plan.Expr) (storedTerm, bool) {
	test := func(column plan.Expr, kind filter.Kind, op types.CompareOp, operands ...plan.Expr) (storedTerm, bool) {
		id, ok := storedColumn(n, column)
		ok = ok && !slices.ContainsFunc(operands, func(e plan.Expr) bool { return len(columnsRead(n, nil, e)) > 0 })
		return storedTerm{predicate: filter.Predicate{Column: id, Kind: kind, Op: op}, operands: operands}, ok
	}
	switch term := term.(type) {
	case *plan.Compare:
		if !term.Op.Strict() {
			break
		}
		if stored, ok := test(term.Left, filter.Compare, term.Op, term.Right); ok {
			return stored, true
		}
		return test(term.Right, filter.Compare, term.Op.Flipped(), term.Left)
	case *plan.In:
		return test(term.Arg, filter.In, 0, term.List...)
	case *plan.IsNull:
		return test(term.Arg, filter.IsNull, 0)
	case *plan.Not:
		if null, ok := term.Arg.(*plan.IsNull); ok {
			return test(null.Arg, filter.IsNotNull, 0)
		}
	}
	return storedTerm{}, false
}

// storedColumn returns the column of a scan that e is, in the same order if under another type.
func storedColumn(n *plan.Scan, e plan.Expr) (catalog.ColumnID, bool) {
	column, _ := bare(e).(*plan.Column)
	if i := slices.Index(n.Output, column); i >= 0 {
		return n.Stored[i], true
	}
	return 0, false
}

// bare returns what is beneath the casts that change neither values nor their order.
func bare(e plan.Expr) plan.Expr {
	for {
		call, ok := e.(*plan.Call)
		if !ok || call.Function.Kind != function.Conversion || call.Function.NewKernel != nil {
			return e
		}
		if from, to := call.Args[0].Type(), call.DataType; from.Rep != to.Rep || (from.Rep != types.RepFloat && (from.HasKey() || to.HasKey())) {
			return e
		}
		e = call.Args[0]
	}
}

// computeOperands readies the terms for a run, and reports whether it could.
func (s *tableScan) computeOperands() bool {
	for i := range s.terms {
		term := &s.terms[i]
		values, err := s.eval.Values(term.operands)
		switch {
		case err != nil:
			return false
		case term.predicate.Kind == filter.Compare:
			term.predicate.Value = values[0]
		default:
			term.predicate.Values = values
		}
	}
	return true
}

func (s *tableScan) advance() (int, error) {
	if s.scan != nil {
		return 0, nil
	}
	options := storage.ScanOptions{BatchRows: s.run.BatchRows}
	for _, column := range s.columns {
		options.Columns = append(options.Columns, s.node.Stored[slices.Index(s.node.Output, column)])
	}
	for _, term := range s.terms {
		options.Predicates = append(options.Predicates, term.predicate)
	}
	s.run.storageMu.Lock()
	defer s.run.storageMu.Unlock()
	for _, f := range s.filters {
		if id, ok := storedColumn(s.node, f.column); ok {
			options.Predicates = append(options.Predicates, f.keys.predicates(id, s.run.Storage.RowCount(s.node.Table))...)
		}
	}
	s.scan = s.run.Storage.Table(s.node.Table).Scan(options)
	return s.scan.Morsels(), nil
}

func (s *tableScan) open(w *worker, morsel int) reader {
	stored := s.readers.get(w)
	stored.Start(morsel)
	return storedReader{stored}
}

type storedReader struct{ *storage.Reader }

func (r storedReader) next() (*vector.Batch, error) { return r.Next() }

func (s *tableScan) rewind() {
	s.scan = nil
	clear(s.readers.values)
}

// eitherSource chooses between two sources of the same rows at the start of each run.
type eitherSource struct {
	usual, other, chosen source
	useUsual             func() bool
	newOther             func() source
}

func (e *eitherSource) advance() (int, error) {
	switch {
	case e.chosen != nil:
	case e.useUsual():
		e.chosen = e.usual
	case e.other == nil:
		e.other = e.newOther()
		fallthrough
	default:
		e.chosen = e.other
	}
	return e.chosen.advance()
}

func (e *eitherSource) open(w *worker, morsel int) reader { return e.chosen.open(w, morsel) }

func (e *eitherSource) rewind() {
	if e.chosen != nil {
		e.chosen.rewind()
		e.chosen = nil
	}
}
