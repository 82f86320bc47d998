package seek

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"qserver/internal/types"
	"qserver/internal/vector"
)

// gatherer is the finder that copies the matches of a group of probes, and then sorts them.
//
// Storage can stop after so many rows of a probe, but cannot tell which will pass the residual or tie with the
// last. So the probes that a round leaves unsatisfied are asked again for more rows. The rounds grow
// geometrically, which keeps the work in step with the rows that had to be looked at.
type gatherer struct {
	*searcher
	// pending are the probes that have not been searched for, and group how many are taken at once.
	pending []int32
	group   int
	// overflow gives the matches of a probe that has too many to gather, if streaming is set.
	overflow  stream
	streaming bool

	// found has the matches of the group, whose strings are so wide.
	found matches
	width int
	// totals counts the rows of found for each probe.
	totals []int64
	// ready are the rows of found that are yet to be put out, in order.
	ready, sorted []int32

	// progress is each probe's in the table that is being searched. For one that
	// has its count, last has the indexed sort keys of the row that completed it.
	progress []progress
	last     []types.Value

	unsatisfied, fresh, kept, owners []int32
	freshPicker, picker              vector.Picker
}

type progress struct {
	// read counts the rows of this round, and taken the matches of all rounds.
	read, taken int64
	done        bool
}

const (
	// gatherBytes is the size past which a group of several probes is halved.
	gatherBytes = 2 << 20
	roundGrowth = 8
)

var errOverflow = errors.New("too many matches to gather at once")

func newGatherer(s *searcher) *gatherer {
	g := &gatherer{searcher: s, group: vector.BatchRows, overflow: stream{searcher: s}}
	g.found.rows = s.newRows()
	return g
}

func (g *gatherer) start() {
	g.pending, g.ready, g.streaming = vector.AllRows(g.outer.Rows), nil, false
	g.totals, g.progress = vector.Sized(&g.totals, g.outer.Rows), vector.Sized(&g.progress, g.outer.Rows)
	g.last = vector.Sized(&g.last, g.outer.Rows*g.indexed)
}

func (g *gatherer) next() (matches, error) {
	if g.streaming {
		if found, err := g.overflow.next(); found.rows != nil || err != nil {
			return found, err
		}
		g.streaming = false
	}
	if len(g.ready) == 0 {
		if len(g.pending) == 0 {
			return matches{}, nil
		}
		if err := g.gatherGroup(); err != nil {
			return matches{}, err
		}
	}
	rows := g.ready[:min(len(g.ready), g.Run.BatchRows)]
	g.ready = g.ready[len(rows):]
	return matches{g.picker.Pick(g.found.rows, rows), vector.Gather(&g.owners, g.found.owners, rows)}, nil
}

// gatherGroup readies the matches of the next probes, unless they prove too many.
func (g *gatherer) gatherGroup() error {
	probes := g.pending[:min(g.group, len(g.pending))]
	g.found.rows.Reset(0)
	g.found.owners, g.width = g.found.owners[:0], 0
	for _, probe := range probes {
		g.totals[probe] = 0
	}
	mayOverflow := len(probes) > 1 || g.count == 0
	err := g.visit(g.tree, probes, visitor{totals: g.totals, search: func(leaf *partitionTree, probes []int32) error {
		return g.searchInRounds(leaf, probes, mayOverflow)
	}})
	switch {
	case err == nil:
		if g.ready = g.inOrder(); g.heldBytes() < gatherBytes/4 && len(probes) == g.group {
			g.group = min(2*g.group, vector.BatchRows)
		}
	case !errors.Is(err, errOverflow):
		return err
	case len(probes) > 1:
		g.group = len(probes) / 2
		return nil
	default:
		g.overflow.startOn(probes)
		g.streaming = true
	}
	g.pending = g.pending[len(probes):]
	return nil
}

// heldBytes counts the rows that are there, not the room that an earlier group left.
func (g *gatherer) heldBytes() int {
	const wordBytes = 8
	return g.found.rows.Rows*wordBytes*(len(g.columns)+1) + g.width
}

// searchInRounds adds to found the matches that one table has for some probes.
func (g *gatherer) searchInRounds(leaf *partitionTree, probes []int32, mayOverflow bool) error {
	g.unsatisfied = append(g.unsatisfied[:0], probes...)
	for _, probe := range probes {
		g.progress[probe] = progress{}
	}
	for seen, limit := int64(0), g.firstLimit(); len(g.unsatisfied) > 0; seen, limit = limit, limit*roundGrowth {
		g.open(leaf, g.unsatisfied, limit)
		for {
			found, err := g.read()
			if err != nil {
				return err
			}
			if found.rows == nil {
				break
			}
			if err := g.take(g.unseen(found, seen), mayOverflow); err != nil {
				return err
			}
		}
		g.unsatisfied = slices.DeleteFunc(g.unsatisfied, func(probe int32) bool {
			p := &g.progress[probe]
			read := p.read
			p.read = 0
			return p.done || limit == 0 || read < limit
		})
	}
	return nil
}

func (g *gatherer) firstLimit() int64 {
	limit := g.count
	if g.readsTies {
		limit++
	}
	// A round costs as much as reading a hundred more rows in this one.
	if g.residual != nil {
		limit *= roundGrowth
	}
	return limit
}

// unseen drops the rows that an earlier round gave, and those of probes that need no more.
func (g *gatherer) unseen(found matches, seen int64) matches {
	g.fresh = g.fresh[:0]
	for row, probe := range found.owners {
		p := &g.progress[probe]
		if p.read++; p.read > seen && !p.done {
			g.fresh = append(g.fresh, int32(row))
		}
	}
	return matches{g.freshPicker.Select(found.rows, g.fresh), vector.Gather(&g.owners, found.owners, g.fresh)}
}

// take copies the rows that pass the residual, until their probe has its count and the ties of the last.
func (g *gatherer) take(rows matches, mayOverflow bool) error {
	passed, err := g.residual.passing(g.outer, rows)
	if err != nil || (len(passed) == 0 && !g.readsTies) {
		return err
	}
	g.kept = g.kept[:0]
	for row, probe := range rows.owners {
		passes := len(passed) > 0 && passed[0] == int32(row)
		if passes {
			passed = passed[1:]
		}
		p := &g.progress[probe]
		if g.count > 0 && p.taken >= g.count && !p.done {
			p.done = !g.readsTies || !g.tiesWithLast(rows.rows, row, probe)
		}
		if p.done || !passes {
			continue
		}
		g.kept, g.found.owners = append(g.kept, int32(row)), append(g.found.owners, probe)
		g.totals[probe]++
		if p.taken++; p.taken == g.count {
			if p.done = !g.readsTies; !p.done {
				g.setLast(rows.rows, row, probe)
			}
		}
	}
	return g.hold(g.picker.Select(rows.rows, g.kept), mayOverflow)
}

func (g *gatherer) hold(rows *vector.Batch, mayOverflow bool) error {
	if rows.Rows == 0 {
		return nil
	}
	g.width += rows.Width()
	if g.found.rows.Append(rows); mayOverflow && g.heldBytes() > gatherBytes {
		return errOverflow
	}
	return g.memory.Resize(g.found.rows.Size())
}

func (g *gatherer) setLast(rows *vector.Batch, row int, probe int32) {
	for i, key := range g.order[:g.indexed] {
		value := rows.Columns[key.position].Value(row)
		value.Bytes = strings.Clone(value.Bytes)
		g.last[int(probe)*g.indexed+i] = value
	}
}

func (g *gatherer) tiesWithLast(rows *vector.Batch, row int, probe int32) bool {
	for i, key := range g.order[:g.indexed] {
		column := rows.Columns[key.position]
		if key.compare(column.Type, column.Value(row), g.last[int(probe)*g.indexed+i]) != 0 {
			return false
		}
	}
	return true
}

// inOrder returns the rows of found that are wanted, by probe and then by the sort keys.
func (g *gatherer) inOrder() []int32 {
	rows, owners := vector.Sized(&g.sorted, len(g.found.owners)), g.found.owners
	for i := range rows {
		rows[i] = int32(i)
	}
	slices.SortFunc(rows, func(a, b int32) int {
		if owners[a] != owners[b] {
			return cmp.Compare(owners[a], owners[b])
		}
		return cmp.Or(g.compareRows(a, b), cmp.Compare(a, b))
	})
	if g.count == 0 {
		return rows
	}
	wanted := rows[:0]
	for len(rows) > 0 {
		total := g.totals[owners[rows[0]]]
		end := min(g.count, total)
		for g.keepsTies && end < total && g.compareRows(rows[end-1], rows[end]) == 0 {
			end++
		}
		if total > g.offset {
			wanted = append(wanted, rows[g.offset:end]...)
		}
		rows = rows[total:]
	}
	return wanted
}

func (g *gatherer) compareRows(a, b int32) int {
	for _, key := range g.order {
		column := g.found.rows.Columns[key.position]
		if order := key.compare(column.Type, column.Value(int(a)), column.Value(int(b))); order != 0 {
			return order
		}
	}
	return 0
}
