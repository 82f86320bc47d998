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
	"qserver/internal/executor/pipeline"
	"qserver/internal/plan"
	"qserver/internal/plan/prune"
	"qserver/internal/storage"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// tableScan reads a stored table, or the partitions of one. Its morsels are storage's, all in one wave.
type tableScan struct {
	*pipeline.Scope
	node    *plan.Scan
	columns []*plan.Column
	terms   []storedTerm
	filters []pipeline.ColumnFilter
	leading *pipeline.LeadingRows
	tally   *pipeline.Tally

	// condition is all that is asked of the rows, by which partitions are left out.
	condition plan.Expr

	started    bool
	predicates []filter.Predicate
	leaves     []leafScan
	readers    pipeline.PerWorker[leafReader]
}

// leafScan is the scan of one stored table, whose morsels are numbered up to end.
type leafScan struct {
	*storage.Scan
	table types.OID
	end   int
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
	s := &tableScan{
		Scope: scope, node: n, columns: pipeline.ColumnsRead(n, wanted.Columns, rest...), terms: stored,
		filters: wanted.Filters,
	}
	if wanted.Leading != nil && wanted.Leading.Scan == n {
		s.leading = wanted.Leading
	}
	if wanted.Tally != nil && wanted.Tally.Scan == n && len(rest)+len(wanted.Filters) == 0 {
		s.tally = wanted.Tally
	}
	s.readers = pipeline.NewPerWorker(scope, func() *leafReader {
		return &leafReader{tableAt: slices.IndexFunc(s.columns, s.isTableColumn)}
	})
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
	leaves := []*catalog.Relation{s.node.Table}
	if s.node.Table.Partitioning != nil {
		snapshot := s.Run.Storage
		pruner := prune.Pruner{Catalog: snapshot.Catalog(), Scan: s.node, Value: s.Eval.Value}
		leaves = pruner.Leaves(s.condition)
		snapshot.NoteRead(s.node.Table)
	}
	s.Run.StorageMu.Lock()
	defer s.Run.StorageMu.Unlock()
	if s.tally != nil {
		if morsels, ok, err := s.startTally(leaves); ok || err != nil {
			return morsels, err
		}
	}
	for _, leaf := range leaves {
		options := s.optionsFor(leaf)
		view := s.Run.Storage.TableWhere(leaf, options.Predicates)
		if s.leading != nil && len(options.Predicates) == 0 {
			options.Predicates = leadingPredicates(s.leading, view, leaf)
		}
		morsels = s.addLeaf(view.Scan(options), leaf, morsels)
	}
	return morsels, nil
}

func (s *tableScan) storedID(column *plan.Column) catalog.ColumnID {
	return s.node.Stored[slices.Index(s.node.Output, column)]
}

func (s *tableScan) isTableColumn(column *plan.Column) bool {
	return s.storedID(column) == catalog.TableColumn
}

func (s *tableScan) optionsFor(leaf *catalog.Relation) storage.ScanOptions {
	options := storage.ScanOptions{BatchRows: s.Run.BatchRows}
	for _, column := range s.columns {
		if !s.isTableColumn(column) {
			options.Columns = append(options.Columns, s.node.Table.Counterpart(s.storedID(column), leaf))
		}
	}
	options.Predicates = slices.Clone(s.predicates)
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
	i, _ := slices.BinarySearchFunc(s.leaves, morsel, func(leaf leafScan, morsel int) int {
		return leaf.end - 1 - morsel
	})
	r, leaf := s.readers.Get(w), s.leaves[i]
	if r.table != leaf.table {
		r.stored, r.table = leaf.NewReader(), leaf.table
	}
	r.stored.Start(morsel - (leaf.end - leaf.Morsels()))
	return r
}

// leafReader reads one stored table at a time, and adds its ID as column tableAt, unless that is -1.
type leafReader struct {
	stored   *storage.Reader
	table    types.OID
	tableAt  int
	tableIDs *vector.Vector
	out      vector.Batch
}

func (r *leafReader) Next() (*vector.Batch, error) {
	batch, err := r.stored.Next()
	if batch == nil || r.tableAt < 0 {
		return batch, err
	}
	if r.tableIDs == nil {
		r.tableIDs = vector.New(types.Oid)
	}
	r.tableIDs.SetConstant(types.IntValue(int64(r.table)), batch.Rows)
	r.out.Rows = batch.Rows
	r.out.Columns = slices.Insert(append(r.out.Columns[:0], batch.Columns...), r.tableAt, r.tableIDs)
	return &r.out, nil
}

func (s *tableScan) Rewind() {
	s.started, s.leaves = false, nil
	s.readers.Clear()
}

// addLeaf numbers the morsels of a scan, which may be nil, after some others. It returns how many there are in all.
func (s *tableScan) addLeaf(scan *storage.Scan, leaf *catalog.Relation, morsels int) int {
	if scan != nil && scan.Morsels() > 0 {
		morsels += scan.Morsels()
		s.leaves = append(s.leaves, leafScan{scan, leaf.ID, morsels})
	}
	return morsels
}
