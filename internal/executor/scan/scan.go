// Package scan has the sources at the leaves of a plan: stored tables, their partitions, and files.
//
// A scan hands as much of its filter as it can to storage or to the file's reader, so that blocks are skipped and rows
// are dropped before they are widened. A table's scan also takes the hints of its pipeline.Demand: the keys of the
// joins above it, the bound of a top-N sort, and an aggregate that statistics can answer. Lookup fetches one row by its
// key, with no pipeline at all.
package scan

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/plan/prune"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
)

// tableScan reads a stored table, or the partitions of one. Its morsels are storage's, all in one wave.
// But a path that orders several partitions, or may run out of patience, is read as one morsel.
type tableScan struct {
	*pipeline.Scope
	node *plan.Scan
	// columns are those put out, and stored their IDs.
	columns []*plan.Column
	stored  []catalog.ColumnID
	// terms are those that storage applies, and isExact says that the filter has no others.
	terms   []storedTerm
	isExact bool
	spans   spanTerms
	// condition is all that is asked of the rows, by which partitions are left out.
	condition plan.Expr

	filters   []pipeline.ColumnFilter
	leading   *pipeline.LeadingRows
	firstRows *int
	takesJobs bool
	tally     *pipeline.Tally

	started    bool
	predicates []filter.Predicate
	// pass has the predicates of spans for the leaves that are being opened.
	pass []filter.Predicate
	// ends has the number of morsels up to the end of each leaf.
	leaves  []leafScan
	ends    []int
	readers pipeline.PerWorker[leafReader]
	// whole is set in their place where there is one morsel. memory is for the rows that a merge holds.
	whole  pipeline.Reader
	memory memory.Reservation
}

// Table returns the rows of a table for which all terms are true.
func Table(scope *pipeline.Scope, n *plan.Scan, terms []plan.Expr, wanted pipeline.Demand) pipeline.Source {
	var (
		stored []storedTerm
		rest   []plan.Expr
	)
	for _, term := range terms {
		if simple, column, ok := n.StoredTerm(term); ok {
			stored = append(stored, storedTerm{simple, column})
		} else {
			rest = append(rest, term)
		}
	}
	rows, scan := filteredScan(scope, n, stored, rest, wanted)
	scan.condition = plan.AllOf(terms...)
	if len(stored) == 0 {
		return rows
	}
	// An operand's error counts only if a row gets as far as its term, which the plain filter finds out.
	return &pipeline.Either{Usual: rows, UseUsual: scan.computeOperands, NewOther: func() pipeline.Source {
		plain, _ := filteredScan(scope, n, nil, terms, wanted)
		return plain
	}}
}

func filteredScan(
	scope *pipeline.Scope, n *plan.Scan, stored []storedTerm, rest []plan.Expr, wanted pipeline.Demand,
) (pipeline.Source, *tableScan) {
	// Storage cannot keep a set's words and NULL in one pass, so a scan in order leaves those terms in its filter too.
	spans, others := spanTermsOf(n, rest)
	if !n.IsOrdered() {
		rest = others
	}
	s := &tableScan{
		Scope: scope, node: n, columns: pipeline.ColumnsRead(n, wanted.Columns, rest...), terms: stored,
		isExact: len(rest) == 0, firstRows: wanted.FirstRows, takesJobs: wanted.TakesJobs,
		memory: scope.Run.Account.Reserve(), spans: spans,
	}
	for _, column := range s.columns {
		s.stored = append(s.stored, n.Stored[slices.Index(n.Output, column)])
	}
	// Storage would count a series' rows after the filters of joins, and so search on past those that they drop.
	if !n.IsOrdered() || n.Path.Order.Limit == 0 {
		s.filters = wanted.Filters
	}
	if wanted.Leading != nil && wanted.Leading.Scan == n && !n.IsOrdered() {
		s.leading = wanted.Leading
	}
	if wanted.Tally != nil && wanted.Tally.Scan == n && len(rest)+len(spans.tests)+len(wanted.Filters) == 0 {
		s.tally = wanted.Tally
	}
	s.readers = pipeline.NewPerWorker(scope, func() *leafReader { return s.newLeafReader(s.stored) })
	return scope.Where(s, s.columns, rest, wanted.Columns), s
}

// computeOperands readies the terms for a run, and reports whether it could.
func (s *tableScan) computeOperands() bool {
	s.predicates = s.predicates[:0]
	for _, term := range s.terms {
		predicate, err := PredicateOf(s.Eval, term.SimpleTerm, term.column)
		if err != nil {
			return false
		}
		s.predicates = append(s.predicates, predicate)
	}
	return true
}

func (s *tableScan) Advance() (morsels int, _ error) {
	if s.started {
		return 0, nil
	}
	s.started = true
	passes, err := s.passes()
	if err != nil || len(passes) == 0 {
		return 0, err
	}
	s.pass = passes[0]
	leaves := []*catalog.Relation{s.node.Table}
	pruner := prune.Pruner{Catalog: s.Run.Storage.Catalog(), Scan: s.node, Value: s.Eval.Value, Context: s.Run.Context}
	if s.node.Table.Partitioning != nil {
		leaves = pruner.Leaves(s.condition)
		s.Run.Storage.NoteRead(s.node.Table)
	}
	if s.node.IsOrdered() && (len(leaves) > 1 || s.node.Path.Order.Patience > 0) {
		s.whole = s.inTurn(pruner.Runs(leaves, s.condition))
		return 1, nil
	}
	if s.tally != nil {
		if morsels, ok, err := s.startTally(leaves); ok || err != nil {
			return morsels, err
		}
	}
	for _, table := range leaves {
		for _, s.pass = range passes {
			leaf, err := s.open(table, s.stored, s.Run.Check)
			if err != nil {
				return 0, err
			}
			morsels = s.addLeaf(leaf, morsels)
		}
	}
	return morsels, nil
}

// open prepares the scan of some columns of one stored table. An error from interrupt ends a long search.
func (s *tableScan) open(
	leaf *catalog.Relation, columns []catalog.ColumnID, interrupt func() error,
) (_ leafScan, err error) {
	view, options := s.viewFor(leaf, columns)
	scan := leafScan{table: leaf.ID}
	if options.Interrupt = interrupt; s.node.IsOrdered() {
		order := indexOrder(s.node, leaf, s.seriesLimit())
		if s.takesJobs {
			if order.From, err = s.Run.Storage.Frontier(leaf, options.Predicates, order, s.Run.Check); err != nil {
				return scan, err
			}
		}
		scan.ordered, err = view.IndexScan(options, order)
		return scan, err
	}
	if s.node.Path != nil {
		options.Index = s.node.Table.Counterparts(s.node.Path.Columns, leaf)
	}
	if s.leading != nil && len(options.Predicates) == 0 {
		options.Predicates = leadingPredicates(s.leading, view, leaf)
	}
	options.InsertionOrder = !s.node.AnyOrder
	scan.plain = view.Scan(options)
	return scan, nil
}

func (s *tableScan) viewFor(leaf *catalog.Relation, columns []catalog.ColumnID) (*storage.View, storage.ScanOptions) {
	s.Run.StorageMu.Lock()
	defer s.Run.StorageMu.Unlock()
	options := s.optionsFor(leaf, columns)
	return s.Run.Storage.TableWhere(leaf, options.Predicates), options
}

func (s *tableScan) optionsFor(leaf *catalog.Relation, columns []catalog.ColumnID) storage.ScanOptions {
	options := storage.ScanOptions{BatchRows: s.Run.BatchRows, Predicates: slices.Concat(s.predicates, s.pass)}
	for _, id := range columns {
		if id != catalog.TableColumn {
			options.Columns = append(options.Columns, s.node.Table.Counterpart(id, leaf))
		}
	}
	for _, f := range s.filters {
		if id, ok := s.node.StoredColumn(f.Column); ok {
			options.Predicates = append(options.Predicates, f.Keys.Predicates(id, s.Run.Storage.RowCount(leaf))...)
		}
	}
	for i, predicate := range options.Predicates {
		options.Predicates[i].Column = s.node.Table.Counterpart(predicate.Column, leaf)
	}
	return options
}

func (s *tableScan) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	if s.whole != nil {
		return s.whole
	}
	i, _ := slices.BinarySearch(s.ends, morsel+1)
	r := s.readers.Get(w)
	r.start(s.leaves[i], morsel-(s.ends[i]-s.leaves[i].morsels()))
	return r
}

func (s *tableScan) Rewind() {
	s.started, s.leaves, s.ends, s.whole = false, nil, nil, nil
	s.readers.Clear()
	s.memory.Release()
}

// addLeaf numbers the morsels of a scan after some others. It returns how many there are in all.
func (s *tableScan) addLeaf(leaf leafScan, morsels int) int {
	if leaf.morsels() > 0 {
		morsels += leaf.morsels()
		s.leaves, s.ends = append(s.leaves, leaf), append(s.ends, morsels)
	}
	return morsels
}
