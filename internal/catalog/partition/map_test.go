package partition

import (
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/types"
)

const sideOfGrid = 6

func randomBound(random *rand.Rand, strategy catalog.Strategy) *catalog.Bound {
	value := func() types.Value { return types.IntValue(random.Int64N(sideOfGrid)) }
	limits := func() []catalog.RangeLimit {
		last := catalog.RangeLimit{Infinite: random.IntN(3) - 1}
		if last.Infinite == 0 {
			last.Value = types.AppendPacked(nil, value())
		}
		return []catalog.RangeLimit{{Value: types.AppendPacked(nil, value())}, last}
	}
	if strategy == catalog.ByRange {
		return &catalog.Bound{Parent: 1, From: limits(), To: limits(), Default: random.IntN(9) == 0}
	}
	modulus := int64(2) << random.IntN(4)
	return &catalog.Bound{Parent: 1, Modulus: modulus, Remainder: random.Int64N(modulus)}
}

// claims tests a key against one bound, with no index.
func claims(m *Map, bound *catalog.Bound, key []types.Value) bool {
	if m.strategy == catalog.ByHash {
		return hashKey(m.KeyTypes, key)%uint64(bound.Modulus) == uint64(bound.Remainder)
	}
	at := position{values: key}
	return !bound.Default && m.compare(positionOf(bound.From), at) <= 0 && m.compare(at, positionOf(bound.To)) < 0
}

func TestTheCatalogKeepsAMapTrueAsPartitionsComeAndGo(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		table := partitioned([]catalog.Strategy{catalog.ByRange, catalog.ByHash}[seed%2])
		table.ID, table.Partitioning.Keys = 1, []catalog.PartitionKey{{Column: 1}, {Column: 1}}
		objects := catalog.Of(table)
		for id := types.OID(2); id < 30; id++ {
			bound := randomBound(random, table.Partitioning.Strategy)
			old := objects.RelationByID(2 + types.OID(random.IntN(int(id))))
			switch {
			case old != nil && random.IntN(2) == 0:
				objects = objects.With(old.Clone())
			case old != nil:
				objects = objects.Without(old.ID)
			case Of(objects, table).CheckNew("", bound, types.DefaultEnv()) == nil:
				objects = objects.With(&catalog.Relation{ID: id, Name: string(rune(id)), Bound: bound})
			}
			checkRoutes(t, Of(objects, table), objects.Partitions(table.ID))
		}
	}
}

func checkRoutes(t *testing.T, m *Map, partitions []*catalog.Relation) {
	t.Helper()
	for first := range int64(sideOfGrid) {
		selected := m.Select([]Set{Where(types.Int4, types.Equal, types.IntValue(first)), Anything(types.Int4)})
		for second := range int64(sideOfGrid) {
			key := []types.Value{types.IntValue(first), types.IntValue(second)}
			want := slices.DeleteFunc(slices.Clone(partitions), func(p *catalog.Relation) bool {
				return !claims(m, p.Bound, key)
			})
			if len(want) == 0 {
				want = slices.DeleteFunc(slices.Clone(partitions), func(p *catalog.Relation) bool {
					return !p.Bound.Default
				})
			}
			got := m.Route(key)
			if len(want) > 1 || (got != nil) != (len(want) == 1) ||
				(got != nil && (got != want[0] || !slices.Contains(selected, got))) {
				t.Fatalf("%v goes to %v, and is claimed by %v", key, got, want)
			}
		}
	}
}
