package hashtable

import (
	"slices"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// Groups gives each distinct key a number, from 0 up, and keeps a copy of the
// first row that had it. One goroutine uses it.
//
// While a single integer key stays within a moderate range, an array indexed by
// the key stands in for the hash table. Keys that are all dictionary codes or
// small integers go through a cache in front of it. Where neighbouring rows
// have the same key, as in a clustered table, only the first of them is hashed.
type Groups struct {
	keys *vector.Batch
	// direct is in use until a key falls too far from the others. Then slots is.
	direct   directTable
	isDirect bool
	slots    slots
	cache    codeCache

	search       search
	ids, fresh   []int32
	misses       []int32
	missed, kept vector.Picker
}

// NewGroups returns an empty table for keys of the given types.
func NewGroups(keys []*types.Type) *Groups {
	g := &Groups{keys: vector.NewBatch(keys)}
	g.Reset()
	return g
}

// Reset drops all groups. It keeps the memory of a small table.
func (g *Groups) Reset() {
	const keptBytes = 4 << 20
	if g.Size() > keptBytes {
		*g = Groups{keys: vector.NewBatch(g.keys.Types())}
	}
	g.keys.Reset(0)
	g.isDirect = len(g.keys.Columns) == 1 && vector.IsPlainInt(g.keys.Columns[0].Type)
	g.direct = directTable{groups: g.direct.groups[:0]}
	g.cache.coders = nil
	clear(g.slots.entries)
}

// Len returns the number of groups.
func (g *Groups) Len() int { return g.keys.Rows }

// Keys returns the key of each group, in flat vectors.
func (g *Groups) Keys() *vector.Batch { return g.keys }

// Size returns the bytes that the table takes.
func (g *Groups) Size() int { return g.keys.Size() + 8*len(g.slots.entries) + 4*cap(g.direct.groups) }

// Assign returns the group of each row of a batch, and adds the groups that are
// new. The result is good until the next call.
func (g *Groups) Assign(keys *vector.Batch) []int32 {
	g.fresh = g.fresh[:0]
	if g.isDirect {
		if ids, ok := g.assignDirect(keys); ok {
			return ids
		}
		g.startHashing()
	}
	if codes := g.cache.encode(keys); codes != nil {
		return g.assignCached(keys, codes)
	}
	if starts := runStarts(keys.Flatten(), &g.misses); starts != nil {
		return g.assignRuns(keys, starts)
	}
	return g.assignHashed(keys)
}

// NoGroup is what Find gives for a key that the table lacks.
const NoGroup = -1

// Find is Assign that adds no group. It follows StopGrowing.
func (g *Groups) Find(keys *vector.Batch) []int32 {
	s, rows := &g.search, vector.AllRows(keys.Rows)
	for open := s.begin(&g.slots, keys.Flatten().Columns,
		rows); len(open) > 0; open = s.verify(keys.Columns, rows, g.keys.Columns) {
		for _, row := range open {
			if at, entry := g.slots.seek(s.hashes[row], s.cursors[row]); entry != 0 {
				s.propose(row, at, entry)
			} else {
				s.found[row] = NoGroup
			}
		}
	}
	return s.found
}

// StopGrowing readies a table that has a group for Find alone, after which its Size stays as it is.
func (g *Groups) StopGrowing() {
	if g.isDirect {
		g.startHashing()
	}
}

// Fresh returns the rows that started a group in the last Assign, in ascending order.
func (g *Groups) Fresh() []int32 {
	slices.Sort(g.fresh)
	return g.fresh
}

func (g *Groups) keep(keys *vector.Batch, rows []int32) {
	if len(rows) > 0 {
		g.keys.Append(g.kept.Pick(keys, rows))
	}
}

func (g *Groups) assignHashed(keys *vector.Batch) []int32 {
	s, rows := &g.search, vector.AllRows(keys.Rows)
	g.slots.reserve(g.Len() + keys.Rows)
	for open := s.begin(&g.slots, keys.Columns,
		rows); len(open) > 0; open = s.verify(keys.Columns, rows, g.keys.Columns) {
		known, group := len(g.fresh), int32(g.Len())
		for _, row := range open {
			at, entry := g.slots.seek(s.hashes[row], s.cursors[row])
			if entry != 0 {
				s.propose(row, at, entry)
				continue
			}
			g.slots.entries[at], s.found[row] = entryOf(s.hashes[row], group), group
			g.fresh = append(g.fresh, row)
			group++
		}
		g.keep(keys, g.fresh[known:])
	}
	return s.found
}

// startHashing moves the groups of the direct table to the slots.
func (g *Groups) startHashing() {
	g.isDirect, g.direct = false, directTable{}
	g.slots.reserve(g.Len())
	g.eachHash(func(group int32, hash uint64) { g.slots.add(entryOf(hash, group)) })
}

func (g *Groups) eachHash(visit func(group int32, hash uint64)) {
	for groups := range slices.Chunk(vector.AllRows(g.Len()), vector.BatchRows) {
		for i, hash := range g.search.hasher.Hash(g.keys.Columns, groups) {
			visit(groups[i], hash)
		}
	}
}

// lookUp reads each row's group from a table of group numbers plus one, and returns the rows that have none.
func (g *Groups) lookUp(table, codes []int32) (ids, misses []int32) {
	ids, misses = vector.Sized(&g.ids, len(codes)), vector.Sized(&g.misses, len(codes))
	n := 0
	for row, code := range codes {
		group := table[code]
		ids[row], misses[n] = group-1, int32(row)
		n += vector.Bit(group == 0)
	}
	return ids, misses[:n]
}

func (g *Groups) assignCached(keys *vector.Batch, codes []int32) []int32 {
	ids, misses := g.lookUp(g.cache.groups, codes)
	if len(misses) == 0 {
		return ids
	}
	// Only the first row of each new code is hashed.
	table, firsts := g.cache.groups, g.cache.firsts[:0]
	for _, row := range misses {
		if table[codes[row]] == 0 {
			table[codes[row]], firsts = -1, append(firsts, row)
		}
	}
	g.cache.firsts = firsts
	for i, group := range g.assignHashed(g.missed.Pick(keys, firsts).Flatten()) {
		table[codes[firsts[i]]] = group + 1
	}
	for _, row := range misses {
		ids[row] = table[codes[row]] - 1
	}
	g.fresh = vector.Gather(&g.fresh, firsts, g.fresh)
	return ids
}

func (g *Groups) assignDirect(keys *vector.Batch) ([]int32, bool) {
	codes := g.direct.encode(keys.Columns[0].Flatten(), g.Len())
	if codes == nil {
		return nil, false
	}
	table := g.direct.groups
	ids, misses := g.lookUp(table, codes)
	fresh, groups, n := vector.Sized(&g.fresh, len(misses)), int32(g.Len()), 0
	for _, row := range misses {
		slot := &table[codes[row]]
		isNew := vector.Bit(*slot == 0)
		fresh[n] = row
		n += isNew
		*slot += int32(isNew) * (groups + int32(n))
		ids[row] = *slot - 1
	}
	g.fresh = fresh[:n]
	g.keep(keys, g.fresh)
	return ids, true
}
