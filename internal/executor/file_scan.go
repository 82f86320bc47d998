package executor

import (
	"slices"
	"sync"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/plan"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// fileScan reads files. Its waves and morsels are those of their format.
type fileScan struct {
	*builder
	node    *plan.FileScan
	columns []*plan.Column
	terms   []plan.Expr

	scan    fileformat.Scan
	readers perWorker[fileReader]
	// notified has the messages of the notices sent, since a scan that is rewound gives them again.
	notified sync.Map
}

type fileReader struct{ fileformat.Reader }

func (r *fileReader) next() (*vector.Batch, error) { return r.Next() }

// fileScan returns the rows of some files for which all terms are true.
func (b *builder) fileScan(n *plan.FileScan, terms []plan.Expr, wanted demand) source {
	s := &fileScan{builder: b, node: n, columns: columnsRead(n, wanted.columns, terms...), terms: terms}
	s.readers = newPerWorker(b, func() *fileReader { return &fileReader{s.scan.NewReader()} })
	if len(terms) == 0 {
		return b.narrow(s, s.columns, wanted.columns)
	}
	return b.where(s, s.columns, plan.AllOf(terms...), wanted.columns)
}

func (s *fileScan) position(column *plan.Column) int {
	return s.node.Positions[slices.Index(s.node.Output, column)]
}

func (s *fileScan) advance() (morsels int, _ error) {
	if s.scan == nil {
		options := fileformat.ScanOptions{
			Conditions: s.conditions(), Workers: s.workers, BatchRows: s.run.BatchRows, Notify: s.notify,
		}
		for _, column := range s.columns {
			options.Columns = append(options.Columns, s.position(column))
		}
		s.scan = s.node.Table.Scan(s.run.Context.Ctx, options)
		s.run.fileScans.Store(s, nil)
	}
	return s.scan.Advance()
}

func (s *fileScan) notify(notice *pgerr.Error) {
	_, isRepeated := s.notified.LoadOrStore(notice.Message, nil)
	if !isRepeated {
		s.run.Context.Session.Notify(notice)
	}
}

var conditionKinds = map[filter.Kind]fileformat.ConditionKind{
	filter.Compare: fileformat.Compare, filter.In: fileformat.Compare, filter.IsNull: fileformat.IsNull, filter.IsNotNull: fileformat.IsNotNull,
}

// conditions returns the terms by which a format may skip rows. An operand's error is left for the filter to raise.
func (s *fileScan) conditions() (conditions []fileformat.Condition) {
	for _, term := range s.terms {
		simple, isSimple := asSimpleTerm(s.node, term)
		kind, isKnown := conditionKinds[simple.predicate.Kind]
		if !isSimple || !isKnown {
			continue
		}
		values, err := s.eval.Values(simple.operands)
		if err != nil {
			continue
		}
		condition := fileformat.Condition{Column: s.position(simple.column), Kind: kind, Op: simple.predicate.Op}
		if simple.predicate.Kind == filter.In {
			condition.Op = types.Equal
		}
		condition.Values = slices.DeleteFunc(values, func(v types.Value) bool { return v.Null })
		conditions = append(conditions, condition)
	}
	return conditions
}

func (s *fileScan) open(w *worker, morsel int) reader {
	r := s.readers.get(w)
	r.Start(morsel)
	return r
}

func (s *fileScan) rewind() {
	if s.scan != nil {
		s.scan.Close()
		s.scan = nil
		s.run.fileScans.Delete(s)
	}
	clear(s.readers.values)
}

// openFileScans has as keys the scans that a statement must close if it ends early.
type openFileScans struct{ sync.Map }

func (o *openFileScans) close() {
	for scan := range o.Range {
		scan.(*fileScan).rewind()
	}
}
