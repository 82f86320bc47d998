package executor

import (
	"cmp"
	"slices"

	"qserver/internal/executor/sorting"
	"qserver/internal/function"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// dealtRows is the piles of all dealers, in the order of their keys and then of the input.
type dealtRows struct {
	// keys has each value of the leading keys, in order. The piles' groups are its rows.
	keys *vector.Batch
	// morsels hold whole groups.
	morsels [][]pile
}

// gatherPiles returns nil if some group is too large for one worker.
func (s *sorter) gatherPiles(dealers []*dealer) *dealtRows {
	type rankedHand struct {
		hand
		ranks []int32
	}
	keys, ranks := s.dealing.rank(dealers)
	var hands []rankedHand
	next, sizes := make([]int, keys.Rows+1), make([]int, keys.Rows)
	rows, bytes := 0, 0
	for i, d := range dealers {
		d.deal()
		rows, bytes = rows+d.rows, bytes+d.size()
		for _, h := range d.hands {
			hands = append(hands, rankedHand{h, ranks[i]})
			for _, p := range h.piles {
				next[ranks[i][p.group]+1]++
				sizes[ranks[i][p.group]] += int(p.end - p.start)
			}
		}
	}
	morselRows := s.partitionMorselRows()
	largest := slices.Max(sizes)
	loaded := min(s.workers*(largest+morselRows), rows) * (bytes/rows + sorting.BytesPerRow)
	if largest > morselRows && (2*s.workers*largest > 3*rows || loaded > sorting.BytesPerRow*rows+s.run.account.Share()) {
		return nil
	}
	for _, d := range dealers {
		d.memory.Release()
	}
	s.memory.Set(bytes + loaded)

	for group := range sizes {
		next[group+1] += next[group]
	}
	slices.SortStableFunc(hands, func(a, b rankedHand) int { return cmp.Compare(a.position, b.position) })
	piles := make([]pile, next[len(sizes)])
	for _, h := range hands {
		for _, p := range h.piles {
			p.group = h.ranks[p.group]
			piles[next[p.group]] = p
			next[p.group]++
		}
	}
	dealt, first, filled := &dealtRows{keys: keys}, 0, 0
	for group, size := range sizes {
		if filled += size; filled >= morselRows || group == len(sizes)-1 {
			dealt.morsels, first, filled = append(dealt.morsels, piles[first:next[group]]), next[group], 0
		}
	}
	return dealt
}

// rank returns the distinct keys of some dealers in order, and where each group of each dealer is among them.
func (d *dealing) rank(dealers []*dealer) (*vector.Batch, [][]int32) {
	all := vector.NewBatch(d.typesAt(d.leading.positions))
	for _, dealer := range dealers {
		all.Append(dealer.groups.Keys())
	}
	var (
		sorted, firsts vector.Picker
		runs           vector.Runs
		distinct       []int32
	)
	order, places := sorting.Order(all.Columns, d.leading.directions, all.Rows, vector.Serially), make([]int32, all.Rows)
	for i, starts := range runs.Starts(sorted.Pick(all, order).Columns, all.Rows) {
		if starts {
			distinct = append(distinct, order[i])
		}
		places[order[i]] = int32(len(distinct) - 1)
	}
	ranks := make([][]int32, len(dealers))
	for i, dealer := range dealers {
		ranks[i], places = places[:dealer.groups.Len()], places[dealer.groups.Len():]
	}
	keys := vector.NewBatch(all.Types())
	keys.Append(firsts.Pick(all, distinct))
	for _, key := range keys.Columns {
		if key.Type.Rep == types.RepBytes {
			key.MarkDictionary()
		}
	}
	return keys, ranks
}

// pileLoader has the buffers with which one worker sorts morsels of dealt rows.
type pileLoader struct {
	piled        *vector.Batch
	whole        vector.Batch
	groups       []int32
	words        []int64
	sliced, keys vector.Picker
}

// load returns the rows of some piles with their order, which is nil if they are in it. They are good until the next call.
func (l *pileLoader) load(d *dealing, keys *vector.Batch, piles []pile) (*vector.Batch, []int32) {
	if l.piled == nil {
		l.piled = vector.NewBatch(d.typesAt(d.piled))
	}
	l.piled.Reset(0)
	l.groups = l.groups[:0]
	for _, p := range piles {
		l.piled.Append(l.sliced.Slice(p.rows, int(p.start), int(p.end)))
		l.groups = p.appendGroups(l.groups)
	}
	rows := d.whole(l.piled, l.keys.Pick(keys, l.groups), &l.whole)
	if l.isInOrder(d.rest, rows) {
		return rows, nil
	}
	groups := vector.New(types.Int4)
	groups.Reset(rows.Rows)
	for row, group := range l.groups {
		groups.Words[row] = int64(group)
	}
	columns := append([]*vector.Vector{groups}, choose(d.rest.positions).of(rows).Columns...)
	return rows, sorting.Order(columns, append([]function.Direction{{}}, d.rest.directions...), rows.Rows, vector.Serially)
}

// isInOrder reports whether the first of the keys shows each group to be in order.
func (l *pileLoader) isInOrder(keys sortKeys, rows *vector.Batch) bool {
	if len(keys.positions) == 0 {
		return true
	}
	key := rows.Columns[keys.positions[0]]
	words := key.OrderedWords(&l.words)
	if words == nil || key.Nulls != nil {
		return false
	}
	invert, mayTie := -int64(vector.Bit(keys.directions[0].Descending)), len(keys.positions) == 1
	for row := 1; row < len(words); row++ {
		before, word := words[row-1]^invert, words[row]^invert
		if before >= word && (before != word || !mayTie) && l.groups[row-1] == l.groups[row] {
			return false
		}
	}
	return true
}
