package storage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"qserver/internal/storage/disk"
	"qserver/internal/storage/table"
	"qserver/internal/types"
)

const (
	// restingBytes is the memory that the small segments of all tables at rest may take.
	restingBytes = 4 << 20
	// stowAfter is the time without a commit after which a table's small segments may go to files.
	stowAfter = 2 * time.Second
)

// resting is the tables at rest that would take less memory if their small segments were in files. A small segment
// is cheapest in its record while its table is written, but thousands of partitions must not keep their rows there.
type resting struct {
	tables map[types.OID]restingTable
	bytes  int
}

type restingTable struct {
	since time.Time
	bytes int
}

// note records the bytes that a table could spare from now on, which are 0 unless it is at rest.
func (r *resting) note(id types.OID, bytes int) {
	r.bytes += bytes - r.tables[id].bytes
	if delete(r.tables, id); bytes == 0 {
		return
	}
	if r.tables == nil {
		r.tables = map[types.OID]restingTable{}
	}
	r.tables[id] = restingTable{time.Now(), bytes}
}

func (r *resting) isOverBudget() bool { return r.bytes > restingBytes }

// take removes and returns the tables that have rested since some time, in groups that fill about a pack.
func (r *resting) take(since time.Time) (groups [][]types.OID) {
	bytes := disk.PackBytes
	for _, id := range slices.Sorted(maps.Keys(r.tables)) {
		if r.tables[id].since.After(since) {
			continue
		}
		if bytes >= disk.PackBytes {
			groups, bytes = append(groups, nil), 0
		}
		groups[len(groups)-1], bytes = append(groups[len(groups)-1], id), bytes+r.tables[id].bytes
		r.note(id, 0)
	}
	return groups
}

// stow compacts some tables and moves their small segments to files, with one pack and one commit for them all.
func (s *Store) stow(ctx context.Context, tables []types.OID) (err error) {
	s.compacting.Lock()
	defer s.compacting.Unlock()
	var (
		started []*compaction
		layers  []table.Layer
		files   []*disk.File
	)
	defer func() {
		for _, c := range started {
			c.end(nil)
		}
		s.removeUncommitted(files)
	}()
	defer catchPanic(&err)
	packer := s.folder.NewPacker(s.folder.RequireSpace)
	var failures error
	for _, id := range tables {
		c, err := s.startCompaction(id)
		if err = cmp.Or(err, ctx.Err()); c == nil {
			failures = cmp.Or(failures, err)
			continue
		}
		started = append(started, c)
		layer, err := c.stowed(ctx, saverWith(packer.Create, &files))
		if err != nil {
			// One table's damage does not hold up the others.
			c.end(nil)
			started, failures = started[:len(started)-1], cmp.Or(failures, err)
			continue
		}
		layers = append(layers, layer)
	}
	if err := cmp.Or(ctx.Err(), packer.Flush()); err != nil {
		return err
	}
	return cmp.Or(s.commit(func(d *draft) error {
		for i, c := range started {
			if err := c.install(d, layers[i]); err != nil && !errors.Is(err, errOvertaken) {
				return err
			}
		}
		return nil
	}), failures)
}

func (c *compaction) stowed(ctx context.Context, save table.Saver) (table.Layer, error) {
	plan, err := c.plan(table.Idle.Deferring())
	if err != nil {
		return table.Layer{}, err
	}
	layer, err := plan.Run(ctx, save)
	if err != nil {
		return layer, err
	}
	return layer.Stowed(c.relation, save)
}
