package hashtable

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"qserver/internal/types"
	"qserver/internal/vector"
	"qserver/internal/vector/vectortest"
)

func concurrently(tasks int, work func(task int)) {
	var group sync.WaitGroup
	for task := range tasks {
		group.Go(func() { work(task) })
	}
	group.Wait()
}

// keyShape is the domain of each column of a key.
type keyShape []vectortest.Domain

func forShapes(t *testing.T, check func(t *testing.T, shape keyShape, random *rand.Rand)) {
	domains := vectortest.Domains()
	for seed := range uint64(12 * len(domains)) {
		random := rand.New(rand.NewPCG(seed, 0))
		shape := keyShape{domains[int(seed)%len(domains)]}
		for random.IntN(3) == 0 {
			shape = append(shape, domains[random.IntN(len(domains))])
		}
		if check(t, shape, random); t.Failed() {
			t.Fatalf("with seed %d, whose first key is of %s", seed, shape[0].Name)
		}
	}
}

func (s keyShape) draw(random *rand.Rand, rows int) *vector.Batch {
	batch := &vector.Batch{Rows: rows}
	for _, d := range s {
		batch.Columns = append(batch.Columns, vectortest.InAnyForm(random, d.Type, d.Draw(random, rows)))
	}
	return batch
}

func keyOf(batch *vector.Batch, row int) (key string) {
	for _, column := range batch.Columns {
		key += vectortest.Key(column.Type, column.Value(row))
	}
	return key
}

// assign checks one batch against the groups that a map has seen.
func assign(t *testing.T, groups *Groups, batch *vector.Batch, known map[string]int32) {
	t.Helper()
	var fresh []int32
	for row, id := range groups.Assign(batch) {
		key := keyOf(batch, row)
		if _, ok := known[key]; !ok {
			known[key], fresh = id, append(fresh, int32(row))
		}
		if id != known[key] || keyOf(groups.Keys(), int(id)) != key {
			t.Fatalf("row %d is in group %d, whose key is another", row, id)
		}
	}
	if groups.Len() != len(known) || !slices.Equal(groups.Fresh(), fresh) {
		t.Errorf("%d groups with new rows %v, want %d with %v", groups.Len(), groups.Fresh(), len(known), fresh)
	}
}

func TestGroupsAgreeWithMap(t *testing.T) {
	forShapes(t, func(t *testing.T, shape keyShape, random *rand.Rand) {
		groups := NewGroups(shape.draw(random, 0).Types())
		for range 2 {
			known := map[string]int32{}
			for range 8 {
				assign(t, groups, shape.draw(random, 1+random.IntN(1<<random.IntN(11))), known)
			}
			groups.Reset()
		}
	})
}

func TestGroupsOfRunsAgreeWithMap(t *testing.T) {
	forShapes(t, func(t *testing.T, shape keyShape, random *rand.Rand) {
		groups, known := NewGroups(shape.draw(random, 0).Types()), map[string]int32{}
		for range 3 {
			var rows []int32
			for row := range int32(30) {
				rows = append(rows, slices.Repeat([]int32{row}, 1+random.IntN(20))...)
			}
			assign(t, groups, new(vector.Picker).Pick(shape.draw(random, 30), rows).Flatten(), known)
		}
	})
}

func TestGroupsOutgrowDirectTable(t *testing.T) {
	groups, known := NewGroups([]*types.Type{types.Int8}), map[string]int32{}
	for _, word := range []int64{5, 9, -40, 200, 5, 1 << 50, -40, 9} {
		assign(t, groups, &vector.Batch{Columns: []*vector.Vector{vector.Of(types.Int8, types.IntValue(word), types.Null())}, Rows: 2}, known)
	}
	if groups.isDirect {
		t.Error("the direct table is still in use")
	}
}

func TestPartitionsKeepEqualKeysTogether(t *testing.T) {
	forShapes(t, func(t *testing.T, shape keyShape, random *rand.Rand) {
		tables := make([]*Groups, 3)
		for i := range tables {
			batch := shape.draw(random, 1+random.IntN(300))
			tables[i] = NewGroups(batch.Types())
			tables[i].Assign(batch)
		}
		const parts = 8
		partitions, partOf := Partition(tables, parts, concurrently), map[string]int{}
		for i, table := range tables {
			listed := 0
			for part := range parts {
				for _, group := range partitions.Groups(i, part) {
					key := keyOf(table.Keys(), int(group))
					if other, ok := partOf[key]; ok && other != part {
						t.Errorf("a key is in parts %d and %d", other, part)
					}
					partOf[key] = part
					listed++
				}
			}
			if listed != table.Len() {
				t.Errorf("%d of %d groups are listed", listed, table.Len())
			}
		}
	})
}

func someRows(random *rand.Rand, rows int) []int32 {
	return slices.DeleteFunc(vector.Sequence(rows), func(int32) bool { return random.IntN(4) == 0 })
}

func checkIndex(t *testing.T, shape keyShape, random *rand.Rand, size int) {
	stored, probe := shape.draw(random, size).Flatten(), shape.draw(random, 100).Flatten()
	indexed, asked := someRows(random, stored.Rows), someRows(random, probe.Rows)
	want := map[string][]int32{}
	for _, row := range indexed {
		want[keyOf(stored, int(row))] = append(want[keyOf(stored, int(row))], row)
	}
	index := NewIndex(stored.Columns, indexed, concurrently)
	found, ids := new(Prober).Find(index, probe.Columns, asked)
	if rows := slices.DeleteFunc(asked, func(row int32) bool { return want[keyOf(probe, int(row))] == nil }); !slices.Equal(found, rows) {
		t.Fatalf("found rows %v, want %v", found, rows)
	}
	for i, row := range found {
		if got := index.Rows(ids, i); !slices.Equal(got, want[keyOf(probe, int(row))]) {
			t.Errorf("row %d matches %v, want %v", row, got, want[keyOf(probe, int(row))])
		}
	}
}

func TestIndexAgreesWithMap(t *testing.T) {
	forShapes(t, func(t *testing.T, shape keyShape, random *rand.Rand) {
		checkIndex(t, shape, random, random.IntN(1<<random.IntN(12)))
	})
}

func TestIndexBuiltOnManyGoroutines(t *testing.T) {
	checkIndex(t, keyShape{vectortest.Integers(50_000, 1<<30)}, rand.New(rand.NewPCG(1, 0)), 4*vector.TaskRows)
}

func TestFilterKeepsMembersAndFewOthers(t *testing.T) {
	for _, step := range []int64{2, 1 << 40} {
		words, rows := make([]int64, 2000), vector.AllRows(2000)
		for i := range words {
			words[i] = int64(i-1000) * step
		}
		filter := NewFilter(words, rows)
		if kept := filter.Select(words, rows, make([]int32, len(rows))); len(kept) != len(rows) {
			t.Errorf("step %d: %d of %d members pass", step, len(kept), len(rows))
		}
		for i := range words {
			words[i]++
		}
		if kept := filter.Select(words, rows, make([]int32, len(rows))); len(kept) > len(rows)/20 {
			t.Errorf("step %d: %d of %d others pass", step, len(kept), len(rows))
		}
	}
}
