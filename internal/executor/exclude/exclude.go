// Package exclude finds the rows that clash under an exclusion constraint. It takes no lock and changes nothing.
//
// The constraint's operators decide on each pair of rows, and the work is in trying few pairs. Rows can clash only
// within a series, which is those that are equal in each term WITH =. If the one other term is a range WITH &&, the
// ranges of a valid series are disjoint. In their sorted order, a range that overlaps any then overlaps the one just
// before it or just after it, so two seeks settle a row. Nor can an invalid series pass: if any two of its ranges
// overlap, two neighbours do. Under any other constraint a row is tried with its whole series.
package exclude

import (
	"cmp"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/eval"
	"qserver/internal/lists"
	"qserver/internal/plan"
	"qserver/internal/storage"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Finder serves one constraint, on one goroutine.
type Finder struct {
	*plan.Exclusion
	clashes   *eval.Predicate
	interrupt func() error
	// seekers are those of the last view, which has had to sort the rows that were updated in it.
	view    *storage.View
	seekers map[direction]*storage.Seeker
}

// direction says which rows of a series a search finds.
type direction uint8

const (
	wholeSeries direction = iota
	forward
	backward
)

// NewFinder returns a finder whose long searches end when interrupt fails.
func NewFinder(constraint *plan.Exclusion, context *eval.Context, interrupt func() error) *Finder {
	pair := slices.Concat(constraint.Left, constraint.Right)
	return &Finder{Exclusion: constraint, clashes: context.NewPredicate(constraint.Clash, pair), interrupt: interrupt}
}

// Rows is some rows' values in the columns of the constraint's key, none of them NULL.
type Rows struct {
	*vector.Batch
	// IDs has that of each row, which does not clash with itself.
	IDs []int64
}

// Constrained returns a copy of those of some rows that have no NULL. The others clash with nothing.
func Constrained(values *vector.Batch, ids []int64) Rows {
	flat, kept := values.Flatten(), make([]int32, 0, values.Rows)
	for row := range values.Rows {
		if !slices.ContainsFunc(flat.Columns, func(v *vector.Vector) bool { return v.IsNull(row) }) {
			kept = append(kept, int32(row))
		}
	}
	return Rows{flat, ids}.Only(kept)
}

// Only returns a copy of some of the rows.
func (r Rows) Only(chosen []int32) Rows {
	var picker vector.Picker
	copied := vector.NewBatch(r.Types())
	copied.Append(picker.Pick(r.Batch, chosen))
	return Rows{copied, lists.Gather(r.IDs, chosen)}
}

// Clash is one of some Rows, and a stored row that it clashes with.
type Clash struct {
	Row   int
	Other int64
}

// Stored returns the first of some rows that clashes with one of a view, or nil.
func (f *Finder) Stored(view *storage.View, rows Rows) (first *Clash, err error) {
	if f.Overlap < 0 {
		return f.Exact(view, rows)
	}
	// Probes in order come to each block once.
	order := f.sorted(rows)
	for _, way := range [...]direction{forward, backward} {
		if err := f.seek(view, rows, order, way, &first); err != nil {
			return nil, err
		}
	}
	return first, nil
}

// Exact is Stored with no reliance on the view's being valid. Of a row's clashes it returns that with the oldest.
func (f *Finder) Exact(view *storage.View, rows Rows) (first *Clash, err error) {
	if len(f.Series) > 0 {
		err = f.seek(view, rows, f.sorted(rows), wholeSeries, &first)
		return first, err
	}
	owners := make([]int32, vector.BatchRows)
	err = view.Each(f.scanOptions(), func(stored *vector.Batch) (bool, error) {
		for row := range int32(rows.Rows) {
			for i := range stored.Rows {
				owners[i] = row
			}
			if err := f.try(rows, owners[:stored.Rows], stored, &first); err != nil {
				return false, err
			}
		}
		return true, nil
	})
	return first, err
}

func (f *Finder) columnsAt(positions []int) []catalog.ColumnID {
	return lists.Gather(f.Key.Columns, positions)
}

func (f *Finder) scanOptions() storage.ScanOptions {
	return storage.ScanOptions{Columns: append(slices.Clip(f.Key.Columns), catalog.RowIDColumn), Interrupt: f.interrupt}
}

// sortedBy returns the positions of the columns in whose order rows are searched.
func (f *Finder) sortedBy() []int {
	if f.Overlap < 0 {
		return f.Series
	}
	return append(slices.Clip(f.Series), f.Overlap)
}

func (f *Finder) sorted(rows Rows) []int32 {
	order, positions := vector.Sequence(rows.Rows), f.sortedBy()
	slices.SortFunc(order, func(a, b int32) int { return rows.compareAt(positions, a, b) })
	return order
}

func (r Rows) compareAt(positions []int, a, b int32) (order int) {
	for _, position := range positions {
		column := r.Columns[position]
		if order = column.Type.Compare(column.Value(int(a)), column.Value(int(b))); order != 0 {
			break
		}
	}
	return order
}

func (f *Finder) seekerOf(view *storage.View, way direction) *storage.Seeker {
	if view != f.view {
		f.view, f.seekers = view, map[direction]*storage.Seeker{}
	}
	if f.seekers[way] == nil {
		order := storage.IndexOrder{Key: f.columnsAt(f.sortedBy()), Series: len(f.Series), Descending: way == backward}
		if way != wholeSeries {
			// One of the two nearest may be the row itself.
			order.Limit = 2
		}
		f.seekers[way] = view.NewSeeker(f.scanOptions(), order)
	}
	return f.seekers[way]
}

// seek tries some rows, in an order, with those that a search finds for each.
func (f *Finder) seek(view *storage.View, rows Rows, order []int32, way direction, first **Clash) error {
	asked := rows.Only(order)
	probes := storage.Probes{Rows: rows.Rows, Equal: lists.Gather(asked.Columns, f.Series)}
	switch way {
	case forward:
		probes.Bounds = []storage.Bound{{Op: types.GreaterOrEqual, Values: asked.Columns[f.Overlap]}}
	case backward:
		probes.Bounds = []storage.Bound{{Op: types.Less, Values: asked.Columns[f.Overlap]}}
	case wholeSeries:
	}
	seeker := f.seekerOf(view, way)
	seeker.Start(probes)
	for {
		stored, owners, err := seeker.Next()
		if stored == nil || err != nil {
			return err
		}
		if err := f.try(rows, lists.Gather(order, owners), stored, first); err != nil {
			return err
		}
	}
}

// try pairs each of some stored rows, whose last column is their ID, with the one of rows that owners has for it.
func (f *Finder) try(rows Rows, owners []int32, stored *vector.Batch, first **Clash) error {
	last := len(stored.Columns) - 1
	clashing, err := f.clashing(rows.Batch, owners, &vector.Batch{Columns: stored.Columns[:last], Rows: stored.Rows})
	if len(clashing) == 0 {
		return err
	}
	ids := stored.Columns[last].Flatten().Words
	for _, i := range clashing {
		found := Clash{Row: int(owners[i]), Other: ids[i]}
		isEarlier := *first == nil || cmp.Or(found.Row-(*first).Row, cmp.Compare(found.Other, (*first).Other)) < 0
		if isEarlier && found.Other != rows.IDs[found.Row] {
			*first = &found
		}
	}
	return nil
}

// clashing lists the rows of right that clash with the row of left that owners has for each.
func (f *Finder) clashing(left *vector.Batch, owners []int32, right *vector.Batch) ([]int32, error) {
	if err := f.interrupt(); err != nil {
		return nil, err
	}
	var picker vector.Picker
	pairs := slices.Concat(picker.Pick(left, owners).Columns, right.Columns)
	return f.clashes.Select(&vector.Batch{Columns: pairs, Rows: right.Rows})
}

// Within reports whether any two of some rows clash.
func (f *Finder) Within(rows Rows) (bool, error) {
	if rows.Rows < 2 {
		return false, nil
	}
	sorted, reach := f.sorted(rows), rows.Rows
	if f.CanSweep() {
		reach = 1
	}
	var picker vector.Picker
	for distance := 1; distance <= reach; distance++ {
		var lefts, rights []int32
		for i := distance; i < len(sorted); i++ {
			if rows.compareAt(f.Series, sorted[i-distance], sorted[i]) == 0 {
				lefts, rights = append(lefts, sorted[i-distance]), append(rights, sorted[i])
			}
		}
		if len(lefts) == 0 {
			break
		}
		clashing, err := f.clashing(rows.Batch, lefts, picker.Pick(rows.Batch, rights))
		if len(clashing) > 0 || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

// Intent returns some rows as other transactions are told of them.
func (f *Finder) Intent(rows Rows) storage.Intent {
	intent := storage.Intent{Constraint: f.Key.ID, Values: rows.Batch, Hashes: make([]uint64, rows.Rows)}
	if len(f.Series) > 0 {
		intent.Hashes = storage.Hash(lists.Gather(rows.Columns, f.Series))
	}
	return intent
}

// Rival returns one of some intents that has a row, or may have, which clashes with one of another. It may be nil.
func (f *Finder) Rival(own storage.Intent, others []*storage.Intent) (*storage.Intent, error) {
	if len(others) == 0 {
		return nil, nil
	}
	series := map[uint64][]int32{}
	for row, hash := range own.Hashes {
		series[hash] = append(series[hash], int32(row))
	}
	for _, other := range others {
		if other.Values == nil {
			return other, nil
		}
		for row, hash := range other.Hashes {
			owners := series[hash]
			if len(owners) == 0 {
				continue
			}
			// Other transactions read the intent too, so no view of its vectors is made.
			theirs := vector.NewBatch(other.Values.Types())
			theirs.Rows = len(owners)
			for i, column := range other.Values.Columns {
				theirs.Columns[i].SetConstant(column.Value(row), len(owners))
			}
			if clashing, err := f.clashing(own.Values, owners, theirs); len(clashing) > 0 || err != nil {
				return other, err
			}
		}
	}
	return nil, nil
}
