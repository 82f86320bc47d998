package engine

import (
	"context"
	"io"
	"sync/atomic"

	"qserver/internal/catalog"
	"qserver/internal/catalog/system"
	"qserver/internal/engine/statement"
	"qserver/internal/executor/write"
	"qserver/internal/storage"
	"qserver/internal/vector"
)

// host is a Session as the packages that run its statements see it.
// It implements statement.Session and copying.Session.
type host struct{ *Session }

func (h host) OnCancel() *atomic.Pointer[context.CancelCauseFunc] { return h.interrupts.onCancel }

func (h host) Clock() (transactionStart, statementStart int64) { return h.tx.start, h.statementStart }

func (h host) Request() (sql string) {
	h.activity.update(func(a *system.Activity) { sql = a.Query })
	return sql
}

func (h host) Transaction() *storage.Transaction { return h.tx.storage }

func (h host) Deferred() *write.Deferred { return &h.tx.deferred }

func (h host) AutoPartition(
	snap *statement.Snapshot, parent *catalog.Relation, bound *catalog.Bound,
) (*catalog.Relation, error) {
	return definer{session: h.Session, snap: snap}.context().AutoPartition(parent, bound)
}

func (h host) Inspect(snap *statement.Snapshot) system.Server { return inspected{snap, h.Session} }

func (h host) CopyIn(format CopyFormat) (io.Reader, error) { return h.client.CopyIn(format) }

func (h host) CopyOut(format CopyFormat) (io.WriteCloser, error) { return h.client.CopyOut(format) }

func (h host) SendNotices() { h.sendNotices() }

func (h host) Rights() *catalog.Rights { return h.rights() }

func (h host) CheckPrintable(batch *vector.Batch) error { return h.checkPrintable(batch) }
