package asof

import (
	"cmp"
	"slices"

	"qserver/internal/executor/memory"
	"qserver/internal/executor/pipeline"
	"qserver/internal/lists"
	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/hashtable"
	"qserver/internal/vector/radix"
)

// table has the rows of one side by series. Any number of goroutines may search it.
type table struct {
	// index gives the number of a key's series, which is entries[starts[number]:starts[number+1]].
	index   *hashtable.Index
	keys    *vector.Batch
	starts  []int32
	entries []entry
	// stored has the values of the rows, in their input's order, and for a left join then a row of NULLs.
	stored *vector.Batch
}

// entry is a row in its series. Ranks ascend from the nearest row to the farthest, so they are the times, inverted for
// a join that looks back. They are all 0 where a time is no word.
type entry struct {
	rank int64
	row  int32
}

const (
	entryBytes = 16
	// workingBytes is what a row takes beside its values: an entry, its place in a piece, and room to be sorted in.
	workingBytes = entryBytes + 12 + 12
)

// collector is one worker's part of the rows of a table.
type collector struct {
	*spec
	side *side
	// series numbers the keys that this worker has seen.
	series *hashtable.Groups
	pieces []piece
	stored *pipeline.RowList
	memory memory.Reservation

	keys, values *pipeline.ColumnChoice
	picker       vector.Picker
	rows         []int32
	words        []int64
}

// piece has the series and the rank of each row of a batch.
type piece struct {
	position int
	series   []int32
	ranks    []int64
	// renumbered, unless nil, has the table's number for each of the collector's.
	renumbered []int32
	firstRow   int
}

func (s *spec) newCollector(of *side) *collector {
	return &collector{
		spec: s, side: of, series: hashtable.NewGroups(lists.Gather(of.types, of.keys)),
		stored: s.NewRowList(workingBytes), memory: s.Run.Account.Reserve(),
		keys: pipeline.Choose(of.keys), values: pipeline.Choose(lists.Indexes(of.stored)),
	}
}

// matchable returns the rows of a batch that have a time and their keys, which it flattens.
func (s *spec) matchable(of *side, batch *vector.Batch, buffer *[]int32) []int32 {
	rows := vector.AllRows(batch.Rows)
	present := func(position int) {
		batch.Columns[position].Flatten()
		rows = vector.SelectNotNull(batch.Columns[position:position+1], rows, buffer)
	}
	present(of.time)
	for i, position := range of.keys {
		if batch.Columns[position].Flatten(); s.node.Keys[i].Op.Strict() {
			present(position)
		}
	}
	return rows
}

// inversion returns what a time is XORed with to give its rank.
func (s *spec) inversion() int64 { return -int64(vector.Bit(s.node.Time.LooksBack())) }

func (c *collector) add(position int, batch *vector.Batch) {
	rows := c.matchable(c.side, batch, &c.rows)
	if len(rows) == 0 {
		return
	}
	batch = c.picker.Select(batch, rows)
	p := piece{position: position, series: make([]int32, batch.Rows), ranks: make([]int64, batch.Rows)}
	if len(c.side.keys) > 0 {
		copy(p.series, c.series.Assign(c.keys.Of(batch)))
	}
	if c.hasWords {
		inversion := c.inversion()
		for i, word := range batch.Columns[c.side.time].Flatten().OrderedWords(&c.words) {
			p.ranks[i] = word ^ inversion
		}
	}
	c.pieces = append(c.pieces, p)
	c.stored.Add(position, c.values.Of(batch))
}

// fits accounts for what has been added, and reports whether there is room for the table that it makes.
func (c *collector) fits() bool {
	c.memory.Set(c.series.Size() + hashtable.IndexSize(c.series.Len()))
	return c.stored.Fits() && c.memory.HasRoomBeside(c.stored.Bytes) && c.stored.Rows <= pipeline.MostRows/c.Workers
}

func (c *collector) release() {
	c.stored.Clear()
	c.memory.Release()
}

// newTable empties some collectors into a table, and sets held to its size.
func (s *spec) newTable(of *side, collectors []*collector, held *memory.Reservation) (_ *table, err error) {
	t := &table{keys: vector.NewBatch(lists.Gather(of.types, of.keys))}
	var pieces []piece
	for i, c := range collectors {
		if t.keys = collectors[0].series.Keys(); i > 0 && len(of.keys) > 0 {
			c.renumber(collectors[0].series)
		}
		pieces, c.pieces = append(pieces, c.pieces...), nil
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.position, b.position) })
	held.Release()
	stored := lists.Map(collectors, func(c *collector) *pipeline.RowList { return c.stored })
	if t.stored, err = pipeline.Concat(of.types[:of.stored], stored, held, s.ForEach); err != nil {
		return nil, err
	}
	rows, series := t.stored.Rows, t.keys.Rows
	if len(of.keys) == 0 {
		series = min(rows, 1)
	}
	held.Add(workingBytes * rows)
	t.index = hashtable.NewIndex(t.keys.Columns, vector.Sequence(series), s.ForEach)
	if err := s.scatter(t, pieces, series); err != nil {
		return nil, err
	}
	s.order(t, of)
	for _, column := range t.stored.Columns {
		if s.pads() {
			column.AppendValue(types.Null())
		}
		column.Measure()
	}
	held.Add((entryBytes-workingBytes)*rows + t.keys.Size() + t.index.Size())
	return t, nil
}

// renumber adds the collector's series to those of a table.
func (c *collector) renumber(all *hashtable.Groups) {
	var picker vector.Picker
	own := c.series.Keys()
	numbers := make([]int32, 0, own.Rows)
	for start := 0; start < own.Rows; start += vector.BatchRows {
		numbers = append(numbers, all.Assign(picker.Slice(own, start, min(start+vector.BatchRows, own.Rows)))...)
	}
	for i := range c.pieces {
		c.pieces[i].renumbered = numbers
	}
}

// scatter makes the entries by a counting sort, so that the rows of each series keep their order.
func (s *spec) scatter(t *table, pieces []piece, series int) error {
	rows := 0
	for i := range pieces {
		pieces[i].firstRow, rows = rows, rows+len(pieces[i].series)
	}
	// Each task has a count for every series, which together stay well below the rows.
	const rowsPerCount = 4
	next := make([][]int32, max(min(s.Workers, vector.Tasks(rows), rows/(rowsPerCount*series+1)), 1))
	eachPiece := func(work func(p *piece, next []int32)) error {
		return s.Parallel(len(next), func(_ *pipeline.Worker, task int) (err error) {
			for i := task * len(pieces) / len(next); i < (task+1)*len(pieces)/len(next) && err == nil; i++ {
				work(&pieces[i], next[task])
				err = s.Run.Check()
			}
			return err
		})
	}
	for task := range next {
		next[task] = make([]int32, series)
	}
	if err := eachPiece((*piece).count); err != nil {
		return err
	}
	t.starts, t.entries = make([]int32, series+1), make([]entry, rows)
	for number := range series {
		end := t.starts[number]
		for _, counts := range next {
			counts[number], end = end, end+counts[number]
		}
		t.starts[number+1] = end
	}
	return eachPiece(func(p *piece, next []int32) { p.place(t.entries, next) })
}

func (p *piece) count(counts []int32) {
	if p.renumbered != nil {
		for i, number := range p.series {
			p.series[i] = p.renumbered[number]
		}
	}
	for _, number := range p.series {
		counts[number]++
	}
}

func (p *piece) place(entries []entry, next []int32) {
	ranks, first := p.ranks[:len(p.series)], int32(p.firstRow)
	for i, number := range p.series {
		entries[next[number]] = entry{ranks[i], first + int32(i)}
		next[number]++
	}
	p.series, p.ranks = nil, nil
}

// order puts each series in order. Short ones share a task, and a long one that needs a sort gets all the cores.
func (s *spec) order(t *table, of *side) {
	const longRows = 8 * vector.TaskRows
	var short, long [][]int32
	for starts := t.starts; len(starts) > 1; {
		last, _ := slices.BinarySearch(starts[:len(starts)-1], starts[0]+vector.TaskRows)
		if starts[last]-starts[0] > longRows {
			long = append(long, starts[:last+1])
		} else {
			short = append(short, starts[:last+1])
		}
		starts = starts[last:]
	}
	s.ForEach(len(short), func(task int) { s.orderSeries(t, of, short[task], vector.Serially) })
	for _, starts := range long {
		s.orderSeries(t, of, starts, s.ForEach)
	}
}

// orderSeries orders some neighbouring series, by one sort if any of them needs that.
func (s *spec) orderSeries(t *table, of *side, starts []int32, forEach vector.ForEach) {
	breaksTies := of == &s.right && len(s.ties) > 0
	isOrdered := s.hasWords
	for i := 1; i < len(starts) && isOrdered; i++ {
		isOrdered = turnToAscend(t.entries[starts[i-1]:starts[i]], !breaksTies)
	}
	if isOrdered {
		return
	}
	entries := t.entries[starts[0]:starts[len(starts)-1]]
	series, ranks, rows := vector.New(types.Int8), vector.New(types.Int8), make([]int32, len(entries))
	series.Reset(len(entries))
	ranks.Reset(len(entries))
	for i := 1; i < len(starts); i++ {
		for at := starts[i-1] - starts[0]; at < starts[i]-starts[0]; at++ {
			series.Words[at], ranks.Words[at], rows[at] = int64(i), entries[at].rank, entries[at].row
		}
	}
	keys, directions := []*vector.Vector{series, ranks}, make([]radix.Direction, 2)
	addKey := func(position int, direction radix.Direction) {
		key := vector.New(of.types[position])
		key.Pick(t.stored.Columns[position], rows)
		keys, directions = append(keys, key.Flatten()), append(directions, direction)
	}
	if !s.hasWords {
		addKey(of.time, radix.Direction{Descending: s.node.Time.LooksBack()})
	}
	for i := 0; breaksTies && i < len(s.ties); i++ {
		addKey(s.ties[i], s.node.Ties[i].Direction)
	}
	for at, from := range radix.Order(keys, directions, len(entries), forEach) {
		entries[at] = entry{ranks.Words[from], rows[from]}
	}
}

// turnToAscend orders entries whose ranks only rise or only fall, and reports whether they do. Ties keep their order.
func turnToAscend(entries []entry, allowsTies bool) bool {
	rises, falls := 0, 0
	for i := 1; i < len(entries); i++ {
		rises += vector.Bit(entries[i].rank > entries[i-1].rank)
		falls += vector.Bit(entries[i].rank < entries[i-1].rank)
	}
	hasTies := rises+falls < len(entries)-1
	if (rises > 0 && falls > 0) || (hasTies && !allowsTies) {
		return false
	}
	if falls == 0 {
		return true
	}
	slices.Reverse(entries)
	for start, end := 0, 1; hasTies && start < len(entries); start, end = end, end+1 {
		for end < len(entries) && entries[end].rank == entries[start].rank {
			end++
		}
		slices.Reverse(entries[start:end])
	}
	return true
}
