package table

import (
	"cmp"
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/storage/disk"
	"qserver/internal/storage/segment"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// Match is a row that has the values of a probe.
type Match struct {
	Probe int32
	ID    int64
}

// Lookup returns the rows, in the order of their IDs, whose key columns equal
// a row of probes, which has a vector of each column's type. A NULL equals
// another only if nullsMatch. The columns need not be unique, nor have
// an index, though one that is not stored is made in memory.
func (v *View) Lookup(key []catalog.ColumnID, probes []*vector.Vector, nullsMatch bool) ([]Match, error) {
	asked, original := probes, []int32(nil)
	if !nullsMatch {
		asked, original = withoutNulls(probes)
	}
	var matches []Match
	if err := disk.Guard(func() { matches = v.candidates(key, asked) }); err != nil || len(matches) == 0 {
		return nil, err
	}
	found, err := v.Fetch(IDs(matches), key)
	if err != nil {
		return nil, err
	}
	kept := matches[:0]
	for i, match := range matches {
		if SameRow(found.Columns, i, asked, int(match.Probe)) {
			if original != nil {
				match.Probe = original[match.Probe]
			}
			kept = append(kept, match)
		}
	}
	return kept, nil
}

// IDs returns the row of each match.
func IDs(matches []Match) []int64 {
	ids := make([]int64, len(matches))
	for i, match := range matches {
		ids[i] = match.ID
	}
	return ids
}

// HasNull reports whether a row has a NULL in any of some columns.
func HasNull(columns []*vector.Vector, row int) bool {
	return slices.ContainsFunc(columns, func(v *vector.Vector) bool { return v.Flatten().IsNull(row) })
}

// withoutNulls returns the rows that have no NULL, and their indexes unless that is all of them.
func withoutNulls(columns []*vector.Vector) ([]*vector.Vector, []int32) {
	if !slices.ContainsFunc(columns, func(v *vector.Vector) bool { return v.Flatten().Nulls != nil }) {
		return columns, nil
	}
	rows := make([]int32, 0, columns[0].Len())
	for row := range cap(rows) {
		if !HasNull(columns, row) {
			rows = append(rows, int32(row))
		}
	}
	picked := make([]*vector.Vector, len(columns))
	for i, column := range columns {
		picked[i] = vector.New(column.Type)
		picked[i].Pick(column, rows)
	}
	return picked, rows
}

// SameRow reports whether row i of a is not distinct from row j of b.
func SameRow(a []*vector.Vector, i int, b []*vector.Vector, j int) bool {
	for column := range a {
		x, y := a[column].Value(i), b[column].Value(j)
		if x.Null != y.Null || (!x.Null && a[column].Type.Compare(x, y) != 0) {
			return false
		}
	}
	return true
}

// candidates returns the live rows that may equal a probe, in order. An index
// has the values as stored, so a row whose key was assigned since is found
// instead by the patch of any one column, which has its present value there.
func (v *View) candidates(key []catalog.ColumnID, probes []*vector.Vector) []Match {
	if probes[0].Len() == 0 {
		return nil
	}
	columns := columnsOf(v.relation, key)
	var matches []Match
	found := func(s *segment.Segment, row, probe int32) {
		matches = append(matches, Match{Probe: probe, ID: s.ID(int(row))})
	}
	v.probe(v.layer.rows, columns, probes, found)
	for i, id := range key {
		v.probe(v.layer.patches[id], columns[i:i+1], probes[i:i+1], found)
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Probe, b.Probe))
	})
	return slices.DeleteFunc(slices.Compact(matches), func(match Match) bool { return !v.isLive(match.ID) })
}

func columnsOf(relation *catalog.Relation, ids []catalog.ColumnID) []*catalog.Column {
	columns := make([]*catalog.Column, len(ids))
	for i, id := range ids {
		columns[i] = relation.ColumnByID(id)
	}
	return columns
}

// Keys returns the columns of each of a table's keys.
func Keys(relation *catalog.Relation) (keys [][]*catalog.Column) {
	for _, key := range relation.Keys {
		keys = append(keys, columnsOf(relation, key.Columns))
	}
	return keys
}

// FindDuplicate returns the key of a row that has the same as another, or nil. It is for adding a key to a table with
// rows.
func (v *View) FindDuplicate(ctx context.Context, key *catalog.Key) (duplicate []types.Value, err error) {
	options := ScanOptions{Columns: append(slices.Clone(key.Columns), catalog.RowIDColumn)}
	err = v.Each(options, func(batch *vector.Batch) (bool, error) {
		probes, ids := batch.Columns[:len(key.Columns)], batch.Columns[len(key.Columns)].Words
		// Equal rows within the batch come first, since each would match all the others.
		row := slices.IndexFunc(Twins(probes, segment.Hash(probes), key.NullsNotDistinct), func(twin int32) bool {
			return twin >= 0
		})
		if row < 0 {
			matches, err := v.Lookup(key.Columns, probes, key.NullsNotDistinct)
			i := slices.IndexFunc(matches, func(match Match) bool { return match.ID != ids[match.Probe] })
			if err != nil || i < 0 {
				return true, cmp.Or(err, ctx.Err())
			}
			row = int(matches[i].Probe)
		}
		found, err := v.Fetch(ids[row:row+1], key.Columns)
		for i := 0; err == nil && i < len(found.Columns); i++ {
			duplicate = append(duplicate, found.Columns[i].Value(0))
		}
		return false, err
	})
	return duplicate, err
}

// Twins returns, for each row of some columns, the nearest earlier row that equals it, or -1.
func Twins(columns []*vector.Vector, hashes []uint64, nullsMatch bool) []int32 {
	twins := make([]int32, len(hashes))
	// latest is an open-addressed table of the last row, plus one, with each key.
	latest := make([]int32, 2*len(hashes)+1)
	for row, hash := range hashes {
		twins[row] = -1
		if !nullsMatch && HasNull(columns, row) {
			continue
		}
		slot := int(hash >> 32 * uint64(len(latest)) >> 32)
		for ; latest[slot] != 0; slot = (slot + 1) % len(latest) {
			if other := latest[slot] - 1; hashes[other] == hash && SameRow(columns, row, columns, int(other)) {
				twins[row] = other
				break
			}
		}
		latest[slot] = int32(row + 1)
	}
	return twins
}

// Each scans the view in order on this goroutine, for as long as visit asks for more and does not fail.
func (v *View) Each(options ScanOptions, visit func(*vector.Batch) (more bool, err error)) (err error) {
	scan := v.Scan(options)
	reader, more := scan.NewReader(), true
	damage := disk.Guard(func() {
		for morsel := 0; morsel < scan.Morsels() && more && err == nil; morsel++ {
			reader.Start(morsel)
			for more && err == nil {
				batch := reader.nextBatch()
				if batch == nil {
					break
				}
				more, err = visit(batch)
			}
		}
	})
	return cmp.Or(scan.damage, damage, err)
}
