package partition

import (
	"math/rand/v2"
	"slices"
	"testing"

	"qserver/internal/catalog"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func partitioned(strategy catalog.Strategy) *catalog.Relation {
	return &catalog.Relation{
		Columns:      []*catalog.Column{{ID: 1, Name: "k", Type: types.Int4}},
		Partitioning: &catalog.Partitioning{Strategy: strategy, Keys: []catalog.PartitionKey{{Column: 1}}},
	}
}

func listing(value types.Value) *catalog.Bound {
	return &catalog.Bound{Values: types.AppendPacked(nil, value)}
}

// Bounds and filters use the even keys, so that an odd one stands for all that lie between two.
const keyLimit = 20

func evenKey(random *rand.Rand) types.Value {
	if random.IntN(8) == 0 {
		return types.Null()
	}
	return types.IntValue(2 * random.Int64N(keyLimit/2))
}

func randomMap(random *rand.Rand) *Map {
	m := New(partitioned([]catalog.Strategy{catalog.ByList, catalog.ByRange}[random.IntN(2)]), nil)
	limit := func(infinite int) []catalog.RangeLimit {
		if value := evenKey(random); !value.Null {
			return []catalog.RangeLimit{{Value: types.AppendPacked(nil, value)}}
		}
		return []catalog.RangeLimit{{Infinite: infinite}}
	}
	for range random.IntN(12) {
		bound := listing(evenKey(random))
		if m.strategy == catalog.ByRange {
			bound = &catalog.Bound{From: limit(-1), To: limit(1)}
		}
		if bound.Default = random.IntN(5) == 0; m.CheckNew("", bound, types.DefaultEnv()) == nil {
			m = m.With(&catalog.Relation{Bound: bound})
		}
	}
	return m
}

// randomFilter returns a set, and the test that it stands for.
func randomFilter(random *rand.Rand, depth int) (Set, func(types.Value) bool) {
	if depth == 0 {
		op, operand := types.Equal+types.CompareOp(random.IntN(8)), evenKey(random)
		return Where(types.Int4, op, operand), func(key types.Value) bool {
			if key.Null || operand.Null {
				return !op.Strict() && (key.Null == operand.Null) == (op == types.NotDistinct)
			}
			return op.Holds(types.Int4.Compare(key, operand))
		}
	}
	left, inLeft := randomFilter(random, depth-1)
	right, inRight := randomFilter(random, random.IntN(depth))
	if random.IntN(2) == 0 {
		return Union(left, right), func(key types.Value) bool { return inLeft(key) || inRight(key) }
	}
	return Intersection(left, right), func(key types.Value) bool { return inLeft(key) && inRight(key) }
}

func TestSelectGivesJustThePartitionsThatPassingRowsGoTo(t *testing.T) {
	keys := []types.Value{types.Null()}
	for key := int64(-1); key < keyLimit; key++ {
		keys = append(keys, types.IntValue(key))
	}
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := randomMap(random)
		set, passes := randomFilter(random, random.IntN(4))
		selected, wanted := m.Select([]Set{set}), map[*catalog.Relation]bool{}
		for _, key := range keys {
			if home := m.Route([]types.Value{key}); home != nil && passes(key) {
				wanted[home] = true
			}
		}
		if len(selected) != len(wanted) || slices.ContainsFunc(selected, func(p *catalog.Relation) bool { return !wanted[p] }) {
			t.Fatalf("seed %d: selected %d partitions, where rows go to %d", seed, len(selected), len(wanted))
		}
	}
}

func TestOnePartitionTooManyIsRefused(t *testing.T) {
	partitions := make([]*catalog.Relation, maxPartitions)
	for i := range partitions {
		partitions[i] = &catalog.Relation{Bound: listing(types.IntValue(int64(i)))}
	}
	table, another := partitioned(catalog.ByList), listing(types.Null())
	if err := New(table, partitions[1:]).CheckNew("last", another, nil); err != nil {
		t.Errorf("the last partition gives %v", err)
	}
	if err := New(table, partitions).CheckNew("past", another, nil); !pgerr.Is(err, pgerr.ProgramLimitExceeded) {
		t.Errorf("one more gives %v", err)
	}
}

func TestRouterAgreesWithMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	agree := func(router *Router, m *Map) {
		for range 100 {
			key := []types.Value{evenKey(random)}
			key[0].Word += random.Int64N(2)
			if router.Route(m, key) != m.Route(key) {
				t.Fatalf("key %v goes astray", key)
			}
		}
	}
	for range 200 {
		agree(new(Router), randomMap(random))
	}
	// One router goes on while the map gains partitions, with larger moduli too.
	router, m := new(Router), New(partitioned(catalog.ByHash), nil)
	for _, bound := range []*catalog.Bound{{Modulus: 2}, {Modulus: 4, Remainder: 1}, {Modulus: 8, Remainder: 7}} {
		agree(router, m)
		m = m.With(&catalog.Relation{Bound: bound})
	}
	agree(router, m)
}
