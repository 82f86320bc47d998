package executor

import (
	"cmp"
	"slices"
	"sync/atomic"

	"qserver/internal/eval"
	"qserver/internal/executor/spill"
	"qserver/internal/function"
	"qserver/internal/plan"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
)

// A join whose build side does not fit writes both sides to partitions, by the
// hash of their keys, and joins each pair of partitions as it would have the whole.
// One that is still too large is partitioned again or, where that does not
// help, joined in slices (see join_slices.go).

// overflowPolicy says what a join does with a build side that does not fit.
type overflowPolicy uint8

const (
	spillOverflow overflowPolicy = iota
	// refuseOverflow fails with 53200.
	refuseOverflow
	// admitOverflow is for rows that were cut to size.
	admitOverflow
)

// buildCollector holds one worker's build rows.
type buildCollector struct {
	join *hashJoin
	list *rowList
	keys *columnChoice
	// partitioner is nil until the rows are spilled.
	partitioner *spill.Partitioner
}

// collectBuild returns the build side as one flat batch, or else sets spilledBuild.
func (j *hashJoin) collectBuild() (*vector.Batch, error) {
	var overflowed atomic.Bool
	collectors := newPerWorker(j.builder, func() *buildCollector {
		return &buildCollector{join: j, list: j.newRowList(hashtable.IndexSize(1)), keys: choose(j.buildKeys[:j.partitionKeys()])}
	})
	err := j.drain(j.buildInput, func(w *worker, position int, batch *vector.Batch) error {
		c := collectors.get(w)
		if c.partitioner != nil {
			return c.partition(batch)
		}
		c.list.add(position, batch)
		switch {
		case j.onOverflow == refuseOverflow:
			return c.list.reserve()
		case c.list.fits() && !overflowed.Load(), j.onOverflow == admitOverflow:
			return nil
		}
		overflowed.Store(true)
		return c.spill()
	})
	var (
		lists        []*rowList
		partitioners []*spill.Partitioner
	)
	for _, c := range collectors.made() {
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
	return concat(j.buildTypes, lists, &j.memory, j.forEach)
}

func (c *buildCollector) spill() error {
	r := c.join.run
	c.partitioner = c.join.buildFile.NewPartitioner(0, r.BatchRows, &r.account)
	defer c.list.clear()
	var picker vector.Picker
	for _, chunk := range c.list.chunks {
		for rest := (rowRange{end: chunk.Rows}); rest.start < rest.end; {
			start, end := rest.take(r.BatchRows)
			if err := c.partition(picker.Slice(chunk.Batch, start, end)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *buildCollector) partition(batch *vector.Batch) error {
	return c.partitioner.Add(batch, c.keys.of(batch).Columns, vector.AllRows(batch.Rows))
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
func (j *hashJoin) joinSpilled() source {
	s := &spilledJoin{pattern: j.withoutInputs(), file: j.probeFile}
	probeRows, ordered := j.probeRows, leftOrderShows(j.node)
	if ordered {
		s.pattern.carry(&plan.Column{DataType: types.Int8})
	}
	rows := deferred(func() (source, error) {
		probe, err := s.partition(probeRows, 0, ordered, s.probeKeys)
		if err != nil {
			return nil, err
		}
		return s.joinPartitions(j.spilledBuild, probe, 1), nil
	})
	if !ordered {
		return rows
	}
	columns := eval.TypesOf(s.pattern.outputColumns())
	return j.newSorter(rows, columns, sortKeys{[]int{0}, []function.Direction{{}}}, positionsFrom(1, len(columns)))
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
	switch origin.(type) {
	case *plan.Scan, *plan.FileScan, *plan.Aggregate, *plan.SetOp, *plan.Join:
		return false
	}
	return true
}

// withoutInputs returns a join that does what j does, to rows that were cut to size.
func (j *hashJoin) withoutInputs() *hashJoin {
	return &hashJoin{builder: j.builder, joinSpec: j.joinSpec, onOverflow: admitOverflow, memory: j.run.account.Reserve()}
}

// carry adds a last column to the probe rows, and makes it the first of the output.
func (j *hashJoin) carry(column *plan.Column) {
	j.probeColumns, j.probe.output = append(slices.Clip(j.probeColumns), column), slices.Concat([]*plan.Column{column}, j.probe.output)
}

// over returns a copy of j that has inputs.
func (j *hashJoin) over(build, probe source) source {
	part := j.withoutInputs()
	part.buildInput = build
	part.setProbeInput(probe)
	return part
}

func (s *spilledJoin) probeKeys() operator {
	j := s.pattern
	return j.newProjector(j.probe.keys[:j.partitionKeys()], j.probeColumns)
}

func (s *spilledJoin) buildKeys() operator {
	keys := choose(s.pattern.buildKeys[:s.pattern.partitionKeys()])
	return &transformer{transform: func(in *vector.Batch) (*vector.Batch, error) { return keys.of(in), nil }}
}

// partition writes the rows of a source to partitions. If numbered, they get their ordinals as a last column.
func (s *spilledJoin) partition(input source, level int, numbered bool, newKeys func() operator) (*spill.Partitions, error) {
	type writer struct {
		*spill.Partitioner
		keys     operator
		picker   vector.Picker
		count    int
		ordinals *vector.Vector
		out      vector.Batch
	}
	b := s.pattern.builder
	writers := newPerWorker(b, func() *writer {
		return &writer{Partitioner: s.file.NewPartitioner(level, b.run.BatchRows, &b.run.account), keys: newKeys(), ordinals: vector.New(types.Int8)}
	})
	err := b.drain(input, func(worker *worker, position int, batch *vector.Batch) error {
		w := writers.get(worker)
		if numbered {
			w.ordinals.Reset(0)
			numberFrom(ordinal(position, w.count), batch.Rows, w.ordinals)
			batch, w.count = beside(&w.out, batch, w.ordinals), w.count+batch.Rows
		}
		err := w.keys.push(batch)
		for start := 0; start < batch.Rows && err == nil; {
			var keys *vector.Batch
			if keys, err = w.keys.next(); err != nil {
				return err
			}
			rows := w.picker.Slice(batch, start, start+keys.Rows)
			start += keys.Rows
			err = cmp.Or(w.Add(rows, keys.Columns, vector.AllRows(keys.Rows)), b.run.check())
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var partitioners []*spill.Partitioner
	for _, w := range writers.made() {
		partitioners = append(partitioners, w.Partitioner)
		if keys, ok := w.keys.(releaser); ok {
			keys.release()
		}
	}
	return spill.Finish(partitioners...)
}

// joinPartitions joins each pair of partitions in turn, whose rows have been partitioned level times.
func (s *spilledJoin) joinPartitions(build, probe *spill.Partitions, level int) source {
	j, total := s.pattern, rowsIn(slices.Concat(build[:]...))
	all := new(sequence)
	for part := range spill.Parts {
		build, probe := build[part], probe[part]
		buildShows := len(build) > 0 && (j.padBuild || j.decideBuild)
		probeShows := len(probe) > 0 && (len(build) > 0 || !j.dropsUnmatchedProbes())
		if !buildShows && !probeShows {
			continue
		}
		all.parts = append(all.parts, deferred(func() (source, error) {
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

func (s *spilledJoin) partitionAgain(build, probe []*spill.Block, level int) (source, error) {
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
	room := s.pattern.run.account.Share()
	for i, block := range build {
		if room -= block.Bytes + hashtable.IndexSize(block.Rows); room < 0 && i > 0 {
			return i
		}
	}
	return len(build)
}

// deferredSource is a source that is not made until it is first read.
type deferredSource struct {
	source
	create func() (source, error)
}

func deferred(create func() (source, error)) source { return &deferredSource{create: create} }

func (d *deferredSource) advance() (_ int, err error) {
	if d.source == nil {
		if d.source, err = d.create(); err != nil {
			return 0, err
		}
	}
	return d.source.advance()
}

func (d *deferredSource) rewind() {
	if d.source != nil {
		d.source.rewind()
		d.source = nil
	}
}

// blockSource is the rows of some blocks, in one wave.
type blockSource struct {
	blocks  []*spill.Block
	started bool
	readers perWorker[blockReader]
}

func (b *builder) blocks(blocks []*spill.Block) *blockSource {
	return &blockSource{blocks: blocks, readers: newPerWorker(b, func() *blockReader { return new(blockReader) })}
}

func (s *blockSource) advance() (int, error) {
	if s.started {
		return 0, nil
	}
	s.started = true
	return (len(s.blocks) + chunksPerMorsel - 1) / chunksPerMorsel, nil
}

func (s *blockSource) open(w *worker, morsel int) reader {
	r := s.readers.get(w)
	r.blocks = s.blocks[morsel*chunksPerMorsel : min((morsel+1)*chunksPerMorsel, len(s.blocks))]
	return r
}

func (s *blockSource) rewind() { s.started = false }
