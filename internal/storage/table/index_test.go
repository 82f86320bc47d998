package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// indexed is a random table, beside a plain list of its rows. A row has its columns' values, and then its ID.
type indexed struct {
	*rand.Rand
	relation *catalog.Relation
	key      []catalog.ColumnID
	// spread is about the number of distinct values in each column.
	spread []int
	nulls  bool
	layer  Layer
	rows   map[int64][]types.Value
	lastID int64
}

const indexedColumns = 4

var indexedIDs = []catalog.ColumnID{1, 2, 3, 4}

func newIndexed(seed uint64) *indexed {
	x := &indexed{Rand: rand.New(rand.NewPCG(seed, 0)), relation: new(catalog.Relation), rows: map[int64][]types.Value{}}
	for _, id := range indexedIDs {
		of := []*types.Type{types.Int8, types.Int8, types.Int8, types.Text, types.Float8, types.Numeric}[x.IntN(6)]
		x.relation.Columns = append(x.relation.Columns, &catalog.Column{ID: id, Type: of})
		x.spread = append(x.spread, []int{2, 7, 40, 3000}[x.IntN(4)])
	}
	x.key, x.nulls = indexedIDs[:1+x.IntN(3)], x.IntN(2) == 0
	for range 1 + x.IntN(6) {
		x.addSegment([]int{3, 60, 60, 400, 400, 7000}[x.IntN(6)])
	}
	for range x.IntN(2) * x.IntN(5) {
		x.change()
	}
	return x
}

func (x *indexed) value(column, shift int) types.Value {
	n := int64(x.IntN(x.spread[column]) + shift)
	switch of := x.relation.Columns[column].Type; {
	case x.nulls && x.IntN(9) == 0:
		return types.Null()
	case of == types.Text:
		return types.Value{Bytes: fmt.Sprint(strings.Repeat("p", int(n%2*9)), n)}
	case of == types.Float8:
		special := []float64{math.NaN(), math.Copysign(0, -1), 0, math.Inf(-1)}
		return types.Value{Word: int64(math.Float64bits(append(special, float64(n)/4-2)[min(n, 4)]))}
	case of == types.Numeric && x.IntN(2) == 0:
		return types.Value{Word: 10 * n, High: 1}
	}
	return types.IntValue(n)
}

func (x *indexed) batchOf(ids []int64, columns []catalog.ColumnID) *vector.Batch {
	batch := &vector.Batch{Rows: len(ids)}
	for i, column := range columnsOf(x.relation, columns) {
		batch.Columns = append(batch.Columns, vector.New(column.Type))
		for _, id := range ids {
			batch.Columns[i].AppendValue(x.rows[id][column.ID-1])
		}
	}
	return batch
}

func (x *indexed) addSegment(most int) {
	var ids []int64
	// The key's last column drifts, as a time does, so that segments overlap in part.
	drift := len(x.layer.rows) * x.spread[len(x.key)-1] * x.IntN(3) / 3
	for range 1 + x.IntN(most) {
		x.lastID++
		row := make([]types.Value, indexedColumns, indexedColumns+1)
		for i := range row {
			row[i] = x.value(i, drift*vector.Bit(i == len(x.key)-1))
		}
		ids, x.rows[x.lastID] = append(ids, x.lastID), append(row, types.IntValue(x.lastID))
	}
	s := segment.NewSparse(ids, indexedIDs, x.batchOf(ids, indexedIDs))
	if x.IntN(2) == 0 {
		clustering := [][]catalog.ColumnID{x.key, x.key, {4}}[x.IntN(3)]
		ids = vector.Gather(new([]int64), ids, segment.SortOrder(x.batchOf(ids, clustering).Columns))
		s = segment.OfRows(ids)
		for i, values := range x.batchOf(ids, indexedIDs).Columns {
			s = s.WithColumn(indexedIDs[i], values)
		}
		s = s.WithClusterKey(clustering)
	}
	if x.IntN(3) > 0 {
		s = s.WithSortedIndexes([][]*catalog.Column{columnsOf(x.relation, x.key)})
	}
	x.layer = x.layer.Overlay(Appending(s))
}

// change deletes some rows, or assigns to a column of them.
func (x *indexed) change() {
	share := []int{2, 30, 300}[x.IntN(3)]
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(x.rows)), func(int64) bool { return x.IntN(share) > 0 })
	switch column := x.IntN(indexedColumns + 2); {
	case len(ids) == 0:
	case column >= indexedColumns:
		deleted := roaring64.New()
		AddIDs(deleted, ids)
		x.layer = x.layer.Merge(Deleting(deleted))
		maps.DeleteFunc(x.rows, func(id int64, _ []types.Value) bool { return deleted.Contains(uint64(id)) })
	default:
		for _, id := range ids {
			x.rows[id][column] = x.value(column, 0)
		}
		assigned := indexedIDs[column : column+1]
		x.layer = x.layer.Merge(Assigning(NewPatch(ids, assigned, x.batchOf(ids, assigned))))
	}
}

var inequalities = []types.CompareOp{types.Less, types.LessOrEqual, types.Greater, types.GreaterOrEqual}

func (x *indexed) options() ScanOptions {
	options := ScanOptions{Columns: append(slices.Clone(indexedIDs), catalog.RowIDColumn), BatchRows: x.IntN(2) * 7}
	for range x.IntN(4) {
		column := x.IntN(indexedColumns)
		p := filter.Predicate{Column: indexedIDs[column], Op: types.Equal, Value: x.value(column, 0)}
		switch x.IntN(10) {
		case 0, 1, 2, 3:
			p.Op = inequalities[x.IntN(4)]
		case 4:
			p.Kind = []filter.Kind{filter.IsNull, filter.IsNotNull}[x.IntN(2)]
		case 5, 6:
			p.Kind, p.Values = filter.In, []types.Value{p.Value, x.value(column, 0), x.value(column, 0)}
		}
		options.Predicates = append(options.Predicates, p)
	}
	return options
}

func (x *indexed) order() IndexOrder {
	return IndexOrder{
		Key: x.key, Series: x.IntN(len(x.key) + 1), Descending: x.IntN(2) == 0, NullsFirst: x.IntN(2) == 0,
		Limit: []int64{0, 0, 1, 1, 3, 300}[x.IntN(6)],
	}
}

// passing returns the rows that pass some predicates, in the order of their IDs.
func (x *indexed) passing(predicates []filter.Predicate) (rows [][]types.Value) {
	for _, id := range slices.Sorted(maps.Keys(x.rows)) {
		if !slices.ContainsFunc(predicates, func(p filter.Predicate) bool {
			return !p.Holds(x.relation.Columns[p.Column-1].Type, x.rows[id][p.Column-1])
		}) {
			rows = append(rows, x.rows[id])
		}
	}
	return rows
}

func (x *indexed) compare(column int, a, b []types.Value) int {
	return x.relation.Columns[column].Type.CompareNullsLast(a[column], b[column])
}

func (x *indexed) compareSeries(columns int, a, b []types.Value) (order int) {
	for column := 0; column < columns && order == 0; column++ {
		order = x.compare(column, a, b)
	}
	return order
}

// sorted returns what an index gives, with no limit, as IndexOrder defines it.
func (x *indexed) sorted(predicates []filter.Predicate, order IndexOrder) [][]types.Value {
	first := order.Series
	for slices.ContainsFunc(predicates, func(p filter.Predicate) bool { return fixes(&p, catalog.ColumnID(first+1)) }) {
		first++
	}
	rows := x.passing(predicates)
	slices.SortFunc(rows, func(a, b []types.Value) int {
		if series := x.compareSeries(order.Series, a, b); series != 0 {
			return series
		}
		if first < len(x.key) && a[first].Null != b[first].Null {
			return 1 - 2*vector.Bit(a[first].Null == order.NullsFirst)
		}
		rest := cmp.Or(x.compareSeries(len(x.key), a, b), cmp.Compare(a[indexedColumns].Word, b[indexedColumns].Word))
		return rest * (1 - 2*vector.Bit(order.Descending))
	})
	return rows
}

func (x *indexed) limited(rows [][]types.Value, order IndexOrder) (kept [][]types.Value) {
	count := int64(0)
	for i, row := range rows {
		if count++; i > 0 && x.compareSeries(order.Series, rows[i-1], row) != 0 {
			count = 1
		}
		if order.Limit == 0 || count <= order.Limit {
			kept = append(kept, row)
		}
	}
	return kept
}

func collect(t *testing.T, options ScanOptions, next func() (*vector.Batch, error)) (rows [][]types.Value) {
	t.Helper()
	for {
		batch, err := next()
		if err != nil || (batch != nil && (batch.Rows == 0 || batch.Rows > cmp.Or(options.BatchRows, vector.BatchRows))) {
			t.Fatalf("batch %+v, error %v", batch, err)
		}
		if batch == nil {
			return rows
		}
		for row := range batch.Rows {
			values := batch.Row(row, nil)
			for i, value := range values {
				if values[i].Bytes = strings.Clone(value.Bytes); value.Null {
					values[i] = types.Null()
				}
			}
			rows = append(rows, values)
		}
	}
}

func wantRows(t *testing.T, what string, got, want [][]types.Value) {
	t.Helper()
	for i := range max(len(got), len(want)) {
		if i >= min(len(got), len(want)) || !slices.Equal(got[i], want[i]) {
			t.Fatalf("%s: row %d of %d is %v, want %v of %d",
				what, i, len(got), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))], len(want))
		}
	}
}

func forRandomTables(t *testing.T, test func(*testing.T, *indexed, *View)) {
	tables, _ := strconv.ParseUint(os.Getenv("QSERVER_INDEXED_TABLES"), 10, 64)
	for seed := range cmp.Or(tables, 40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			x := newIndexed(seed)
			for range 6 {
				test(t, x, NewView(x.relation, x.layer))
			}
		})
	}
}

func TestIndexScansGiveTheRowsInOrder(t *testing.T) {
	forRandomTables(t, func(t *testing.T, x *indexed, view *View) {
		options, order := x.options(), x.order()
		scan, err := view.IndexScan(options, order)
		if err != nil {
			t.Fatal(err)
		}
		var got [][]types.Value
		reader := scan.NewReader()
		for morsel := range scan.Morsels() {
			reader.Start(morsel)
			got = append(got, collect(t, options, reader.Next)...)
		}
		wantRows(t, fmt.Sprintf("%+v %+v", order, options), got, x.limited(x.sorted(options.Predicates, order), order))
	})
}

func TestAnIndexChangesNoScan(t *testing.T) {
	forRandomTables(t, func(t *testing.T, x *indexed, view *View) {
		options := x.options()
		options.Index, options.InsertionOrder, x.relation.Keys = x.key, x.IntN(2) == 0, nil
		if x.IntN(2) == 0 {
			x.relation.Keys = []*catalog.Key{{Columns: x.key}}
		}
		var got [][]types.Value
		scan := view.Scan(options)
		reader := scan.NewReader()
		for morsel := range scan.Morsels() {
			reader.Start(morsel)
			got = append(got, collect(t, options, reader.Next)...)
		}
		if !options.InsertionOrder {
			slices.SortFunc(got, func(a, b []types.Value) int { return cmp.Compare(a[indexedColumns].Word, b[indexedColumns].Word) })
		}
		wantRows(t, fmt.Sprintf("%+v", options), got, x.passing(options.Predicates))
	})
}

// probes returns values for the leading columns of the key, mostly those of rows.
func (x *indexed) probes(columns, count int) []*vector.Vector {
	vectors := make([]*vector.Vector, columns)
	for column := range vectors {
		vectors[column] = vector.New(x.relation.Columns[column].Type)
	}
	for range count {
		row := x.rows[1+x.Int64N(x.lastID)]
		for column, v := range vectors {
			if row == nil || x.IntN(8) == 0 {
				v.AppendValue(x.value(column, 0))
			} else {
				v.AppendValue(row[column])
			}
		}
	}
	return vectors
}

func (x *indexed) matches(row []types.Value, probes []*vector.Vector, probe int, nullsMatch bool) bool {
	for column, v := range probes {
		if value := v.Value(probe); v.Type.CompareNullsLast(row[column], value) != 0 || (value.Null && !nullsMatch) {
			return false
		}
	}
	return true
}

func TestSeekersAnswerEachProbe(t *testing.T) {
	forRandomTables(t, func(t *testing.T, x *indexed, view *View) {
		options, order := x.options(), x.order()
		seeker, sorted := view.NewSeeker(options, order), x.sorted(options.Predicates, order)
		probes := Probes{Rows: 1 + x.IntN(24), NullsMatch: x.IntN(2) == 0}
		probes.Equal = x.probes(order.Series, probes.Rows)
		for range x.IntN(3) * vector.Bit(order.Series < len(x.key)) {
			probes.Bounds = append(probes.Bounds, Bound{inequalities[x.IntN(4)], x.probes(order.Series+1, probes.Rows)[order.Series]})
		}
		var want [][]types.Value
		var got, wantOwners []int32
		for probe := range probes.Rows {
			answer := x.limited(slices.DeleteFunc(slices.Clone(sorted), func(row []types.Value) bool {
				return !x.matches(row, probes.Equal, probe, probes.NullsMatch) || slices.ContainsFunc(probes.Bounds, func(b Bound) bool {
					return !(&filter.Predicate{Op: b.Op, Value: b.Values.Value(probe)}).Holds(b.Values.Type, row[order.Series])
				})
			}), order)
			want, wantOwners = append(want, answer...), append(wantOwners, slices.Repeat([]int32{int32(probe)}, len(answer))...)
		}
		// A seeker may be started again before its rows are used up.
		seeker.Start(probes)
		_, _, _ = seeker.Next()
		seeker.Start(probes)
		wantRows(t, fmt.Sprintf("%+v %+v", order, options), collect(t, options, func() (*vector.Batch, error) {
			batch, owners, err := seeker.Next()
			got = append(got, owners...)
			return batch, err
		}), want)
		if !slices.Equal(got, wantOwners) {
			t.Fatalf("the rows answer probes %v, want %v", got, wantOwners)
		}
	})
}

func TestLookupsFindEveryMatch(t *testing.T) {
	forRandomTables(t, func(t *testing.T, x *indexed, view *View) {
		probes, nullsMatch := x.probes(1+x.IntN(len(x.key)), 1+x.IntN(24)), x.IntN(2) == 0
		var want []Match
		for _, row := range x.passing(nil) {
			for probe := range probes[0].Len() {
				if x.matches(row, probes, probe, nullsMatch) {
					want = append(want, Match{Probe: int32(probe), ID: row[indexedColumns].Word})
				}
			}
		}
		if got, err := view.Lookup(x.key[:len(probes)], probes, nullsMatch); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %d matches and error %v, want %d", len(got), err, len(want))
		}
	})
}
