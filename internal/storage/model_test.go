package storage

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// model is what a table should be: a plain list of rows, which is copied to be changed.
type model struct {
	relation *catalog.Relation
	rows     []modelRow
}

type modelRow map[catalog.ColumnID]types.Value

func (m model) value(row int, id catalog.ColumnID) types.Value {
	if value, found := m.rows[row][id]; found {
		return value
	}
	return m.relation.ColumnByID(id).MissingValue()
}

// differs returns how a scan differs from the model, if it does.
func (m model) differs(view *View, options ScanOptions) error {
	got, err := readByID(view, options)
	if err != nil {
		return err
	}
	for row := range m.rows {
		if slices.ContainsFunc(options.Predicates, func(p filter.Predicate) bool {
			return !p.Holds(m.relation.ColumnByID(p.Column).Type, m.value(row, p.Column))
		}) {
			continue
		}
		var want []types.Value
		for _, id := range options.Columns {
			want = append(want, m.value(row, id))
		}
		if len(got) == 0 || !slices.Equal(got[0], want) {
			return fmt.Errorf("scan %+v at row %d: got %v, want %v", options, row, got[:min(len(got), 1)], want)
		}
		got = got[1:]
	}
	if len(got) > 0 {
		return fmt.Errorf("scan %+v has %d rows too many, from %v", options, len(got), got[0])
	}
	return nil
}

// readByID returns a scan's rows in insertion order, whether or not the scan itself is to give that.
func readByID(view *View, options ScanOptions) ([][]types.Value, error) {
	last := len(options.Columns)
	options.Columns = append(slices.Clip(options.Columns), catalog.RowIDColumn)
	rows, err := readRows(view, options)
	if !options.InsertionOrder {
		slices.SortFunc(rows, func(a, b []types.Value) int { return cmp.Compare(a[last].Word, b[last].Word) })
	}
	for i, row := range rows {
		rows[i] = row[:last]
	}
	return rows, err
}

// differsByIndex returns how a search of any of the table's indexes differs from the model, if one does.
func (m model) differsByIndex(view *View, objects *catalog.Catalog) (err error) {
	for _, key := range objects.SortKeys(m.relation) {
		for row := 0; row < len(m.rows) && err == nil; row += 1 + len(m.rows)/3 {
			first := filter.Predicate{Column: key.Columns[0], Op: types.Equal, Value: m.value(row, key.Columns[0])}
			if first.Value.Null {
				first.Kind = filter.IsNull
			}
			options := ScanOptions{Columns: key.Columns, Index: key.Columns, Predicates: []filter.Predicate{first}}
			err = m.differs(view, options)
		}
	}
	return err
}

// history applies random transactions to a table and to its model.
type history struct {
	t       *testing.T
	random  *rand.Rand
	options Options
	store   *Store
	// committing is called with each model that is about to be committed, and then with nil.
	committing func(*model)
	committed  model
	now        model
	lastKey    int64
}

func newHistory(t *testing.T, seed uint64, filesystem vfs.FS) *history {
	random := rand.New(rand.NewPCG(seed, 0))
	h := &history{t: t, random: random, committing: func(*model) {}}
	h.options = Options{FS: filesystem, SegmentRows: []int{48, 400, 48, 200, 3000}[seed%5], ManualCompaction: seed%2 == 0}
	h.store = open(t, folderName, h.options)
	h.committed.relation = create(t, h.store, keyed(h.store, newTable(h.store, "t", slices.Concat(testTypes[:1], testTypes)...)))
	if seed%4 != 3 {
		check(t, autocommit(h.store, func(s *Statement) error {
			h.addIndex(s, h.committed.relation, true)
			return nil
		}))
	}
	return h
}

// addIndex indexes one or two columns. Of the indexes that cluster a table, the first counts.
func (h *history) addIndex(s *Statement, relation *catalog.Relation, clusters bool) {
	columns := columnIDs(relation)
	index := newIndex(h.store, relation, pick(h.random, columns...), pick(h.random, columns...))
	index.Terms, index.Clustered = index.Terms[:1+h.random.IntN(2)], clusters
	check(h.t, s.Put(h.t.Context(), index))
}

// dropIndexes drops the indexes that are chosen.
func (h *history) dropIndexes(s *Statement, chosen func(*catalog.Index) bool) {
	for _, index := range s.LatestCatalog().Indexes(h.now.relation.ID) {
		if chosen(index) {
			check(h.t, s.Drop(h.t.Context(), index.ID))
		}
	}
}

func (h *history) run(transactions int) {
	for range transactions {
		// A reader that began earlier must see the same rows, whatever happens meanwhile.
		reader, before := h.store.Begin(RepeatableRead), h.committed
		view := reader.Statement().Table(before.relation)
		h.transaction()
		switch h.random.IntN(8) {
		case 0:
			check(h.t, h.store.Vacuum(h.t.Context()))
		case 1, 2:
			check(h.t, h.store.Checkpoint(h.t.Context()))
		case 3:
			h.store.compactRound(h.t.Context())
		}
		check(h.t, before.differs(view, ScanOptions{Columns: columnIDs(before.relation)}))
		reader.Rollback()
		if h.random.IntN(10) == 0 {
			check(h.t, h.store.Close())
			h.store = open(h.t, folderName, h.options)
			h.committed.relation = h.store.Catalog().RelationByID(h.committed.relation.ID)
		}
	}
}

func (h *history) transaction() {
	tx := h.store.Begin(Isolation(h.random.IntN(3)))
	defer tx.Rollback()
	h.now = h.committed
	point, saved := tx.Savepoint(), h.now
	for range 1 + h.random.IntN(8) {
		switch h.random.IntN(10) {
		case 0:
			point, saved = tx.Savepoint(), h.now
		case 1:
			tx.RollbackTo(point)
			h.now = saved
		default:
			h.statement(tx)
		}
	}
	if h.random.IntN(6) > 0 {
		h.committing(new(h.now))
		check(h.t, tx.Commit())
		h.committed = h.now
		h.committing(nil)
	}
}

func (h *history) statement(tx *Transaction) {
	s, before := tx.Statement(), h.now
	view := s.Table(before.relation)
	h.verify(before, view)
	check(h.t, before.differsByIndex(view, s.Catalog()))
	if h.random.IntN(30) == 0 {
		check(h.t, s.Cluster(h.t.Context(), h.now.relation))
	}
	for range 1 + h.random.IntN(3) {
		pick(h.random, h.append, h.append, h.append, h.update, h.update, h.update, h.delete, h.rare)(s)
	}
	if h.random.IntN(3) == 0 {
		h.verify(h.now, must(s.Current(h.now.relation))(h.t))
		h.verify(before, s.Table(before.relation))
	}
	if h.random.IntN(8) == 0 {
		s.Discard()
		h.now = before
	}
	check(h.t, s.Finish())
}

func (h *history) size() int {
	return 1 + h.random.IntN(pick(h.random, 1, 1, 5, 100, h.options.SegmentRows*3/2))
}

func (h *history) append(s *Statement) {
	relation := h.now.relation
	sources := []func() types.Value{func() types.Value { h.lastKey++; return types.IntValue(h.lastKey * 7919 % 1000003) }}
	for _, column := range relation.Columns[1:] {
		sources = append(sources, valueSource(h.random, column.Type))
	}
	batch := generate(relation, h.size(), func(_, column int) types.Value { return sources[column]() })
	if h.random.IntN(2) == 0 {
		keys := KeyValues{relation.Keys[0], batch.Columns[:1]}
		claim := must(s.ClaimKeys(h.t.Context(), relation, ConflictFails, keys))(h.t)[0]
		if slices.Max(claim.Existing) != 0 || slices.Max(claim.Twin) != -1 {
			h.t.Fatalf("new keys are taken: %v", claim)
		}
	}
	check(h.t, s.Append(h.t.Context(), relation, batch))
	h.now.rows = slices.Clip(h.now.rows)
	for row := range batch.Rows {
		values := modelRow{}
		for i, value := range rowOf(batch, row) {
			values[relation.Columns[i].ID] = value
		}
		h.now.rows = append(h.now.rows, values)
	}
}

// choose returns the positions and IDs of some rows, in order or not, and finds them by key.
func (h *history) choose(s *Statement) (rows []int, ids []int64) {
	if len(h.now.rows) == 0 {
		return nil, nil
	}
	rows = h.random.Perm(len(h.now.rows))[:min(h.size(), len(h.now.rows))]
	if h.random.IntN(2) == 0 {
		slices.Sort(rows)
	}
	keys := vector.New(types.Int8)
	for _, row := range rows {
		keys.AppendValue(h.now.value(row, 1))
	}
	relation := h.now.relation
	values := KeyValues{relation.Keys[0], []*vector.Vector{keys}}
	return rows, must(s.ClaimKeys(h.t.Context(), relation, ConflictUpdates, values))(h.t)[0].Existing
}

func (h *history) update(s *Statement) {
	rows, ids := h.choose(s)
	assigned := &catalog.Relation{Columns: slices.DeleteFunc(slices.Clone(h.now.relation.Columns), func(*catalog.Column) bool { return h.random.IntN(3) > 0 })}
	var sources []func() types.Value
	for _, column := range assigned.Columns {
		sources = append(sources, valueSource(h.random, column.Type))
		if column.ID == 1 {
			sources[0] = func() types.Value { h.lastKey++; return types.IntValue(-h.lastKey) }
		}
	}
	batch := generate(assigned, len(rows), func(_, column int) types.Value { return sources[column]() })
	check(h.t, s.Update(h.t.Context(), h.now.relation, ids, columnIDs(assigned), batch))
	h.now.rows = slices.Clone(h.now.rows)
	for i, row := range rows {
		h.now.rows[row] = maps.Clone(h.now.rows[row])
		for j, value := range rowOf(batch, i) {
			h.now.rows[row][assigned.Columns[j].ID] = value
		}
	}
}

func (h *history) delete(s *Statement) {
	rows, ids := h.choose(s)
	check(h.t, s.Delete(h.t.Context(), h.now.relation, ids))
	h.now.rows = slices.Clone(h.now.rows)
	for _, row := range rows {
		h.now.rows[row] = nil
	}
	h.now.rows = slices.DeleteFunc(h.now.rows, func(row modelRow) bool { return row == nil })
}

// rare does what would leave little to test if it were done often.
func (h *history) rare(s *Statement) {
	altered := h.now.relation.Clone()
	switch choice := h.random.IntN(13); {
	case choice == 0 || len(h.now.rows) > 4*h.options.SegmentRows:
		check(h.t, pick(h.random, s.Truncate, s.Overwrite)(h.t.Context(), h.now.relation))
		h.now.rows = nil
		return
	case choice < 4 && len(altered.Columns) > 4:
		dropped := pick(h.random, altered.Columns[1:]...).ID
		h.dropIndexes(s, func(index *catalog.Index) bool { return slices.Contains(index.Columns(), dropped) })
		altered.DropColumn(dropped)
	case choice >= 10:
		h.dropIndexes(s, func(*catalog.Index) bool { return h.random.IntN(2) == 0 })
		h.addIndex(s, h.now.relation, h.random.IntN(3) > 0)
		return
	case choice < 7:
		added := &catalog.Column{ID: altered.NextColumnID(), Name: "added", Type: pick(h.random, testTypes...)}
		added.Missing = types.AppendPacked(nil, valueSource(h.random, added.Type)())
		altered.Columns = append(altered.Columns, added)
	default:
		h.delete(s)
		return
	}
	check(h.t, s.Put(h.t.Context(), altered))
	h.now.relation = altered
}

// verify reads a view in each way that there is.
func (h *history) verify(m model, view *View) {
	h.t.Helper()
	all := columnIDs(m.relation)
	check(h.t, m.differs(view, ScanOptions{
		Columns: all, BatchRows: pick(h.random, 0, 0, 3, 100), InsertionOrder: pick(h.random, false, true),
	}))
	if got := view.RowCount(); got != int64(len(m.rows)) {
		h.t.Fatalf("RowCount is %d, want %d", got, len(m.rows))
	}
	if len(m.rows) == 0 {
		return
	}
	for range 6 {
		options := ScanOptions{Columns: []catalog.ColumnID{1, pick(h.random, all...)}}
		options.InsertionOrder = pick(h.random, false, true)
		column := pick(h.random, m.relation.Columns...)
		for range 1 + h.random.IntN(3) {
			column = pick(h.random, column, pick(h.random, m.relation.Columns...))
			stored := func() types.Value { return m.value(h.random.IntN(len(m.rows)), column.ID) }
			sample := pick(h.random, stored, stored, valueSource(h.random, column.Type))
			options.Predicates = append(options.Predicates, randomPredicate(h.random, column, sample))
		}
		if h.random.IntN(3) == 0 {
			options.Index = []catalog.ColumnID{options.Predicates[0].Column}
		}
		check(h.t, m.differs(view, options))
	}
	h.verifyByID(m, view, pick(h.random, m.relation.Columns...))
}

func (h *history) verifyByID(m model, view *View, column *catalog.Column) {
	ids := must(readWords(view, catalog.RowIDColumn))(h.t)
	slices.Sort(ids)
	rows := []int{h.random.IntN(len(ids)), h.random.IntN(len(ids)), h.random.IntN(len(ids))}
	fetched := must(view.Fetch([]int64{ids[rows[0]], ids[rows[1]], ids[rows[2]]}, []catalog.ColumnID{column.ID}))(h.t)
	nullsMatch := h.random.IntN(2) == 0
	var want []Match
	for row, id := range ids {
		for i := range rows {
			a, b := m.value(row, column.ID), m.value(rows[i], column.ID)
			if got := rowOf(fetched, i)[0]; row == rows[i] && got != a {
				h.t.Fatalf("fetched %v, want %v", got, a)
			}
			if (a.Null && b.Null && nullsMatch) || (!a.Null && !b.Null && column.Type.Compare(a, b) == 0) {
				want = append(want, Match{Probe: int32(i), ID: id})
			}
		}
	}
	if got := must(view.Lookup([]catalog.ColumnID{column.ID}, fetched.Columns, nullsMatch))(h.t); !slices.Equal(got, want) {
		h.t.Fatalf("look-up in a %s column found %d rows, want %d", column.Type, len(got), len(want))
	}
}

// runs returns the number of seeds to try, which a variable of the environment can raise.
func runs(t *testing.T, variable string, usual int) uint64 {
	return must(strconv.ParseUint(cmp.Or(os.Getenv(variable), strconv.Itoa(usual)), 10, 64))(t)
}

func TestRandomHistories(t *testing.T) {
	for seed := range runs(t, "QSERVER_HISTORIES", 5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			filesystem := vfs.NewMem()
			h := newHistory(t, seed, filesystem)
			h.run(20)
			check(t, autocommit(h.store, func(s *Statement) error {
				h.dropIndexes(s, func(*catalog.Index) bool { return true })
				return s.Drop(t.Context(), h.committed.relation.ID)
			}))
			check(t, h.store.Close())
			if left := segmentFiles(t, filesystem, folderName); len(left) > 0 {
				t.Fatalf("files outlive their table: %v", left)
			}
		})
	}
}
