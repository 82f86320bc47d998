package seek

import (
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/catalog/partition"
	"qserver/internal/plan"
	"qserver/internal/plan/prune"
	"qserver/internal/types"
)

// partitionTree is the inner table, or one of its partitions, with those beneath it that a probe may have to search.
type partitionTree struct {
	table *catalog.Relation
	// partitions is nil for a stored table.
	partitions *partition.Map
	// children are in the order of their bounds, with the default last.
	children []*partitionTree
	byID     map[types.OID]*partitionTree
	// routedBy, if set, has for each partition key the position of the probes' key that equals it.
	routedBy []int
	// ranged says that the table is divided by the index's column after the keys, and that so many of
	// its first children as inRanges hold the ranges.
	ranged   bool
	ranges   partition.Ranges
	inRanges int
}

// newPartitionTree leaves out the partitions that no outer row could find a match in.
func (s *search) newPartitionTree() *partitionTree {
	inner := s.node.Inner
	root := s.newBranch(inner.Table)
	if root.partitions == nil {
		return root
	}
	snapshot := s.Run.Storage
	snapshot.NoteRead(inner.Table)
	pruner := prune.Pruner{Catalog: snapshot.Catalog(), Scan: inner, Value: s.Eval.Value}
	for _, leaf := range pruner.Leaves(plan.AllOf(slices.DeleteFunc(slices.Clone(s.node.Terms), s.varies)...)) {
		s.branchFor(root, leaf)
	}
	root.listRanges()
	return root
}

func (t *partitionTree) listRanges() {
	var tables []*catalog.Relation
	for _, child := range t.children {
		if child.listRanges(); t.ranged && !child.table.Bound.Default {
			tables = append(tables, child.table)
		}
	}
	if t.inRanges = len(tables); t.ranged {
		t.ranges = t.partitions.Ranges(tables)
	}
}

// branchFor returns the part of the tree for a table, which it adds if need be.
func (s *search) branchFor(root *partitionTree, table *catalog.Relation) *partitionTree {
	if table.ID == root.table.ID {
		return root
	}
	parent := s.branchFor(root, s.Run.Storage.Catalog().Parent(table))
	if parent.byID[table.ID] == nil {
		parent.byID[table.ID] = s.newBranch(table)
		parent.children = append(parent.children, parent.byID[table.ID])
	}
	return parent.byID[table.ID]
}

func (s *search) newBranch(table *catalog.Relation) *partitionTree {
	t := &partitionTree{table: table}
	if table.Partitioning == nil {
		return t
	}
	t.partitions, t.byID = partition.Of(s.Run.Storage.Catalog(), table), map[types.OID]*partitionTree{}
	inner, keys := s.node.Inner, len(s.node.Keys)
	var positions []int
	for _, key := range table.Partitioning.Keys {
		if key.Expression != nil {
			return t
		}
		positions = append(positions, slices.Index(inner.Path.Columns, table.Counterpart(key.Column, inner.Table)))
	}
	if slices.Min(positions) >= 0 && slices.Max(positions) < keys {
		t.routedBy = positions
	}
	t.ranged = table.Partitioning.Strategy == catalog.ByRange && slices.Equal(positions, []int{keys})
	return t
}

func (t *partitionTree) child(table *catalog.Relation) *partitionTree {
	if table == nil {
		return nil
	}
	return t.byID[table.ID]
}

// visitor searches stored tables.
type visitor struct {
	search func(leaf *partitionTree, probes []int32) error
	// totals, if set, counts the matches that search has found for each probe.
	totals []int64
}

// visit searches each stored table beneath t, for those of the probes that can have a wanted match in it.
func (s *searcher) visit(t *partitionTree, probes []int32, v visitor) error {
	switch {
	case t == nil || len(probes) == 0:
		return nil
	case t.partitions == nil:
		return v.search(t, probes)
	case t.routedBy != nil:
		return s.visitRouted(t, probes, v)
	case t.ranged:
		if err := s.visitRanges(t, probes, v); err != nil {
			return err
		}
		return s.visit(t.child(t.partitions.Default), probes, v)
	}
	for _, child := range t.children {
		if err := s.visit(child, probes, v); err != nil {
			return err
		}
	}
	return nil
}

// visitRouted sends each probe to the one partition that holds its key.
func (s *searcher) visitRouted(t *partitionTree, probes []int32, v visitor) error {
	var children []*partitionTree
	routed, key := map[*partitionTree][]int32{}, make([]types.Value, len(t.routedBy))
	for _, probe := range probes {
		for i, position := range t.routedBy {
			key[i] = s.probeValues.Columns[position].Value(int(probe))
		}
		child := t.child(t.partitions.Route(key))
		if routed[child] == nil {
			children = append(children, child)
		}
		routed[child] = append(routed[child], probe)
	}
	for _, child := range children {
		if err := s.visit(child, routed[child], v); err != nil {
			return err
		}
	}
	return nil
}

// rangeProbe is a probe with the range partitions that its bounds reach, by their turns in the search.
type rangeProbe struct {
	probe      int32
	first, end int
	// before is its total of matches when the search came to these partitions.
	before int64
}

// visitRanges takes the range partitions in the order of the search. A probe
// leaves off when they have given it enough matches, since the rest have only worse ones.
func (s *searcher) visitRanges(t *partitionTree, probes []int32, v visitor) error {
	ranges, reach := t.inRanges, make([]rangeProbe, len(probes))
	for i, probe := range probes {
		if reach[i] = s.reachOf(t, probe); v.totals != nil {
			reach[i].before = v.totals[probe]
		}
	}
	var chosen []int32
	for turn := 0; len(reach) > 0; {
		next, left := ranges, reach[:0]
		chosen = chosen[:0]
		for _, r := range reach {
			hasEnough := s.count > 0 && v.totals != nil && v.totals[r.probe]-r.before >= s.count
			if hasEnough || max(turn, r.first) >= r.end {
				continue
			}
			if r.first <= turn {
				chosen = append(chosen, r.probe)
			}
			next, left = min(next, max(turn+1, r.first)), append(left, r)
		}
		if place := turn; len(chosen) > 0 {
			if s.direction.Descending {
				place = ranges - 1 - turn
			}
			if err := s.visit(t.children[place], chosen, v); err != nil {
				return err
			}
		}
		turn, reach = next, left
	}
	return nil
}

func (s *searcher) reachOf(t *partitionTree, probe int32) rangeProbe {
	ranges := t.inRanges
	r := rangeProbe{probe: probe, end: ranges}
	for i, bound := range s.bounds {
		value := s.probeValues.Columns[len(s.node.Keys)+i].Value(int(probe))
		if value.Null {
			return rangeProbe{}
		}
		first, end := t.ranges.Where(bound.Op, value)
		r.first, r.end = max(r.first, first), min(r.end, end)
	}
	if s.direction.Descending {
		r.first, r.end = ranges-r.end, ranges-r.first
	}
	return r
}
