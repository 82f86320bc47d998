package storage

import (
	"math/rand/v2"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

// A load this long tests its keys against a merged filter that is outgrown several times.
func TestALongLoadFindsEveryKeyThatIsTaken(t *testing.T) {
	const batches, batchRows, devices = 120, 100, 7
	random := rand.New(rand.NewPCG(3, 3))
	shuffled := random.Perm(batches * batchRows)
	for name, keyOf := range map[string]func(n int) [2]int{
		"in no order":   func(n int) [2]int { return [2]int{shuffled[n] % devices, shuffled[n] / devices} },
		"in time order": func(n int) [2]int { return [2]int{n % devices, n / devices} },
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t, folderName, Options{InMemory: true, SegmentRows: 256})
			relation := keyed(store, newTable(store, "readings", types.Int8, types.Int8))
			relation.Keys[0].Columns = []catalog.ColumnID{1, 2}
			create(t, store, relation)
			loadBatch := func(s *Statement, number int) {
				first := number * batchRows
				rows := generate(relation, batchRows, func(row, column int) types.Value { return types.IntValue(int64(keyOf(first + row)[column])) })
				asked := make([]int, batchRows)
				for i := range asked {
					asked[i] = random.IntN(first + batchRows)
				}
				keys := generate(relation, batchRows, func(row, column int) types.Value { return types.IntValue(int64(keyOf(asked[row])[column])) })
				values := KeyValues{relation.Keys[0], keys.Columns}
				for i, id := range must(s.ClaimKeys(t.Context(), relation, ConflictFails, values))(t)[0].Existing {
					if taken := asked[i] < first; taken != (id != 0) {
						t.Fatalf("after %d rows, key number %d has row %d", first, asked[i], id)
					}
				}
				check(t, s.Append(t.Context(), relation, rows))
			}
			for _, part := range [][2]int{{0, batches / 3}, {batches / 3, batches}} {
				check(t, autocommit(store, func(s *Statement) error {
					for number := part[0]; number < part[1]; number++ {
						loadBatch(s, number)
					}
					return nil
				}))
			}
		})
	}
}
