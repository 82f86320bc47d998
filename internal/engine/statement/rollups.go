package statement

import (
	"sync"

	"qserver/internal/catalog"
	"qserver/internal/planner/bind/rollup"
	"qserver/internal/types"
)

// divisions keeps what a statement has found out about the roll-ups that it reads.
type divisions struct {
	mu    sync.Mutex
	known map[types.OID]*rollup.Division
}

// Divide implements rollup.Tracker.
func (c connection) Divide(
	view *catalog.Relation, divide func(rollup.Changes) (*rollup.Division, error),
) (*rollup.Division, error) {
	c.divisions.mu.Lock()
	defer c.divisions.mu.Unlock()
	if known := c.divisions.known[view.ID]; known != nil {
		return known, nil
	}
	changes, err := c.Storage.RollupChanges(c.Kernels.Ctx, view)
	if err != nil {
		return nil, err
	}
	division, err := divide(rollup.Changes{Times: changes.Times, Buckets: changes.Buckets, Frozen: changes.Frozen})
	if err != nil {
		return nil, err
	}
	if c.divisions.known == nil {
		c.divisions.known = map[types.OID]*rollup.Division{}
	}
	c.divisions.known[view.ID] = division
	return division, nil
}

func (c binderCatalog) RollupParts(view *catalog.Relation) (rows, frozen *catalog.Relation) {
	return c.Names.Catalog.RelationByID(view.Rollup.Rows), c.Names.Catalog.FrozenBuckets(view.ID)
}
