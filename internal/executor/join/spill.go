package join

import (
	"cmp"
	"slices"
	"sync/atomic"

	"qserver/internal/eval"
	"qserver/internal/executor/pipeline"
	"qserver/internal/executor/sort"
	"qserver/internal/executor/spill"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// A join whose build side does not fit writes both sides to partitions, by the
// hash of their keys, and joins each pair of partitions as it would have the whole.
// One that is still too large is partitioned again or, where that does not
// help, joined in slices (see slices.go).

// overflowPolicy says what a join does with a build side that does not fit.
type overflowPolicy uint8

const (
	spillOverflow overflowPolicy = iota
	// refuseOverflow fails as out of memory (53200).
	refuseOverflow
	// holdOverflow keeps the rows in memory even past the limit. It is for a partition that was sized to fit.
	holdOverflow
)

// buildCollector holds one worker's build rows.
type buildCollector struct {
	join *hashJoin
	list *pipeline.RowList
	keys *pipeline.ColumnChoice
	// partitioner is nil until the rows are spilled.
	partitioner *spill.Partitioner
}

// collectBuild returns the build side as one flat batch, or else sets spilledBuild.
func (j *hashJoin) collectBuild() (*vector.Batch, error) {
	var overflowed atomic.Bool
	collectors := pipeline.NewPerWorker(j.Scope, func() *buildCollector {
		return &buildCollector{
			join: j, list: j.NewRowList(hashtable.IndexSize(1)), keys: pipeline.Choose(j.buildKeys[:j.partitionKeys()]),
		}
	})
	err := j.Drain(j.buildInput, func(w *pipeline.Worker, position int, batch *vector.Batch) error {
		c := collectors.Get(w)
		if c.partitioner != nil {
			return c.partition(batch)
		}
		c.list.Add(position, batch)
		switch {
		case j.onOverflow == refuseOverflow:
			return c.list.Reserve()
		case c.list.Fits() && !overflowed.Load(), j.onOverflow == holdOverflow:
			return nil
		}
		overflowed.Store(true)
		return c.spill()
	})
	var (
		lists        []*pipeline.RowList
		partitioners []*spill.Partitioner
	)
	for _, c := range collectors.Made() {
		if err == nil && overflowed.Load() && c.partitioner == nil {
			err = c.spill()
		}
		lists, partitioners = append(lists, c.list), append(partitioners, c.partitioner)
	}
	switch {
	case err != nil:
		return nil, err
	case overflowed.Load():
		j.spilledBuild, err = spill.Finish(partitioners...)
		return nil, err
	}
	return pipeline.Concat(j.buildTypes, lists, &j.memory, j.ForEach)
}

func (c *buildCollector) spill() error {
	r := c.join.Run
	c.partitioner = c.join.buildFile.NewPartitioner(0, r.BatchRows, &r.Account)
	defer c.list.Clear()
	var picker vector.Picker
	for _, chunk := range c.list.Chunks {
		for rest := (pipeline.RowRange{End: chunk.Rows}); rest.Start < rest.End; {
			start, end := rest.Take(r.BatchRows)
			if err := c.partition(picker.Slice(chunk.Batch, start, end)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *buildCollector) partition(batch *vector.Batch) error {
	return c.partitioner.Add(batch, c.keys.Of(batch).Columns, vector.AllRows(batch.Rows))
}

// partitionKeys returns how many of the first keys are equal in any two rows that bear on each other.
// A NULL in a key of the Test bears on rows with any other value.
func (j *hashJoin) partitionKeys() int {
	if j.unknown != nil {
		return j.unknown.conditionKeys
	}
	return len(j.ops)
}

// spilledJoin is one run of a join whose build side is on disk.
type spilledJoin struct {
	// pattern is the join of any two partitions, but for its inputs.
	pattern *hashJoin
	file    *spill.File
}

// joinSpilled returns the rows of the join. Where their order may be read, each
// probe row carries its ordinal through the partitions, and is sorted back into place.
func (j *hashJoin) joinSpilled() pipeline.Source {
	s := &spilledJoin{pattern: j.withoutInputs(), file: j.probeFile}
	probeRows, ordered := j.probeRows, leftOrderShows(j.node)
	if ordered {
		s.pattern.carry(&plan.Column{DataType: types.Int8})
	}
	rows := deferred(func() (pipeline.Source, error) {
		probe, err := s.partition(probeRows, 0, ordered, s.probeKeys)
		if err != nil {
			return nil, err
		}
		return s.joinPartitions(j.spilledBuild, probe, 1), nil
	})
	if !ordered {
		return rows
	}
	return sort.ByOrdinal(j.Scope, rows, eval.TypesOf(s.pattern.outputColumns()))
}

// leftOrderShows reports whether a join must put out its rows in the order of
// its left side. It need not where the rules were free to turn it round.
func leftOrderShows(n *plan.Join) bool {
	origin := plan.KeepsOrder(n)
	if origin == nil || n.KeepOrder {
		return origin != nil
	}
	for plan.KeepsOrder(origin) != nil {
		origin = plan.KeepsOrder(origin)
	}
	switch origin := origin.(type) {
	case *plan.Scan:
		return origin.IsOrdered()
	case *plan.SourceScan, *plan.Aggregate, *plan.SetOp, *plan.Join:
		return false
	}
	return true
}

// withoutInputs returns a join that does what j does, to rows that were cut to size.
func (j *hashJoin) withoutInputs() *hashJoin {
	return &hashJoin{Scope: j.Scope, joinSpec: j.joinSpec, onOverflow: holdOverflow, memory: j.Run.Account.Reserve()}
}

// carry adds a last column to the probe rows, and makes it the first of the output.
func (j *hashJoin) carry(column *plan.Column) {
	j.probeColumns = append(slices.Clip(j.probeColumns), column)
	j.probe.output = slices.Concat([]*plan.Column{column}, j.probe.output)
}

// over returns a copy of j that has inputs.
func (j *hashJoin) over(build, probe pipeline.Source) pipeline.Source {
	part := j.withoutInputs()
	part.buildInput = build
	part.setProbeInput(probe)
	return part
}

func (s *spilledJoin) probeKeys() pipeline.Operator {
	j := s.pattern
	return j.NewProjector(j.probe.keys[:j.partitionKeys()], j.probeColumns)
}

func (s *spilledJoin) buildKeys() pipeline.Operator {
	keys := pipeline.Choose(s.pattern.buildKeys[:s.pattern.partitionKeys()])
	return pipeline.Transform(func(in *vector.Batch) (*vector.Batch, error) { return keys.Of(in), nil }).AsOperator()
}

// partition writes the rows of a source to partitions. If numbered, they get their ordinals as a last column.
func (s *spilledJoin) partition(
	input pipeline.Source, level int, numbered bool, newKeys func() pipeline.Operator,
) (*spill.Partitions, error) {
	type writer struct {
		*spill.Partitioner
		keys     pipeline.Operator
		picker   vector.Picker
		count    int
		ordinals *vector.Vector
		out      vector.Batch
	}
	scope := s.pattern.Scope
	writers := pipeline.NewPerWorker(scope, func() *writer {
		return &writer{
			Partitioner: s.file.NewPartitioner(level, scope.Run.BatchRows, &scope.Run.Account), keys: newKeys(),
			ordinals: vector.New(types.Int8),
		}
	})
	err := scope.Drain(input, func(worker *pipeline.Worker, position int, batch *vector.Batch) error {
		w := writers.Get(worker)
		if numbered {
			w.ordinals.Reset(0)
			pipeline.NumberFrom(pipeline.Ordinal(position, w.count), batch.Rows, w.ordinals)
			batch, w.count = pipeline.Beside(&w.out, batch, w.ordinals), w.count+batch.Rows
		}
		err := w.keys.Push(batch)
		for start := 0; start < batch.Rows && err == nil; {
			var keys *vector.Batch
			if keys, err = w.keys.Next(); err != nil {
				return err
			}
			rows := w.picker.Slice(batch, start, start+keys.Rows)
			start += keys.Rows
			err = cmp.Or(w.Add(rows, keys.Columns, vector.AllRows(keys.Rows)), scope.Run.Check())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var partitioners []*spill.Partitioner
	for _, w := range writers.Made() {
		partitioners = append(partitioners, w.Partitioner)
		if keys, ok := w.keys.(pipeline.Releaser); ok {
			keys.Release()
		}
	}
	return spill.Finish(partitioners...)
}

// joinPartitions joins each pair of partitions in turn, whose rows have been partitioned level times.
func (s *spilledJoin) joinPartitions(build, probe *spill.Partitions, level int) pipeline.Source {
	j, total := s.pattern, rowsIn(slices.Concat(build[:]...))
	all := new(pipeline.Sequence)
	for part := range spill.Parts {
		build, probe := build[part], probe[part]
		buildShows := len(build) > 0 && (j.padBuild || j.decideBuild)
		probeShows := len(probe) > 0 && (len(build) > 0 || !j.dropsUnmatchedProbes())
		if !buildShows && !probeShows {
			continue
		}
		all.Parts = append(all.Parts, deferred(func() (pipeline.Source, error) {
			switch {
			case s.fitting(build) == len(build):
				return j.over(j.blocks(build), j.blocks(probe)), nil
			case rowsIn(build) > total/4*3:
				// Most rows have one key, or there are no keys.
				return s.joinInSlices(build, probe), nil
			}
			return s.partitionAgain(build, probe, level)
		}))
	}
	return all
}

func (s *spilledJoin) partitionAgain(build, probe []*spill.Block, level int) (pipeline.Source, error) {
	builds, err := s.partition(s.pattern.blocks(build), level, false, s.buildKeys)
	if err != nil {
		return nil, err
	}
	probes, err := s.partition(s.pattern.blocks(probe), level, false, s.probeKeys)
	if err != nil {
		return nil, err
	}
	return s.joinPartitions(builds, probes, level+1), nil
}

// fitting returns how many of the first blocks of build rows fit in memory. The first always does.
func (s *spilledJoin) fitting(build []*spill.Block) int {
	room := s.pattern.Run.Account.Share()
	for i, block := range build {
		if room -= block.Bytes + hashtable.IndexSize(block.Rows); room < 0 && i > 0 {
			return i
		}
	}
	return len(build)
}

// deferredSource is a source that is not made until it is first read.
type deferredSource struct {
	pipeline.Source
	create func() (pipeline.Source, error)
}

func deferred(create func() (pipeline.Source, error)) pipeline.Source {
	return &deferredSource{create: create}
}

func (d *deferredSource) Advance() (_ int, err error) {
	if d.Source == nil {
		if d.Source, err = d.create(); err != nil {
			return 0, err
		}
	}
	return d.Source.Advance()
}

func (d *deferredSource) Rewind() {
	if d.Source != nil {
		d.Source.Rewind()
		d.Source = nil
	}
}

// blockSource is the rows of some blocks, in one wave.
type blockSource struct {
	blocks  []*spill.Block
	started bool
	readers pipeline.PerWorker[pipeline.BlockReader]
}

func (j *hashJoin) blocks(blocks []*spill.Block) *blockSource {
	return &blockSource{blocks: blocks, readers: pipeline.NewPerWorker(j.Scope, func() *pipeline.BlockReader {
		return new(pipeline.BlockReader)
	})}
}

func (s *blockSource) Advance() (int, error) {
	if s.started {
		return 0, nil
	}
	s.started = true
	return (len(s.blocks) + pipeline.ChunksPerMorsel - 1) / pipeline.ChunksPerMorsel, nil
}

func (s *blockSource) Open(w *pipeline.Worker, morsel int) pipeline.Reader {
	r := s.readers.Get(w)
	r.Blocks = s.blocks[morsel*pipeline.ChunksPerMorsel : min((morsel+1)*pipeline.ChunksPerMorsel, len(s.blocks))]
	return r
}

func (s *blockSource) Rewind() { s.started = false }

// rowsIn returns how many rows some blocks have.
func rowsIn(blocks []*spill.Block) (rows int) {
	for _, block := range blocks {
		rows += block.Rows
	}
	return rows
}
