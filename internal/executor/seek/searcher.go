package seek

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// searcher is one worker's access to the table. It searches one stored table at a time.
type searcher struct {
	*search
	projection *eval.Projection
	residual   *pairTest
	memory     memory.Reservation

	// outer is the batch of outer rows, and probeValues has the search's values for each.
	outer, probeValues *vector.Batch

	seekers map[seekerKey]*seeker
	// current is searching for the probes in asked.
	current *seeker
	asked   []int32
	picker  vector.Picker
	// probes has the vectors of typed, which are the values under the types of the index's columns.
	probes storage.Probes
	typed  *vector.Batch

	owners []int32
	// tableAt is the position among the columns of the stored table's ID, or -1.
	tableAt  int
	tableIDs *vector.Vector
	out      vector.Batch
}

type seekerKey struct {
	table types.OID
	limit int64
}

type seeker struct {
	*storage.Seeker
	table types.OID
	// keys are the columns of that table that the probes' keys equal.
	keys  []catalog.ColumnID
	tally *pipeline.BlockTally
}

// mostSeekers bounds the buffers that a worker keeps for the partitions that it has been to.
const mostSeekers = 128

func (s *search) newSearcher() *searcher {
	r := &searcher{
		search: s, projection: s.Eval.NewProjection(s.values, s.outerColumns), residual: s.newPairTest(s.rest),
		memory: s.Run.Account.Reserve(), seekers: map[seekerKey]*seeker{}, typed: &vector.Batch{},
		probes: storage.Probes{NullsMatch: s.node.MatchesNulls()}, tableAt: -1, tableIDs: vector.New(types.Oid),
	}
	inner, keys := s.node.Inner, len(s.node.Keys)
	for i := range s.values {
		values := vector.New(inner.Table.ColumnByID(inner.Path.Columns[min(i, keys)]).Type)
		if r.typed.Columns = append(r.typed.Columns, values); i < keys {
			r.probes.Equal = append(r.probes.Equal, values)
		} else {
			r.probes.Bounds = append(r.probes.Bounds, storage.Bound{Op: s.bounds[i-keys].Op, Values: values})
		}
	}
	// Storage passes over the segments that lie outside a probe's bounds, which for a time is nearly all of them.
	if last := keys - 1; last > 0 && len(s.bounds) == 0 && s.indexed == 0 && !r.probes.NullsMatch {
		r.probes.Bounds = []storage.Bound{
			{Op: types.GreaterOrEqual, Values: r.probes.Equal[last]},
			{Op: types.LessOrEqual, Values: r.probes.Equal[last]},
		}
		r.probes.Equal = r.probes.Equal[:last]
	}
	for i, column := range s.columns {
		if _, isStored := inner.StoredColumn(column); !isStored {
			r.tableAt = i
		}
	}
	return r
}

func (s *searcher) newRows() *vector.Batch { return pipeline.NewBatch(s.columns) }

func (s *searcher) setOuter(rows *vector.Batch) (err error) {
	if s.probeValues, err = s.projection.Eval(rows); err == nil {
		s.outer = rows
		s.probeValues.Flatten()
	}
	return err
}

// open begins to search a stored table for some of the outer rows, and for at most limit rows each, unless that is 0.
func (s *searcher) open(leaf *partitionTree, probes []int32, limit int64) {
	key := seekerKey{leaf.table.ID, limit}
	if s.current = s.seekers[key]; s.current == nil {
		if len(s.seekers) == mostSeekers {
			clear(s.seekers)
		}
		s.current = s.newSeeker(leaf.table, limit)
		s.seekers[key] = s.current
	}
	s.typed.Slice(s.picker.Select(s.probeValues, probes).Flatten(), 0, len(probes))
	s.asked, s.probes.Rows = probes, len(probes)
	if s.current.Start(s.probes); len(s.current.keys) > 0 {
		s.Run.Storage.NoteLookup(leaf.table, s.current.keys, s.typed.Columns[:len(s.current.keys)], s.probes.NullsMatch)
	}
}

func (s *searcher) newSeeker(leaf *catalog.Relation, limit int64) *seeker {
	inner := s.node.Inner
	options := storage.ScanOptions{
		Predicates: slices.Clone(s.predicates), BatchRows: s.Run.BatchRows, Interrupt: s.Run.Check,
	}
	for i, predicate := range options.Predicates {
		options.Predicates[i].Column = inner.Table.Counterpart(predicate.Column, leaf)
	}
	for _, column := range s.columns {
		if id, isStored := inner.StoredColumn(column); isStored {
			options.Columns = append(options.Columns, inner.Table.Counterpart(id, leaf))
		}
	}
	order := storage.IndexOrder{
		Key: inner.Table.Counterparts(inner.Path.Columns, leaf), Series: len(s.probes.Equal),
		Descending: s.direction.Descending, NullsFirst: s.direction.NullsFirst, Limit: limit,
	}
	s.Run.StorageMu.Lock()
	defer s.Run.StorageMu.Unlock()
	// A serializable transaction has read the rows with the probes' keys, or without keys all that pass the predicates.
	view := s.Run.Storage.TableFor(leaf)
	if order.Series == 0 {
		view = s.Run.Storage.TableWhere(leaf, options.Predicates)
	}
	return &seeker{
		Seeker: view.NewSeeker(options, order), table: leaf.ID, keys: order.Key[:len(s.node.Keys)],
		tally: s.Run.NewBlockTally(inner),
	}
}

// read returns the next rows that storage finds, which have yet to pass the residual.
func (s *searcher) read() (matches, error) {
	if err := s.Run.Check(); err != nil {
		return matches{}, err
	}
	rows, probes, err := s.current.Next()
	if s.current.tally != nil {
		blocks := s.current.Blocks()
		s.current.tally.Update(blocks.Read, blocks.Skipped)
	}
	if rows == nil || err != nil {
		return matches{}, err
	}
	s.Run.Storage.CountRead(rows.Rows, true)
	if s.tableAt >= 0 {
		s.tableIDs.SetConstant(types.IntValue(int64(s.current.table)), rows.Rows)
		s.out.Rows = rows.Rows
		s.out.Columns = slices.Insert(append(s.out.Columns[:0], rows.Columns...), s.tableAt, s.tableIDs)
		rows = &s.out
	}
	return matches{rows, vector.Gather(&s.owners, s.asked, probes)}, nil
}

func (s *searcher) release() {
	s.projection.Release()
	s.residual.release()
	s.memory.Release()
}
