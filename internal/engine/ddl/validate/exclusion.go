package validate

import (
	"context"
	"slices"

	"qserver/internal/catalog"
	"qserver/internal/executor/exclude"
	"qserver/internal/pgerr"
	"qserver/internal/planner/bind/dml"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// exclusion fails if two rows clash under an exclusion constraint, or if one of its operators does not exist.
func (c *Context) exclusion(table *catalog.Relation, key *catalog.Key) error {
	bound, err := dml.Exclusion(c.Binder(), key, table)
	if err != nil {
		return err
	}
	view, err := c.Storage.Current(table)
	if err != nil {
		return err
	}
	finder := exclude.NewFinder(bound, c.evaluator(), func() error { return context.Cause(c.Ctx) })
	if finder.CanSweep() {
		// If it finds a clash, the search below finds the one that PostgreSQL would name.
		if pair, err := finder.Sweep(view); pair == nil {
			return err
		}
	}
	return c.ScanView(view, append(slices.Clip(key.Columns), catalog.RowIDColumn), func(batch *vector.Batch) error {
		rows := exclude.WithIDs(batch)
		clash, err := finder.Stored(view, rows)
		if clash == nil || err != nil {
			return err
		}
		rows = rows.Only([]int32{int32(clash.Row)})
		if clash, err = finder.Exact(view, rows); err != nil {
			return err
		}
		return c.clashError(table, key, view, rows.IDs[0], clash.Other)
	})
}

func (c *Context) clashError(table *catalog.Relation, key *catalog.Key, view *storage.View, ids ...int64) error {
	names, err := c.termNames(table, key)
	if err != nil {
		return err
	}
	pair, err := view.Fetch(ids, key.Terms())
	if err != nil {
		return err
	}
	return c.Violation(table, key.Name, pgerr.ExclusionViolation,
		`could not create exclusion constraint "%s"`, key.Name).
		WithDetail("Key %s conflicts with key %s.",
			c.describeKey(table, key.Terms(), names, pair.Row(0, nil)),
			c.describeKey(table, key.Terms(), names, pair.Row(1, nil)))
}
