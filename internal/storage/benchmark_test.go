package storage

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const benchmarkRows = 1 << 20

// sales is a table of a key, a day, three amounts, a flag and a comment.
func sales(store *Store) (*catalog.Relation, *vector.Batch) {
	random := rand.New(rand.NewPCG(1, 1))
	relation := newTable(store, "sales", types.Int8, types.Date, types.Numeric, types.Numeric, types.Numeric, types.Text, types.Text)
	return relation, generate(relation, benchmarkRows, func(row, column int) types.Value {
		switch column {
		case 0:
			return types.IntValue(int64(row))
		case 1:
			return types.IntValue(random.Int64N(2500))
		case 5:
			return types.TextValue(pick(random, "A", "N", "R"))
		case 6:
			return types.TextValue(fmt.Sprint("comment ", random.Int64()))
		}
		return types.Value{Word: random.Int64N([]int64{11, 5000, 10_000_000}[column-2]), High: 2}
	})
}

func load(b *testing.B, store *Store, relation *catalog.Relation, rows *vector.Batch) {
	check(b, autocommit(store, func(s *Statement) error {
		check(b, s.Truncate(b.Context(), relation))
		for start := 0; start < rows.Rows; start += vector.BatchRows {
			batch := sliceOf(rows, start, start+vector.BatchRows)
			for _, key := range relation.Keys {
				must(s.ClaimKeys(b.Context(), relation, ConflictFails, KeyValues{key, batch.Columns[:1]}))(b)
			}
			check(b, s.Append(b.Context(), relation, batch))
		}
		return nil
	}))
}

func reportPerRow(b *testing.B) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/benchmarkRows, "ns/row")
}

func BenchmarkLoad(b *testing.B) {
	for _, name := range []string{"plain", "keyed"} {
		b.Run(name, func(b *testing.B) {
			store := open(b, b.TempDir(), Options{})
			relation, rows := sales(store)
			if name == "keyed" {
				keyed(store, relation)
			}
			for create(b, store, relation); b.Loop(); {
				load(b, store, relation, rows)
			}
			reportPerRow(b)
		})
	}
}

// The time for a row should not grow with the table.
func BenchmarkLoadOfShuffledKeys(b *testing.B) {
	for _, count := range []int{2 * benchmarkRows, 16 * benchmarkRows} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			store := open(b, b.TempDir(), Options{})
			relation, keys := keyed(store, newTable(store, "events", types.Int8)), rand.New(rand.NewPCG(1, 1)).Perm(count)
			rows := generate(relation, count, func(row, _ int) types.Value { return types.IntValue(int64(keys[row])) })
			for create(b, store, relation); b.Loop(); {
				load(b, store, relation, rows)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*count), "ns/row")
		})
	}
}

func BenchmarkScan(b *testing.B) {
	store := open(b, b.TempDir(), Options{})
	relation, rows := sales(store)
	load(b, store, create(b, store, relation), rows)
	compare := func(column catalog.ColumnID, op types.CompareOp, word, scale int64) filter.Predicate {
		return filter.Predicate{Column: column, Op: op, Value: types.Value{Word: word, High: scale}}
	}
	for name, options := range map[string]ScanOptions{
		"all":  {Columns: []catalog.ColumnID{3, 4, 5, 6}},
		"most": {Columns: []catalog.ColumnID{3, 4, 5, 6}, Predicates: []filter.Predicate{compare(2, types.Less, 2460, 0)}},
		"few": {Columns: []catalog.ColumnID{3, 5}, Predicates: []filter.Predicate{
			compare(2, types.GreaterOrEqual, 365, 0), compare(2, types.Less, 730, 0),
			compare(3, types.GreaterOrEqual, 5, 2), compare(3, types.LessOrEqual, 7, 2), compare(4, types.Less, 24, 0),
		}},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(b, autocommit(store, func(s *Statement) error {
					return s.Table(relation).Each(options, func(*vector.Batch) (bool, error) { return true, nil })
				}))
			}
			reportPerRow(b)
		})
	}
}

func BenchmarkOneRow(b *testing.B) {
	store := open(b, folderName, Options{InMemory: true})
	relation, rows := sales(store)
	load(b, store, create(b, store, keyed(store, relation)), rows)
	random, nextKey := rand.New(rand.NewPCG(2, 2)), int64(benchmarkRows)
	find := func(s *Statement) []int64 {
		return must(readWords(s.Table(relation), catalog.RowIDColumn, keyIs(random.Int64N(benchmarkRows))))(b)
	}
	row := vector.NewBatch(rows.Types())
	row.Append(sliceOf(rows, 0, 1))
	for name, statement := range map[string]func(*Statement) error{
		"select": func(s *Statement) error {
			_, err := s.Table(relation).Fetch(find(s), []catalog.ColumnID{3})
			return err
		},
		"update": func(s *Statement) error {
			return s.Update(b.Context(), relation, find(s), []catalog.ColumnID{2}, oneWord(random.Int64N(2500)))
		},
		"insert": func(s *Statement) error {
			row.Columns[0].Words[0], nextKey = nextKey, nextKey+1
			must(s.ClaimKeys(b.Context(), relation, ConflictFails, KeyValues{relation.Keys[0], row.Columns[:1]}))(b)
			return s.Append(b.Context(), relation, row)
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.ReportAllocs(); b.Loop(); {
				check(b, autocommit(store, statement))
			}
		})
	}
}
