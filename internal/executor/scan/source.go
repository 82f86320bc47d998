package scan

import (
	"math"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/executor/pipeline"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
)

// sourceScan reads files or a system catalog. Its waves and morsels are theirs.
type sourceScan struct {
	*pipeline.Scope
	node    *plan.SourceScan
	columns []*plan.Column
	terms   []plan.SourceTerm

	scan    rowsource.Scan
	readers pipeline.PerWorker[sourceReader]
	// notified has the messages of the notices sent, since a scan that is rewound gives them again.
	notified sync.Map
}

type sourceReader struct{ rowsource.Reader }

// Source returns the rows of files or of a catalog for which all terms are true.
func Source(scope *pipeline.Scope, n *plan.SourceScan, terms []plan.Expr, wanted pipeline.Demand) pipeline.Source {
	s := &sourceScan{Scope: scope, node: n, columns: pipeline.ColumnsRead(n, wanted.Columns, terms...)}
	for _, term := range terms {
		if known, ok := n.TermOf(term); ok && n.Position(known.Column) <= math.MaxInt16 {
			s.terms = append(s.terms, known)
		}
	}
	s.readers = pipeline.NewPerWorker(scope, func() *sourceReader { return &sourceReader{s.scan.NewReader()} })
	return scope.Where(s, s.columns, terms, wanted.Columns)
}

func (s *sourceScan) Advance() (morsels int, _ error) {
	if s.scan == nil {
		options := rowsource.ScanOptions{
			Predicates: s.predicates(), Workers: s.Workers, BatchRows: s.Run.BatchRows, Notify: s.notify,
			Session: s.Run.Context.Session,
		}
		for _, column := range s.columns {
			options.Columns = append(options.Columns, s.node.Position(column))
		}
		s.scan = s.node.Table.Scan(s.Run.Context.Ctx, options)
		s.Run.Track(s)
	}
	return s.scan.Advance()
}

func (s *sourceScan) notify(notice *pgerr.Error) {
	_, isRepeated := s.notified.LoadOrStore(notice.Message, nil)
	if !isRepeated {
		s.Run.Context.Session.Notify(notice)
	}
}

// predicates returns the terms by which the table may skip rows. An operand's error is left for the filter to raise.
func (s *sourceScan) predicates() (predicates []filter.Predicate) {
	for _, term := range s.terms {
		predicate, err := PredicateOf(s.Eval, term.SimpleTerm, catalog.ColumnID(s.node.Position(term.Column)))
		switch {
		case err != nil:
		case term.Prefix == nil || predicate.Values[0].Null:
			predicates = append(predicates, predicate)
		default:
			prefix, isWhole := term.Prefix(predicate.Values[0].Bytes)
			predicates = append(predicates, beginsWith(predicate.Column, prefix, isWhole)...)
		}
	}
	return predicates
}

func beginsWith(column catalog.ColumnID, prefix string, isWhole bool) []filter.Predicate {
	compare := func(op types.CompareOp, text string) filter.Predicate {
		return filter.Predicate{Column: column, Kind: filter.Compare, Op: op, Value: types.TextValue(text)}
	}
	switch {
	case isWhole:
		return []filter.Predicate{compare(types.Equal, prefix)}
	case prefix == "":
		return nil
	}
	// Text sorts by its bytes, and no UTF-8 has this one.
	return []filter.Predicate{compare(types.GreaterOrEqual, prefix), compare(types.Less, prefix+"\xff")}
}

func (s *sourceScan) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.Start(morsel)
	return r
}

func (s *sourceScan) Rewind() {
	if s.scan != nil {
		s.scan.Close()
		s.scan = nil
		s.Run.Untrack(s)
	}
	s.readers.Clear()
}
