package scan

import (
	"math"
	"slices"
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/catalog/rowsource"
	"qserver/internal/executor/pipeline"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
)

// sourceScan reads files or a system catalog. Its waves and morsels are theirs.
type sourceScan struct {
	*pipeline.Scope
	node    *plan.SourceScan
	columns []*plan.Column
	terms   []plan.Expr

	scan    rowsource.Scan
	readers pipeline.PerWorker[sourceReader]
	// notified has the messages of the notices sent, since a scan that is rewound gives them again.
	notified sync.Map
}

type sourceReader struct{ rowsource.Reader }

// Source returns the rows of files or of a catalog for which all terms are true.
func Source(scope *pipeline.Scope, n *plan.SourceScan, terms []plan.Expr, wanted pipeline.Demand) pipeline.Source {
	s := &sourceScan{Scope: scope, node: n, columns: pipeline.ColumnsRead(n, wanted.Columns, terms...), terms: terms}
	s.readers = pipeline.NewPerWorker(scope, func() *sourceReader { return &sourceReader{s.scan.NewReader()} })
	return scope.Where(s, s.columns, terms, wanted.Columns)
}

func (s *sourceScan) position(column *plan.Column) int {
	return s.node.Positions[slices.Index(s.node.Output, column)]
}

func (s *sourceScan) Advance() (morsels int, _ error) {
	if s.scan == nil {
		options := rowsource.ScanOptions{
			Predicates: s.predicates(), Workers: s.Workers, BatchRows: s.Run.BatchRows, Notify: s.notify,
			Session: s.Run.Context.Session,
		}
		for _, column := range s.columns {
			options.Columns = append(options.Columns, s.position(column))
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
		simple, isSimple := plan.SimpleTermOf(s.node, term)
		if !isSimple || s.position(simple.Column) > math.MaxInt16 {
			continue
		}
		if predicate, err := PredicateOf(s.Eval, simple, catalog.ColumnID(s.position(simple.Column))); err == nil {
			predicates = append(predicates, predicate)
		}
	}
	return predicates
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
