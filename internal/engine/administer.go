package engine

import (
	"errors"
	"qserver/internal/catalog"
	"qserver/internal/catalog/timescale"
	"qserver/internal/engine/ddl"
	"qserver/internal/engine/ddl/retention"
	"qserver/internal/engine/ddl/rollups"
	"qserver/internal/engine/statement"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/storage"
	"qserver/internal/storage/lock"
	"qserver/internal/vector"
)

func (h host) Administrator(snap *statement.Snapshot) timescale.Administrator {
	return administrator{definer{session: h.Session, snap: snap}}
}

// administrator implements timescale.Administrator.
type administrator struct{ definer }

func (a administrator) Catalog() *catalog.Catalog { return a.snap.Names.Catalog }

func (a administrator) RequireOwner(relation *catalog.Relation) error {
	return a.snap.Rights.RequireOwner(relation)
}

func (a administrator) Run(sql string) error {
	parsed, err := parser.Parse(sql)
	if err == nil {
		a.parsed = parsed[0]
		_, err = ddl.Command(a.parsed.Node)(a.context())
	}
	if err != nil && !errors.Is(err, storage.ErrRestart) {
		// The position would be in a text that the client never wrote.
		return pgerr.From(err).Unlocated()
	}
	return err
}

func (a administrator) HasRows(table *catalog.Relation) (found bool, err error) {
	if err := a.snap.Storage.LockTable(a.snap.Kernels.Ctx, table, lock.AccessExclusive, lock.Wait); err != nil {
		return false, err
	}
	view, err := a.snap.Storage.Current(table)
	if err != nil {
		return false, err
	}
	err = view.Each(storage.ScanOptions{}, func(rows *vector.Batch) (bool, error) {
		found = rows.Rows > 0
		return !found, nil
	})
	return found, err
}

func (a administrator) DropPartitions(partitions []*catalog.Relation, discardsFuture bool) error {
	future := rollups.KeepFuture
	if discardsFuture {
		future = rollups.DiscardFuture
	}
	return retention.Drop(a.context().Edit(), future, partitions...)
}

func (a administrator) DropBuckets(rollup *catalog.Relation, before int64) error {
	return rollups.Expire(a.context().Edit(), rollup, before)
}
