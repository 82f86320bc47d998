package scan

import (
	"slices"
	"sync"

	"qserver/internal/executor/pipeline"
	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/types"
)

// fileScan reads files. Its waves and morsels are those of their format.
type fileScan struct {
	*pipeline.Scope
	node    *plan.FileScan
	columns []*plan.Column
	terms   []plan.Expr

	scan    fileformat.Scan
	readers pipeline.PerWorker[fileReader]
	// notified has the messages of the notices sent, since a scan that is rewound gives them again.
	notified sync.Map
}

type fileReader struct{ fileformat.Reader }

// Files returns the rows of some files for which all terms are true.
func Files(scope *pipeline.Scope, n *plan.FileScan, terms []plan.Expr, wanted pipeline.Demand) pipeline.Source {
	s := &fileScan{Scope: scope, node: n, columns: pipeline.ColumnsRead(n, wanted.Columns, terms...), terms: terms}
	s.readers = pipeline.NewPerWorker(scope, func() *fileReader { return &fileReader{s.scan.NewReader()} })
	return scope.Where(s, s.columns, terms, wanted.Columns)
}

func (s *fileScan) position(column *plan.Column) int {
	return s.node.Positions[slices.Index(s.node.Output, column)]
}

func (s *fileScan) Advance() (morsels int, _ error) {
	if s.scan == nil {
		options := fileformat.ScanOptions{
			Conditions: s.conditions(), Workers: s.Workers, BatchRows: s.Run.BatchRows, Notify: s.notify,
		}
		for _, column := range s.columns {
			options.Columns = append(options.Columns, s.position(column))
		}
		s.scan = s.node.Table.Scan(s.Run.Context.Ctx, options)
		s.Run.Track(s)
	}
	return s.scan.Advance()
}

func (s *fileScan) notify(notice *pgerr.Error) {
	_, isRepeated := s.notified.LoadOrStore(notice.Message, nil)
	if !isRepeated {
		s.Run.Context.Session.Notify(notice)
	}
}

var conditionKinds = map[plan.TermKind]fileformat.ConditionKind{
	plan.CompareTerm: fileformat.Compare, plan.InTerm: fileformat.Compare, plan.NullTerm: fileformat.IsNull,
	plan.NotNullTerm: fileformat.IsNotNull,
}

// conditions returns the terms by which a format may skip rows. An operand's error is left for the filter to raise.
func (s *fileScan) conditions() (conditions []fileformat.Condition) {
	for _, term := range s.terms {
		simple, isSimple := plan.SimpleTermOf(s.node, term)
		kind, isKnown := conditionKinds[simple.Kind]
		if !isSimple || !isKnown {
			continue
		}
		values, err := s.Eval.Values(simple.Operands)
		if err != nil {
			continue
		}
		condition := fileformat.Condition{Column: s.position(simple.Column), Kind: kind, Op: simple.Op}
		if simple.Kind == plan.InTerm {
			condition.Op = types.Equal
		}
		condition.Values = slices.DeleteFunc(values, func(v types.Value) bool { return v.Null })
		conditions = append(conditions, condition)
	}
	return conditions
}

func (s *fileScan) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.Start(morsel)
	return r
}

func (s *fileScan) Rewind() {
	if s.scan != nil {
		s.scan.Close()
		s.scan = nil
		s.Run.Untrack(s)
	}
	s.readers.Clear()
}
